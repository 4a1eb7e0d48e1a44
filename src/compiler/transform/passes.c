/* Where there are too few work-items, the passes of a loop can be the lanes. A pass, less its sums, becomes a function
 * of the lane's number that leaves the terms of those in memory. The loop then takes a vector's worth of passes at a
 * time, and adds their terms one by one, in the order that the source gives.
 * Takes:  a counted loop of the item function.
 * Leaves: a call of a PASSES_PREFIX function, for the vectorizer to widen. */
#include "compiler/analysis/counted.h"
#include "compiler/transform/transform.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

enum { PARAM_COUNT = ITEM_PARAMS, PARAM_TERMS, PARAM_INPUTS, WIDEST_TERM = 8 };

struct spreader {
    const struct ir *ir;
    const struct counted_loop *c;
    unsigned lanes;
    struct list blocks, inputs;
    struct list terms; /* struct term_place */
    struct map copies; /* a value or a block of the loop, or an input -> its like in the new function */
};

struct term_place {
    const struct link *link;
    unsigned operand;
    int64_t offset;
    Value variable; /* in the new function */
};

static void list_inputs(struct spreader *s)
{
    const struct counted_loop *c = s->c;
    struct arena *arena = s->ir->arena;
    struct map seen = { 0 };
    FOR_EACH(struct carried *, carried, c->carried)
        if (carried->kind != SUM)
            list_add(arena, &s->inputs, carried->phi);
    FOR_EACH(Block, block, s->blocks)
        FOR_INSTS(inst, block)
            FOR(i, block == s->blocks.items[0] && ir_opcode(inst) == LLVMPHI ? 0 : ir_operand_count(inst)) {
                Value operand = ir_operand(inst, i);
                if ((LLVMIsAInstruction(operand) || LLVMIsAArgument(operand)) &&
                    !is_in_loop(c->cfg, c->loop, operand) && !map_get(&seen, operand))
                    list_add(arena, &s->inputs, operand);
                map_put(arena, &seen, operand, operand);
            }
}

static void list_terms(struct spreader *s)
{
    FOR_EACH(struct carried *, carried, s->c->carried)
        FOR_EACH(struct link *, link, carried->links)
            FOR(i, link->terms + 1) {
                if (i == link->sum_at)
                    continue;
                struct term_place *term = NEW(s->ir->arena, struct term_place, 1);
                *term = (struct term_place){ link, i, (int64_t)s->terms.count * s->lanes * WIDEST_TERM };
                list_add(s->ir->arena, &s->terms, term);
            }
}

/* The value of a counter or of a shifted word, so many passes on. */
static Value after_passes(const struct ir *ir, const struct carried *carried, Value value, Value passes)
{
    Type type = LLVMTypeOf(value);
    if (ir_is_kind(type, LLVMPointerTypeKind))
        return ir_offset(ir, value, ir_mul(ir, ir_zext(ir, passes, ir->i64), ir_i64(ir, carried->step)));
    if (carried->kind == COUNTER)
        return ir_add(ir, value, ir_mul(ir, ir_zext(ir, passes, type), ir_const(type, carried->step)));
    Value bits = ir_mul(ir, passes, ir_i32(ir, carried->step));
    return ir_select(ir, ir_compare(ir, LLVMIntULT, bits, ir_i32(ir, ir_bits(type))),
                     ir_lshr(ir, value, ir_zext(ir, bits, type)), ir_const(type, 0));
}

static Value copy_of(const struct spreader *s, Value value)
{
    return map_get(&s->copies, value) ? map_get(&s->copies, value) : value;
}

static Block copy_of_block(const struct spreader *s, Block block)
{
    return LLVMValueAsBasicBlock(copy_of(s, LLVMBasicBlockAsValue(block)));
}

static void note_terms(const struct spreader *s, Value inst)
{
    FOR_EACH(struct term_place *, term, s->terms) {
        const struct link *link = term->link;
        if (inst != (link->choice ? link->choice : link->inst))
            continue;
        Value arms[] = { copy_of(s, ir_operand(link->inst, term->operand)),
                         neutral_term(s->ir, link->inst, term->operand) };
        unsigned kept = link->choice && ir_operand(inst, 1) != link->inst;
        ir_set(s->ir, term->variable,
               link->choice ? ir_select(s->ir, copy_of(s, ir_operand(inst, 0)), arms[kept], arms[!kept]) : arms[0]);
    }
}

