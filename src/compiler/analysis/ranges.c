/* The values that an integer can have, and how far apart the lanes of a vector are likely to be. Both follow its
 * expression for a few steps, through clamps, masks, quotients and remainders. */
#include "compiler/analysis/address.h"

#include <sys/param.h>

enum { DEEPEST = 6 };

static const struct range anything = { INT64_MIN, INT64_MAX };

static struct range whole_type(unsigned bits)
{
    return bits < 64 ? (struct range){ -(1LL << (bits - 1)), (1LL << (bits - 1)) - 1 } : anything;
}

static struct range hull(struct range x, struct range y)
{
    return (struct range){ MIN(x.low, y.low), MAX(x.high, y.high) };
}

static struct range sum(struct range x, struct range y)
{
    bool overflows = __builtin_add_overflow(x.low, y.low, &x.low) || __builtin_add_overflow(x.high, y.high, &x.high);
    return overflows ? anything : x;
}

static struct range times(struct range x, int64_t factor)
{
    int64_t first, last;
    bool overflows = __builtin_mul_overflow(x.low, factor, &first) || __builtin_mul_overflow(x.high, factor, &last);
    return overflows ? anything : (struct range){ MIN(first, last), MAX(first, last) };
}

/* The least number of the form 2^n - 1 that is no less. */
static int64_t filled(int64_t number)
{
    return number ? (int64_t)(UINT64_MAX >> __builtin_clzll(number)) : 0;
}

/* What a shift or a division does by a constant, as a positive factor; else zero. */
static int64_t constant_factor(Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    int64_t by;
    if (!ir_constant(ir_operand(inst, 1), &by) || by < 0)
        return 0;
    return opcode != LLVMShl && opcode != LLVMLShr && opcode != LLVMAShr ? by : by < 63 ? 1LL << by : 0;
}

static struct range as_unsigned(struct range x, unsigned bits)
{
    return x.low >= 0 ? x : bits < 63 ? (struct range){ 0, (1LL << bits) - 1 } : anything;
}

static struct range range_of_clamp(Value call, struct range x, struct range y)
{
    bool is_natural = x.low >= 0 && y.low >= 0;
    if (ir_calls(call, "llvm.smin.") || (is_natural && ir_calls(call, "llvm.umin.")))
        return (struct range){ MIN(x.low, y.low), MIN(x.high, y.high) };
    if (ir_calls(call, "llvm.smax.") || (is_natural && ir_calls(call, "llvm.umax.")))
        return (struct range){ MAX(x.low, y.low), MAX(x.high, y.high) };
    if (ir_calls(call, "llvm.umin.") && (x.low >= 0 || y.low >= 0))
        return (struct range){ 0, x.low >= 0 ? x.high : y.high };
    if (ir_calls(call, "llvm.usub.sat.") && x.low >= 0)
        return (struct range){ 0, x.high };
    if (ir_calls(call, "llvm.abs.") && x.low > INT64_MIN)
        return (struct range){ 0, MAX(-x.low, x.high) };
    return anything;
}

/* As if the type were wide enough. */
static struct range range_of_binary(Value inst, struct range x, struct range y)
{
    int64_t by = constant_factor(inst);
    unsigned bits = ir_bits(LLVMTypeOf(inst));
    switch (ir_opcode(inst)) {
    case LLVMAdd: return sum(x, y);
    case LLVMSub: return sum(x, times(y, -1));
    case LLVMMul: return hull(times(x, y.low), times(x, y.high));
    case LLVMShl: return by ? times(x, by) : anything;
    case LLVMLShr:
    case LLVMUDiv:
        if (x.low < 0 && bits >= 63)
            return by > 1 ? (struct range){ 0, (int64_t)(UINT64_MAX / by) } : anything;
        return (struct range){ 0, as_unsigned(x, bits).high / MAX(by, 1) };
    case LLVMAShr:
    case LLVMSDiv: return by ? (struct range){ x.low < 0 ? x.low / by - (by > 1) : 0, MAX(x.high / by, 0) } : anything;
    case LLVMURem: return y.low >= 0 ? (struct range){ 0, MAX(y.high - 1, 0) } : anything;
    case LLVMSRem: return y.low >= 0 && y.high ? (struct range){ x.low < 0 ? 1 - y.high : 0, y.high - 1 } : anything;
    case LLVMAnd:
        if (x.low < 0 && y.low < 0)
            return anything;
        return (struct range){ 0, MIN(x.low < 0 ? INT64_MAX : x.high, y.low < 0 ? INT64_MAX : y.high) };
    case LLVMOr:
    case LLVMXor:  return x.low >= 0 && y.low >= 0 ? (struct range){ 0, filled(x.high | y.high) } : anything;
    case LLVMCall: return range_of_clamp(inst, x, y);
    default:       return anything;
    }
}

static struct range range_of_local_id(const struct item *item, Value parameter)
{
    FOR(d, item->linear ? 0 : 3)
        if (parameter == LLVMGetParam(LLVMGetParamParent(parameter), ITEM_X + d) && known_box_size(item, d))
            return (struct range){ 0, known_box_size(item, d) - 1 };
    return anything;
}

static struct range range_of(const struct item *item, Value value, unsigned depth);

