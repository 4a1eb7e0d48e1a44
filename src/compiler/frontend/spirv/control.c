/* The bodies of functions: blocks, branches, phis and calls.
 *
 * A block is read when a branch to it has been. So it comes after those that dominate it, however the module orders
 * them, and a block that nothing reaches is never read. */
#include "compiler/frontend/spirv/reader.h"
#include "compiler/support/llvm_gaps.h"

#include <llvm-c/DebugInfo.h>

/* At most one leads from a block to another. */
struct edge {
    struct label *from;
    Block through;
};

/* Of a value in another block than its own. */
struct use {
    const struct id *id;
    const uint32_t *at;
};

struct body {
    struct list reached; /* struct label */
    struct list phis;    /* struct id */
    struct list uses;
    struct list blocks; /* for each use, the value's block and then the user's */
};

void note_use(const struct instruction *in, const struct id *id)
{
    struct body *body = in->module->body;
    if (id->block == ir_here(in->ir) || LLVMIsAArgument(id->value) || LLVMIsAAllocaInst(id->value))
        return;
    struct use *use = NEW(in->ir->arena, struct use, 1);
    *use = (struct use){ id, in->at };
    list_add(in->ir->arena, &body->uses, use);
    list_add(in->ir->arena, &body->blocks, id->block);
    list_add(in->ir->arena, &body->blocks, ir_here(in->ir));
}

static struct label *take_label(struct instruction *in)
{
    struct id *id = take_id(in);
    DEMAND(in, id->label && id->owner == in->module->function, "%%%u is not a block of this function", id->number);
    return id->label;
}

static Block add_edge(struct spirv *module, struct label *to, Block through)
{
    struct edge *edge = NEW(module->ir->arena, struct edge, 1);
    *edge = (struct edge){ module->label, through };
    if (!to->edges.count)
        list_add(module->ir->arena, &module->body->reached, to);
    list_add(module->ir->arena, &to->edges, edge);
    return to->block;
}

static Value jump(struct spirv *module, struct label *to)
{
    return LLVMBuildBr(module->ir->b, add_edge(module, to, ir_here(module->ir)));
}

static Value branch(struct instruction *in)
{
    return jump(in->module, take_label(in));
}

static Value branch_on_condition(struct instruction *in)
{
    struct label *yes = take_label(in), *no = take_label(in);
    if (yes == no)
        return jump(in->module, yes);
    Block here = ir_here(in->ir), then = add_edge(in->module, yes, here);
    return LLVMBuildCondBr(in->ir->b, in->x[0], then, add_edge(in->module, no, here));
}

/* The cases that share a target meet in a block of their own, so that a phi there has one entry for them all. */
static Block take_case(struct instruction *in)
{
    struct label *to = take_label(in);
    const struct edge *last = to->edges.count ? to->edges.items[to->edges.count - 1] : NULL;
    if (last && last->from == in->module->label)
        return last->through;
    Block here = ir_here(in->ir), through = LLVMInsertBasicBlockInContext(in->ir->context, to->block, "");
    ir_at_end(in->ir, through);
    jump(in->module, to);
    ir_at_end(in->ir, here);
    return through;
}

static Value branch_on_number(struct instruction *in)
{
    Type type = in->types[0]->llvm;
    struct map seen = { 0 };
    DEMAND(in, ir_bits(type) <= 64, "the selector is too wide");
    Value choice = LLVMBuildSwitch(in->ir->b, in->x[0], take_case(in), 0);
    while (has_more(in)) {
        uint64_t low = take_word(in), high = ir_bits(type) > 32 ? take_word(in) : 0;
        Value number = ir_const(type, high << 32 | low);
        DEMAND(in, !map_get(&seen, number), "it has a case twice");
        map_put(in->ir->arena, &seen, number, number);
        LLVMAddCase(choice, number, take_case(in));
    }
    return choice;
}