static void copy_inst(struct spreader *s, Value inst)
{
    const struct ir *ir = s->ir;
    unsigned count = ir_operand_count(inst);
    Value operands[count + 1], copy;
    FOR(i, count)
        operands[i] = copy_of(s, ir_operand(inst, i));
    LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(inst));
    if (ir_opcode(inst) == LLVMPHI) {
        copy = LLVMBuildPhi(ir->b, LLVMTypeOf(inst), "");
        FOR(i, count)
            LLVMAddIncoming(copy, &operands[i], &(Block){ copy_of_block(s, LLVMGetIncomingBlock(inst, i)) }, 1);
    } else {
        copy = ir_copy(ir, inst, operands);
    }
    map_put(ir->arena, &s->copies, inst, copy);
}

static void copy_blocks(struct spreader *s, Block end)
{
    FOR_EACH(Block, block, s->blocks) {
        ir_at_end(s->ir, copy_of_block(s, block));
        FOR_INSTS(inst, block) {
            if (map_get(&s->c->sum_of, inst))
                note_terms(s, inst);
            else if (inst == LLVMGetBasicBlockTerminator(s->c->latch))
                LLVMBuildBr(s->ir->b, end);
            else if (!map_get(&s->copies, inst))
                copy_inst(s, inst);
        }
    }
}

static Value term_address(const struct ir *ir, Value terms, const struct term_place *term, Value lane)
{
    Value index = ir_zext(ir, lane, ir->i64);
    return LLVMBuildGEP2(ir->b, LLVMTypeOf(term->link->inst), ir_advance(ir, terms, term->offset), &index, 1, "");
}

/* A kernel's argument is loaded again, since more is known of it than of a parameter. */
static Value input_of(const struct item *item, Value function, Value input, unsigned index)
{
    int arg = loaded_argument(item, input);
    if (arg < 0)
        return LLVMGetParam(function, PARAM_INPUTS + index);
    return ir_load_fixed(item->ir, LLVMTypeOf(input), LLVMGetParam(function, ITEM_ARGS),
                         item->kernel->args[arg].offset);
}

static Value define_pass(struct spreader *s, const struct item *item, bool has_idle_lanes)
{
    const struct ir *ir = s->ir;
    unsigned count = PARAM_INPUTS - ITEM_PARAMS + s->inputs.count;
    Type *types = NEW(ir->arena, Type, count);
    types[0] = ir->i32, types[1] = ir->ptr;
    FOR(i, s->inputs.count)
        types[PARAM_INPUTS - ITEM_PARAMS + i] = LLVMTypeOf(s->inputs.items[i]);
    Value function = define_like(ir, item->function, PASSES_PREFIX, ir->none, types, count);
    Value lane = LLVMGetParam(function, ITEM_LANE);
    FOR(i, s->inputs.count)
        map_put(ir->arena, &s->copies, s->inputs.items[i], input_of(item, function, s->inputs.items[i], i));
    FOR_EACH(struct carried *, carried, s->c->carried)
        if (carried->kind != SUM)
            map_put(ir->arena, &s->copies, carried->phi, after_passes(ir, carried, copy_of(s, carried->phi), lane));
    FOR_EACH(struct term_place *, term, s->terms) {
        term->variable = ir_variable(ir, LLVMTypeOf(term->link->inst));
        ir_set(ir, term->variable, neutral_term(ir, term->link->inst, term->operand));
    }
    FOR_EACH(Block, block, s->blocks)
        map_put(ir->arena, &s->copies, LLVMBasicBlockAsValue(block),
                LLVMBasicBlockAsValue(LLVMAppendBasicBlockInContext(ir->context, function, "")));
    Block end = LLVMAppendBasicBlockInContext(ir->context, function, "end");
    Value is_active =
        has_idle_lanes ? ir_compare(ir, LLVMIntULT, lane, LLVMGetParam(function, PARAM_COUNT)) : ir_const(ir->i1, true);
    ir_branch(ir, is_active, copy_of_block(s, s->blocks.items[0]), end, EVEN);
    copy_blocks(s, end);
    ir_at_end(ir, end);
    FOR_EACH(struct term_place *, term, s->terms)
        ir_store(ir, ir_get(ir, term->variable), term_address(ir, LLVMGetParam(function, PARAM_TERMS), term, lane), 1);
    LLVMBuildRetVoid(ir->b);
    ir_optimize(ir, function, "sroa,simplifycfg," COMBINE ",adce");
    make_loops_canonical(ir, function);
    return function;
}

/* As an i64. The first pass always runs. */
static Value count_passes(const struct ir *ir, const struct counted_loop *c)
{
    int64_t step = c->counter->step;
    Value first = ir_advance(ir, ir_incoming(c->counter->phi, c->before), c->tested == c->counter->phi ? 0 : step);
    Value way = ir_zext(ir, step > 0 ? ir_sub(ir, c->bound, first) : ir_sub(ir, first, c->bound), ir->i64);
    Value more = ir_udiv(ir, ir_advance(ir, way, llabs(step) - 1), ir_i64(ir, llabs(step)));
    return ir_advance(ir, ir_select(ir, ir_compare(ir, c->predicate, first, c->bound), more, ir_i64(ir, 0)), 1);
}

