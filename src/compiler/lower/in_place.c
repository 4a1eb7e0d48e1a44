/* A struct that is passed by value is copied for each work-item, and again for each function that it is passed on to.
 * Takes:  the item function, just inlined.
 * Leaves: reads of the launch's own block of arguments, in place of each such copy that nothing changes. */
#include "compiler/lower/lower.h"

struct copy {
    const struct ir *ir;
    Value variable, filling;
    struct list pointers, loads, markers;
    struct map seen;
};

static void follow(struct copy *c, Value pointer)
{
    if (!map_get(&c->seen, pointer))
        list_add(c->ir->arena, &c->pointers, pointer);
    map_put(c->ir->arena, &c->seen, pointer, pointer);
}

static bool note_call(struct copy *c, Value call, Value pointer)
{
    Value callee = ir_callee(call);
    if (ir_calls(call, "llvm.lifetime.") || (pointer == c->variable && fills_unset_variable(call))) {
        list_add(c->ir->arena, &c->markers, call);
        return true;
    }
    if (ir_calls(call, "llvm.memcpy.")) {
        bool fills = pointer == c->variable && ir_operand(call, 0) == pointer && !c->filling;
        c->filling = fills ? call : c->filling;
        return fills || ir_operand(call, 0) != pointer;
    }
    if (!callee || LLVMIsDeclaration(callee))
        return false;
    FOR(i, LLVMCountParams(callee))
        if (ir_operand(call, i) == pointer && !ir_attribute(callee, i + 1, "byval"))
            follow(c, LLVMGetParam(callee, i));
    return true;
}

static bool note_user(struct copy *c, Value user, Value pointer)
{
    switch (ir_opcode(user)) {
    case LLVMLoad:          list_add(c->ir->arena, &c->loads, user); return true;
    case LLVMCall:          return note_call(c, user, pointer);
    case LLVMICmp:          return ir_root(c->ir, ir_operand(user, 0)) == ir_root(c->ir, ir_operand(user, 1));
    case LLVMPHI:
    case LLVMSelect:
    case LLVMAddrSpaceCast:
    case LLVMGetElementPtr: follow(c, user); return true;
    default:                return false;
    }
}

static bool is_written_once(struct copy *c)
{
    follow(c, c->variable);
    FOR_EACH(Value, pointer, c->pointers)
        FOR_USES(use, pointer)
            if (!note_user(c, LLVMGetUser(use), pointer))
                return false;
    int64_t size;
    return c->filling && ir_constant(ir_operand(c->filling, 2), &size) &&
           (uint64_t)size == alloca_size(c->ir, c->variable);
}

static void read_in_place(const struct item *item, Value variable, int64_t offset)
{
    enum { NATURAL = 8 }; /* the inliner aligns any copy so */
    const struct ir *ir = item->ir;
    struct copy c = { ir, variable };
    unsigned alignment = LLVMGetAlignment(variable);
    if ((alignment > NATURAL && (alignment > ABI_ALIGNMENT || offset % alignment)) || !is_written_once(&c))
        return;
    FOR_EACH(Value, load, c.loads)
        if (ir_root(ir, ir_address(load)) == variable)
            ir_mark(ir, load, "invariant.load");
    FOR_EACH(Value, marker, c.markers)
        LLVMInstructionEraseFromParent(marker);
    LLVMInstructionEraseFromParent(c.filling);
    ir_before(ir, variable);
    ir_replace(variable, ir_advance(ir, LLVMGetParam(item->function, ITEM_ARGS), offset));
}

void read_arguments_in_place(const struct item *item)
{
    struct list copies = { 0 };
    FOR_ALL_INSTS(inst, item->function)
        if (ir_calls(inst, "llvm.memcpy.") && ir_opcode(ir_operand(inst, 0)) == LLVMAlloca)
            list_add(item->ir->arena, &copies, inst);
    FOR_EACH(Value, copy, copies) {
        int64_t offset = 0;
        if (ir_strip_offsets(item->ir, ir_operand(copy, 1), &offset) == LLVMGetParam(item->function, ITEM_ARGS))
            read_in_place(item, ir_operand(copy, 0), offset);
    }
}
