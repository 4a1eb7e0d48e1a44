/* Guesses at how much a value grows from one pass of a loop, or from one group, to the next. They only steer unrolling
 * and prefetches, so they may be wrong: nothing is taken to wrap, and no clamp to bite. */
#include "compiler/analysis/address.h"

#include <sys/param.h>

enum { DEEPEST = 10 };

struct walk {
    const struct analysis *a;
    const struct loop *loop; /* NULL to go from group to group */
};

static uint64_t growth(struct walk walk, Value value, unsigned depth);

static uint64_t growth_of_address(struct walk walk, Value gep, unsigned depth)
{
    struct address address = address_of(walk.a->item, gep, 1);
    uint64_t step = growth(walk, address.base, depth);
    FOR_EACH(struct term *, term, address.terms)
        step += term->scale * growth(walk, term->value, depth);
    return step;
}

static uint64_t growth_of_phi(const struct ir *ir, Value phi)
{
    FOR(i, ir_operand_count(phi)) {
        Value next = ir_operand(phi, i);
        int64_t step = 0;
        if (ir_opcode(next) == LLVMAdd && ir_operand(next, 0) == phi && ir_constant(ir_operand(next, 1), &step))
            return step;
        if (ir_opcode(next) == LLVMGetElementPtr && ir_strip_offsets(ir, next, &step) == phi)
            return step;
    }
    return 0;
}

static uint64_t growth_of_operation(struct walk walk, Value inst, unsigned depth)
{
    if (!LLVMIsABinaryOperator(inst))
        return 0;
    uint64_t first = growth(walk, ir_operand(inst, 0), depth);
    Value second = ir_operand(inst, 1);
    int64_t constant;
    switch (ir_opcode(inst)) {
    case LLVMOr:
    case LLVMAdd:  return first + growth(walk, second, depth);
    case LLVMSub:  return first - growth(walk, second, depth);
    case LLVMMul:  return ir_constant(second, &constant) ? first * constant : 0;
    case LLVMShl:  return ir_constant(second, &constant) ? first << (constant & 63) : 0;
    case LLVMAShr:
    case LLVMLShr: return ir_constant(second, &constant) ? (int64_t)first >> (constant & 63) : 0;
    default:       return 0;
    }
}

static uint64_t growth(struct walk walk, Value value, unsigned depth)
{
    const struct analysis *a = walk.a;
    if (!walk.loop && value == LLVMGetParam(a->function, ITEM_GLOBAL_X))
        return known_box_size(a->item, 0);
    if (!depth-- || !LLVMIsAInstruction(value) || (walk.loop && !loop_contains(walk.loop, cfg_node_of(&a->cfg, value))))
        return 0;
    switch (ir_opcode(value)) {
    case LLVMPHI:           return walk.loop ? growth_of_phi(a->ir, value) : 0;
    case LLVMLoad:          return !walk.loop && loads_box_field(a->item, value, offsetof(struct box, group_id[0]));
    case LLVMGetElementPtr: return growth_of_address(walk, value, depth);
    case LLVMCall:          /* min, max and abs */
    case LLVMFreeze:
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMZExt:          return growth(walk, ir_operand(value, 0), depth);
    case LLVMSelect:        {
        int64_t yes = growth(walk, ir_operand(value, 1), depth), no = growth(walk, ir_operand(value, 2), depth);
        return MAX(yes, no);
    }
    default: return growth_of_operation(walk, value, depth);
    }
}

int64_t growth_per_pass(const struct analysis *a, const struct loop *loop, Value value)
{
    return growth((struct walk){ a, loop }, value, DEEPEST);
}

int64_t growth_per_group(const struct analysis *a, Value value)
{
    return growth((struct walk){ a, NULL }, value, DEEPEST);
}