static Value add_terms(const struct spreader *s, const struct carried *sum, Value terms)
{
    const struct ir *ir = s->ir;
    Value state = sum->phi;
    FOR(lane, s->lanes)
        FOR_EACH(struct link *, link, sum->links) {
            Value operands[ir_operand_count(link->inst)];
            FOR(i, COUNT(operands))
                operands[i] = i == link->sum_at ? state : ir_operand(link->inst, i);
            FOR_EACH(struct term_place *, term, s->terms)
                if (term->link == link)
                    operands[term->operand] =
                        ir_load(ir, LLVMTypeOf(state), term_address(ir, terms, term, ir_i32(ir, lane)), 1);
            state = ir_copy(ir, link->inst, operands);
            ir_drop_poison_flags(state);
        }
    return state;
}

/* All but the header's phis. */
static struct list old_body(const struct spreader *s)
{
    struct list insts = { 0 };
    FOR_EACH(Block, block, s->blocks)
        FOR_INSTS(inst, block)
            if (block != s->blocks.items[0] || ir_opcode(inst) != LLVMPHI)
                list_add(s->ir->arena, &insts, inst);
    return insts;
}

static void call_pass(const struct spreader *s, Value pass, Value count, Value terms)
{
    Value caller = LLVMGetBasicBlockParent(s->c->latch), *args = NEW(s->ir->arena, Value, LLVMCountParams(pass));
    FOR(i, LLVMCountParams(pass))
        args[i] = i == ITEM_LANE     ? ir_i32(s->ir, 0)
                  : i < ITEM_PARAMS  ? LLVMGetParam(caller, i)
                  : i == PARAM_COUNT ? count
                  : i == PARAM_TERMS ? terms
                                     : s->inputs.items[i - PARAM_INPUTS];
    ir_call(s->ir, pass, args, LLVMCountParams(pass));
}

/* The header and the latch stay, since phis name them. */
static void replace_body(const struct spreader *s, Value pass, Value passes)
{
    const struct ir *ir = s->ir;
    const struct counted_loop *c = s->c;
    Block header = s->blocks.items[0];
    struct list old = old_body(s);
    ir_before(ir, LLVMGetFirstInstruction(header));
    Value left = LLVMBuildPhi(ir->b, ir->i64, "");
    ir_at_end(ir, c->latch);
    Value terms = ir_variable(ir, LLVMArrayType2(ir->i64, (uint64_t)s->terms.count * s->lanes));
    LLVMSetAlignment(terms, ABI_ALIGNMENT / 2);
    Value count = ir_intrinsic(ir, "llvm.umin", TYPES(ir->i64), VALUES(left, ir_i64(ir, s->lanes)));
    Value rest = ir_sub(ir, left, count), taken = ir_zext(ir, count, ir->i32);
    call_pass(s, pass, taken, terms);
    struct list nexts = { 0 };
    FOR_EACH(struct carried *, carried, c->carried)
        list_add(ir->arena, &nexts,
                 carried->kind == SUM ? add_terms(s, carried, terms) : after_passes(ir, carried, carried->phi, taken));
    FOR(i, nexts.count)
        LLVMReplaceAllUsesWith(((struct carried *)c->carried.items[i])->next, nexts.items[i]);
    LLVMAddIncoming(left, (Value[]){ passes, rest }, (Block[]){ c->before, c->latch }, 2);
    ir_branch(ir, ir_equals(ir, rest, 0), c->exit, header, EVEN);

    FOR_EACH(Value, inst, old)
        ir_replace(inst, LLVMGetFirstUse(inst) ? LLVMGetPoison(LLVMTypeOf(inst)) : NULL);
    for (unsigned i = 1; i + 1 < s->blocks.count; i++)
        LLVMDeleteBasicBlock(s->blocks.items[i]);
    ir_at_end(ir, header);
    if (header != c->latch)
        LLVMBuildBr(ir->b, c->latch);
}

void spread_passes(const struct item *item, const struct counted_loop *c, unsigned lanes)
{
    const struct ir *ir = item->ir;
    struct spreader s = { ir, c, lanes };
    for (unsigned i = c->loop->header->index; i < c->loop->end; i++)
        list_add(ir->arena, &s.blocks, c->cfg->nodes[i]->block);
    ir_before(ir, LLVMGetBasicBlockTerminator(c->before));
    Value passes = count_passes(ir, c);
    int64_t known;
    list_inputs(&s);
    list_terms(&s);
    replace_body(&s, define_pass(&s, item, !ir_constant(passes, &known) || known % lanes), passes);
}