/* Of the hints for a loop, only those on unrolling matter here. The others come before a count, each with a word. */
static Value take_loop_hint(struct instruction *in)
{
    enum { WITH_A_WORD = SpvLoopControlPartialCountMask - SpvLoopControlDependencyLengthMask };
    const struct ir *ir = in->ir;
    uint32_t mask = take_word(in);
    FOR(i, (unsigned)__builtin_popcount(mask & WITH_A_WORD))
        take_word(in);
    uint32_t count = mask & SpvLoopControlPartialCountMask ? take_word(in) : 0;
    if (!count && !(mask & (SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask)))
        return NULL;
    const char *name = count                             ? "llvm.loop.unroll.count"
                       : mask & SpvLoopControlUnrollMask ? "llvm.loop.unroll.enable"
                                                         : "llvm.loop.unroll.disable";
    LLVMMetadataRef hint[] = { LLVMValueAsMetadata(ir_text(ir, name)), LLVMValueAsMetadata(ir_i32(ir, count)) };
    LLVMMetadataRef itself = LLVMTemporaryMDNode(ir->context, NULL, 0);
    LLVMMetadataRef operands[] = { itself, LLVMMDNodeInContext2(ir->context, hint, count ? 2 : 1) };
    LLVMMetadataRef loop = LLVMMDNodeInContext2(ir->context, operands, COUNT(operands));
    LLVMMetadataReplaceAllUsesWith(itself, loop);
    return LLVMMetadataAsValue(ir->context, loop);
}

static Value hint_at_header(struct instruction *in)
{
    take_id(in), take_id(in); /* where the loop ends and goes on */
    in->module->label->header_hint = take_loop_hint(in);
    return NULL;
}

static Value hint_at_latch(struct instruction *in)
{
    in->module->label->latch_hint = take_loop_hint(in);
    return NULL;
}

static Value leave(struct instruction *in)
{
    Type returned = in->count ? in->types[0]->llvm : in->ir->none;
    DEMAND(in, returned == in->module->function->type->element->llvm, "the function returns another type");
    return in->count ? LLVMBuildRet(in->ir->b, in->x[0]) : LLVMBuildRetVoid(in->ir->b);
}

static Value stop(struct instruction *in)
{
    return LLVMBuildUnreachable(in->ir->b);
}

static Value call(struct instruction *in)
{
    const struct function *callee = take_function(in);
    Value *args = NEW(in->ir->arena, Value, in->end - in->next);
    DEMAND(in, in->end - in->next == callee->type->count, "it has the wrong number of operands");
    DEMAND(in, in->llvm == callee->type->element->llvm, "the function returns another type");
    FOR(i, callee->type->count) {
        struct operand arg = take_operand(in, 'a');
        DEMAND(in, arg.type->llvm == callee->type->members[i]->llvm || is_of_class(arg.type, 'h'),
               "argument %u has the wrong type", i);
        args[i] = arg.value;
    }
    ensure_line(in->module);
    return call_function(in, callee->llvm, args, callee->type->count);
}

static Value begin_phi(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Block here = ir_here(ir);
    list_add(ir->arena, &in->module->body->phis, in->result);
    LLVMPositionBuilder(ir->b, here, LLVMGetFirstInstruction(here));
    Value phi = LLVMBuildPhi(ir->b, in->llvm, "");
    ir_at_end(ir, here);
    in->result->phi_of = in->module->label;
    return phi;
}

static void complete_phi(struct spirv *module, const struct id *phi)
{
    struct instruction in = open_instruction(module, phi->definition);
    while (has_more(&in)) {
        struct id *given = take_id(&in);
        struct label *from = take_label(&in);
        from->phi = phi, from->given = given;
    }
    FOR_EACH(struct edge *, edge, phi->phi_of->edges) {
        DEMAND(&in, edge->from && edge->from->phi == phi, "it has no value for a block that leads here");
        ir_before(in.ir, LLVMGetBasicBlockTerminator(edge->through));
        Value value = operand_of_id(&in, edge->from->given).value;
        DEMAND(&in, LLVMTypeOf(value) == phi->type->llvm, "%%%u has the wrong type", edge->from->given->number);
        LLVMAddIncoming(phi->value, &value, &edge->through, 1);
    }
}

static const uint32_t *next_of(const uint32_t *at)
{
    return at + LENGTH(at);
}

static bool ends_block(const uint32_t *at)
{
    return OPCODE(at) == SpvOpLabel || OPCODE(at) == SpvOpFunctionEnd;
}

