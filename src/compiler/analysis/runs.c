#include "compiler/analysis/address.h"

#include <sys/param.h>

enum { DEEPEST = 12, ENDLESS = 1 << 20 };

static struct runs runs(const struct analysis *a, Value value, unsigned depth);

static struct runs joined(struct runs x, struct runs y, uint64_t stride)
{
    return (struct runs){ (int64_t)stride, MIN(x.length, y.length), x.has_plateaus || y.has_plateaus };
}

/* A quotient, a remainder or a mask jumps once in each period. */
static struct runs runs_in_periods(const struct analysis *a, Value inst, struct runs x, struct runs y)
{
    LLVMOpcode opcode = ir_opcode(inst);
    bool keeps_stride = piecewise_kind(inst) != QUOTIENT;
    int64_t period = 2LL * a->tile.lanes; /* if it is not known */
    if (y.stride || x.stride < 0 || x.stride > ENDLESS)
        return (struct runs){ 0 };
    if (ir_constant(ir_operand(inst, 1), &period) && opcode == LLVMAnd) {
        keeps_stride = period & (x.stride & -x.stride);
        uint64_t other = keeps_stride ? ~(uint64_t)(period | ((x.stride & -x.stride) - 1)) : (uint64_t)period;
        period = (int64_t)MIN(other & -other, (uint64_t)ENDLESS * ENDLESS);
    } else if (opcode == LLVMLShr || opcode == LLVMAShr) {
        period = 1LL << MIN((uint64_t)period, 40);
    }
    unsigned length = !x.stride ? ENDLESS : period > 0 ? MIN(period / x.stride, ENDLESS) : 0;
    return joined(x, (struct runs){ .length = MIN(length, y.length) }, keeps_stride ? x.stride : 0);
}

static struct runs runs_of_address(const struct analysis *a, Value gep, unsigned depth)
{
    struct address address = address_of(a->item, gep, 1);
    struct runs all = runs(a, address.base, depth);
    FOR_EACH(struct term *, term, address.terms) {
        struct runs index = runs(a, term->value, depth);
        all = joined(all, index, all.stride + (uint64_t)index.stride * term->scale);
    }
    return all;
}

static struct runs runs_of_inst(const struct analysis *a, Value inst, unsigned depth)
{
    const struct runs none = { 0 };
    LLVMOpcode opcode = ir_opcode(inst);
    if (opcode == LLVMGetElementPtr)
        return runs_of_address(a, inst, depth);
    if (piecewise_kind(inst) == EXTENSION || opcode == LLVMTrunc || opcode == LLVMFreeze || opcode == LLVMAddrSpaceCast)
        return runs(a, ir_operand(inst, 0), depth);
    bool chooses = opcode == LLVMSelect || piecewise_kind(inst) == CLAMP;
    if (!chooses && !LLVMIsABinaryOperator(inst))
        return none;
    unsigned first = opcode == LLVMSelect;
    struct runs x = runs(a, ir_operand(inst, first), depth),
                y = x.length ? runs(a, ir_operand(inst, first + 1), depth) : none;
    int64_t by = 0;
    bool is_constant = ir_constant(ir_operand(inst, first + 1), &by);
    if (chooses) /* at an edge, several lanes tend to be alike */
        return joined(joined(x, y, 0), (struct runs){ .length = a->tile.lanes, .has_plateaus = true },
                      MAX(x.stride, y.stride));
    switch (opcode) {
    case LLVMOr:
    case LLVMAdd:
        return opcode == LLVMAdd || LLVMGetIsDisjoint(inst) ? joined(x, y, (uint64_t)x.stride + y.stride) : none;
    case LLVMSub: return joined(x, y, (uint64_t)x.stride - y.stride);
    case LLVMMul: return is_constant || (!x.stride && !y.stride) ? joined(x, y, (uint64_t)x.stride * by) : none;
    case LLVMShl: return is_constant || (!x.stride && !y.stride) ? joined(x, y, (uint64_t)x.stride << (by & 63)) : none;
    case LLVMXor: return none;
    default:      return piecewise_kind(inst) == NOT_PIECEWISE ? none : runs_in_periods(a, inst, x, y);
    }
}

static struct runs runs(const struct analysis *a, Value value, unsigned depth)
{
    struct shape shape = shape_of(a, value);
    if (shape.kind == AFFINE)
        return (struct runs){ shape.stride, ENDLESS };
    return depth ? runs_of_inst(a, value, depth - 1) : (struct runs){ 0 };
}

struct runs runs_of(const struct analysis *a, Value value)
{
    return runs(a, value, DEEPEST);
}