static struct range range_of_inst(const struct item *item, Value inst, unsigned depth)
{
#define OPERAND(i) range_of(item, ir_operand(inst, i), depth - 1)
    switch (ir_opcode(inst)) {
    case LLVMZExt:   return as_unsigned(OPERAND(0), ir_bits(LLVMTypeOf(ir_operand(inst, 0))));
    case LLVMFreeze:
    case LLVMSExt:
    case LLVMTrunc:  return OPERAND(0);
    case LLVMSelect: return hull(OPERAND(1), OPERAND(2));
    case LLVMPHI:    return ir_operand_count(inst) <= 2 ? hull(OPERAND(0), OPERAND(ir_operand_count(inst) - 1)) : anything;
    case LLVMCall:
        if (ir_calls(inst, "llvm.ctpop.") || ir_calls(inst, "llvm.ctlz.") || ir_calls(inst, "llvm.cttz."))
            return (struct range){ 0, ir_bits(LLVMTypeOf(inst)) };
        return piecewise_kind(inst) == CLAMP ? range_of_binary(inst, OPERAND(0), OPERAND(1)) : anything;
    default: return LLVMIsABinaryOperator(inst) ? range_of_binary(inst, OPERAND(0), OPERAND(1)) : anything;
    }
#undef OPERAND
}

static struct range range_of(const struct item *item, Value value, unsigned depth)
{
    unsigned bits = ir_bits(LLVMTypeOf(value));
    int64_t constant;
    if (ir_constant(value, &constant))
        return (struct range){ constant, constant };
    if (!bits || bits > 64)
        return anything;
    struct range whole = whole_type(bits), range = LLVMIsAArgument(value) ? range_of_local_id(item, value)
                                                   : depth && LLVMIsAInstruction(value)
                                                       ? range_of_inst(item, value, depth)
                                                       : anything;
    return range.low >= whole.low && range.high <= whole.high ? range : whole;
}

struct range range_of_term(const struct item *item, const struct term *term)
{
    struct range range = range_of(item, term->value, DEEPEST);
    if (term->extension == BY_EITHER)
        return (struct range){ MAX(range.low, 0), MAX(range.high, 0) };
    return term->extension == BY_ZEROS ? as_unsigned(range, ir_bits(LLVMTypeOf(term->value))) : range;
}

static struct range around_zero(uint64_t reach)
{
    return reach <= INT64_MAX ? (struct range){ -(int64_t)reach, (int64_t)reach } : anything;
}

/* How much a bitwise operation with a value that all lanes share may move a number. */
static struct range moved_by_bits(const struct analysis *a, Value inst, Value other)
{
    int64_t bits;
    if (!is_scalar(shape_of(a, other)))
        return anything;
    if (!ir_constant(other, &bits))
        return ir_opcode(inst) == LLVMXor ? around_zero(a->tile.lanes - 1) : anything;
    if (ir_opcode(inst) != LLVMAnd)
        return around_zero(bits & (filled(a->tile.lanes - 1)));
    /* Of a mask, only the low bits that it drops matter, if it keeps enough above them. */
    return (struct range){ 0, (int64_t)(~bits & (bits - 1) & INT64_MAX) };
}

static struct range drift(const struct analysis *a, Value value, unsigned depth);

static struct range drift_of_inst(const struct analysis *a, Value inst, unsigned depth)
{
#define OPERAND(i) drift(a, ir_operand(inst, i), depth - 1)
    if (LLVMIsACastInst(inst) || ir_opcode(inst) == LLVMFreeze)
        return ir_is_kind(LLVMTypeOf(ir_operand(inst, 0)), LLVMIntegerTypeKind) ? OPERAND(0) : anything;
    if (piecewise_kind(inst) == CLAMP)
        return hull(OPERAND(0), OPERAND(1));
    if (!LLVMIsABinaryOperator(inst))
        return anything;
    struct range x = OPERAND(0);
    int64_t by = constant_factor(inst);
    bool is_first_scalar = is_scalar(shape_of(a, ir_operand(inst, 0)));
    if (piecewise_kind(inst) == QUOTIENT)
        return by && width_of(x) < INT32_MAX ? (struct range){ -howmany(-x.low, by), howmany(x.high, by) } : anything;
    if (piecewise_kind(inst) == BITWISE && !(ir_opcode(inst) == LLVMOr && LLVMGetIsDisjoint(inst)))
        return sum(is_first_scalar ? OPERAND(1) : x, moved_by_bits(a, inst, ir_operand(inst, !is_first_scalar)));
    switch (ir_opcode(inst)) {
    case LLVMOr:
    case LLVMAdd: return sum(x, OPERAND(1));
    case LLVMSub: return sum(x, times(OPERAND(1), -1));
    case LLVMMul:
    case LLVMShl: return by ? times(x, by) : anything;
    default:      return anything;
    }
#undef OPERAND
}

static struct range drift(const struct analysis *a, Value value, unsigned depth)
{
    struct shape shape = shape_of(a, value);
    if (shape.kind == AFFINE)
        return times((struct range){ 0, a->tile.lanes - 1 }, shape.stride);
    struct range bounded = around_zero(width_of(range_of(a->item, value, DEEPEST / 2)));
    struct range followed = depth ? drift_of_inst(a, value, depth) : anything;
    return width_of(followed) < width_of(bounded) ? followed : bounded;
}

struct range drift_of(const struct analysis *a, Value value)
{
    return drift(a, value, DEEPEST);
}