static void read_block(struct spirv *module, struct label *label)
{
    module->label = label;
    ir_at_end(module->ir, label->block);
    forget_line(module);
    for (const uint32_t *at = next_of(label->id->definition); !LLVMGetBasicBlockTerminator(label->block);
         at = next_of(at)) {
        if (ends_block(at)) {
            struct instruction in = open_instruction(module, label->id->definition);
            reject(&in, "the block does not end in a branch or a return");
        }
        if (module->families[OPCODE(at)]->place != ANNOTATION)
            read_instruction(module, at);
    }
}

/* LLVM looks for a hint on the branches back to a loop's header. Those are read after the one that first reached it. */
static void place_loop_hints(const struct ir *ir, const struct label *label)
{
    if (label->latch_hint)
        ir_set_metadata(ir, LLVMGetBasicBlockTerminator(label->block), "llvm.loop", label->latch_hint);
    for (unsigned i = 1; label->header_hint && i < label->edges.count; i++) {
        const struct edge *edge = label->edges.items[i];
        ir_set_metadata(ir, LLVMGetBasicBlockTerminator(edge->through), "llvm.loop", label->header_hint);
    }
}

static void check_dominance(struct spirv *module)
{
    const struct body *body = module->body;
    size_t found = llvm_find_undominated(module->function->llvm, (Block *)body->blocks.items, body->uses.count);
    if (found == body->uses.count)
        return;
    const struct use *use = body->uses.items[found];
    struct instruction in = open_instruction(module, use->at);
    reject(&in, "%%%u is not defined on every path that leads here", use->id->number);
}

static void read_blocks(struct spirv *module, struct function *function)
{
    const struct ir *ir = module->ir;
    FOR_EACH(struct label *, label, function->labels)
        label->block = LLVMAppendBasicBlockInContext(ir->context, function->llvm, "");
    jump(module, function->labels.items[0]);
    FOR_EACH(struct label *, label, module->body->reached)
        read_block(module, label);
    FOR_EACH(struct id *, phi, module->body->phis)
        complete_phi(module, phi);
    FOR_EACH(struct label *, label, module->body->reached)
        place_loop_hints(ir, label);
    FOR_EACH(struct label *, label, function->labels)
        if (!label->edges.count)
            LLVMDeleteBasicBlock(label->block);
    check_dominance(module);
}

static void read_parameters(struct spirv *module, const struct function *function)
{
    for (const uint32_t *at = next_of(function->id->definition); !ends_block(at); at = next_of(at)) {
        const struct family *family = module->families[OPCODE(at)];
        struct instruction in = open_instruction(module, at);
        if (OPCODE(at) == SpvOpFunctionParameter)
            read_instruction(module, at);
        else
            DEMAND(&in, family->place == ANNOTATION || family == &spirv_lines || family == &spirv_extended,
                   "it stands outside a block");
    }
    struct instruction in = open_instruction(module, function->id->definition);
    DEMAND(&in, function->parameters.count == function->type->count, "it has too few parameters");
}

void read_function(struct spirv *module, struct function *function)
{
    const struct ir *ir = module->ir;
    module->function = function;
    module->body = NEW(ir->arena, struct body, 1);
    read_parameters(module, function);
    if (function->labels.count) {
        ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function->llvm, "")); /* for variables */
        begin_lines(module, function->llvm, function);
        read_blocks(module, function);
    }
    module->function = NULL, module->label = NULL;
    ir_at_end(ir, module->scratch);
    forget_line(module);
}

static const struct operation control[] = {
    { SpvOpLabel, "#" },
    { SpvOpPhi, "a*", begin_phi },
    { SpvOpBranch, "-", branch },
    { SpvOpBranchConditional, "-:B*", branch_on_condition },
    { SpvOpSwitch, "-:I", branch_on_number },
    { SpvOpReturn, "-", leave },
    { SpvOpReturnValue, "-:a", leave },
    { SpvOpUnreachable, "-", stop },
    { SpvOpFunctionCall, "v", call },

    /* Hints */
    { SpvOpSelectionMerge, "-*" },
    { SpvOpLoopMerge, "-*", hint_at_header },
    { SpvOpLoopControlINTEL, "-*", hint_at_latch },
    { SpvOpAssumeTrueKHR, "-:B" },
};
FAMILY(spirv_control, STATEMENT, control);
