/* Extensions, clamps, divisions, bit masks and comparisons are affine piece by piece, and most tiles lie within one
 * piece. This file guesses the stride, decides whether to bet on it, and writes the check: a test of the first and
 * the last column, in scalar code. */
#include "compiler/emit/widen.h"

#include <stdlib.h>

enum piecewise { NOT_PIECEWISE, EXTENSION, COMPARISON, CLAMP, QUOTIENT, REMAINDER, BITWISE, CHOICE };

static enum piecewise kind_of(Value inst)
{
    switch (ir_opcode(inst)) {
    case LLVMSExt:
    case LLVMZExt:   return EXTENSION;
    case LLVMICmp:   return COMPARISON;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:   return QUOTIENT;
    case LLVMURem:
    case LLVMSRem:   return REMAINDER;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:    return BITWISE;
    case LLVMSelect: return CHOICE;
    default:         break;
    }
    bool clamps = ir_calls(inst, "llvm.smin.") || ir_calls(inst, "llvm.smax.") || ir_calls(inst, "llvm.umin.") ||
                  ir_calls(inst, "llvm.umax.") || ir_calls(inst, "llvm.usub.sat.") || ir_calls(inst, "llvm.abs.");
    return clamps ? CLAMP : NOT_PIECEWISE;
}

static bool is_signed(Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    if (opcode == LLVMICmp)
        return LLVMGetICmpPredicate(inst) >= LLVMIntSGT;
    return opcode == LLVMSExt || opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr ||
           ir_calls(inst, "llvm.s") || ir_calls(inst, "llvm.abs.");
}

static int64_t stride_of(const struct analysis *a, Value inst, unsigned operand)
{
    return operand < ir_operand_count(inst) ? shape_of(a, ir_operand(inst, operand)).stride : 0;
}

/* Whether a row covers so little of its type's range that it wraps once at most. */
static bool is_short(const struct analysis *a, Value value)
{
    unsigned bits = ir_bits(LLVMTypeOf(value));
    int64_t stride = shape_of(a, value).stride,
            limit = ((int64_t)1 << (bits < 48 ? bits - 1 : 47)) / tile_columns(a->tile);
    return !stride || (stride < limit && stride > -limit);
}

/* A mask of low bits keeps the stride; any other hides the columns altogether. */
static bool guess_masked(Value mask, int64_t stride, uint64_t span, int64_t *result)
{
    int64_t bits;
    if (!ir_constant(mask, &bits)) {
        bool is_low_mask = ir_opcode(mask) == LLVMAdd || ir_opcode(mask) == LLVMXor || ir_opcode(mask) == LLVMLoad;
        *result = is_low_mask ? stride : 0;
        return true;
    }
    uint64_t below = (uint64_t)stride & -(uint64_t)stride; /* these bits are the same in each column */
    uint64_t kept = bits | (below - 1), period = (kept + 1) & ~kept, hidden = bits & -(uint64_t)bits;
    *result = hidden >= span ? 0 : stride;
    return hidden >= span || !period || period >= span;
}

static bool guess_quotient(Value inst, int64_t stride, uint64_t span, int64_t *result)
{
    int64_t by;
    bool shifts = ir_opcode(inst) == LLVMLShr || ir_opcode(inst) == LLVMAShr;
    *result = 0;
    if (!ir_constant(ir_operand(inst, 1), &by))
        return true;
    if (by <= 0 || (shifts && by > 48))
        return false;
    by = shifts ? (int64_t)1 << by : by;
    if (stride % by == 0 && ir_opcode(inst) != LLVMSDiv)
        return *result = stride / by, true;
    return (uint64_t)by >= (by & (by - 1) ? 4 * span : span);
}

bool guess_stride(const struct analysis *a, Value inst, int64_t *stride)
{
    int64_t x = stride_of(a, inst, 0), y = stride_of(a, inst, 1), z = stride_of(a, inst, 2), constant;
    enum piecewise kind = kind_of(inst);
    FOR(i, ir_operand_count(inst))
        if (kind == NOT_PIECEWISE || !is_short(a, ir_operand(inst, i)))
            return false;
    uint64_t span = llabs(x + y) * tile_columns(a->tile);
    Value other = kind == EXTENSION ? NULL : ir_operand(inst, x != 0);
    *stride = kind == COMPARISON ? 0 : x + y + z;

    switch (kind) {
    case EXTENSION:
    case COMPARISON: return true;
    case CHOICE:     *stride = !y || (z && z > y) ? z : y; return true; /* a mirrored edge runs backwards */
    case CLAMP:      return !y || (!x && !ir_calls(inst, "llvm.usub"));
    case QUOTIENT:   return !y && guess_quotient(inst, x, span, stride);
    case REMAINDER:  return !y && (!ir_constant(other, &constant) || (constant > 0 && (uint64_t)constant >= 4 * span));
    case BITWISE:
        if (x && y)
            return false;
        if (ir_opcode(inst) == LLVMAnd)
            return guess_masked(other, x + y, span, stride);
        return !ir_constant(other, &constant) || (constant & -(uint64_t)constant) >= span;
    default: return false;
    }
}

/* A counter that moves by less than a tile meets its bound inside every tile, sooner or later. */
static bool creeps(const struct analysis *a, Value value)
{
    int64_t step;
    if (ir_opcode(value) == LLVMAdd && ir_opcode(ir_operand(value, 0)) == LLVMPHI)
        value = ir_operand(value, 0);
    if (ir_opcode(value) != LLVMPHI)
        return false;
    FOR(i, ir_operand_count(value)) {
        Value next = ir_operand(value, i);
        if (ir_opcode(next) == LLVMAdd && ir_operand(next, 0) == value && ir_constant(ir_operand(next, 1), &step))
            return step < tile_columns(a->tile) && step > -(int64_t)tile_columns(a->tile);
    }
    return false;
}

/* Whether rows differ only as their ids do, and not by what they load or by their parity. */
static bool follows_row_id(const struct analysis *a, Value value, unsigned depth)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (!shape_of(a, value).per_row || LLVMIsAArgument(value))
        return true;
    bool is_linear = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl ||
                     opcode == LLVMTrunc || kind_of(value) == EXTENSION ||
                     (opcode == LLVMOr && LLVMGetIsDisjoint(value));
    FOR(i, ir_operand_count(value))
        if (!is_linear || !depth || !follows_row_id(a, ir_operand(value, i), depth - 1))
            return false;
    return true;
}

static bool is_rarely_crossed(const struct analysis *a, Value inst, Value value, Value bound)
{
    enum { TILES_PER_GROUP = 4, DEEPEST = 6 };
    struct shape shape = shape_of(a, value);
    if (is_uniform(shape))
        return true;
    const struct loop *loop = cfg_node_of(&a->cfg, inst)->loop;
    if (creeps(a, value) || (loop && LLVMIsAInstruction(bound) && loop_contains(loop, cfg_node_of(&a->cfg, bound))))
        return false;
    if (kind_of(inst) == COMPARISON && !follows_row_id(a, value, DEEPEST))
        return false;
    unsigned size = known_box_size(a->lowering, !shape.stride),
             tile = shape.stride ? tile_columns(a->tile) : a->tile.rows;
    return !shape.from_local || size >= TILES_PER_GROUP * tile;
}

bool is_worth_a_bet(const struct analysis *a, Value inst, enum past past)
{
    enum piecewise kind = kind_of(inst);
    if (kind == EXTENSION)
        return past < AFTER_EFFECT;
    if (kind != COMPARISON && kind != CLAMP)
        return past == FRESH;
    Value x = ir_operand(inst, 0), y = ir_operand(inst, 1);
    return past == FRESH && is_rarely_crossed(a, inst, x, y) && is_rarely_crossed(a, inst, y, x);
}

/* An operand in the first and in the last column. */
struct ends {
    Value first, last;
    int64_t stride;
};

static struct ends ends_of(const struct widener *w, Value value, unsigned row)
{
    int64_t stride = shape_of(w->analysis, value).stride;
    Value first = base_of(w, value, row);
    return (struct ends){ first, ir_advance(w->ir, first, stride * (tile_columns(w->tile) - 1)), stride };
}

static Value does_not_wrap(const struct widener *w, Value inst, unsigned operand, struct ends x)
{
    if (!x.stride || LLVMIsAArgument(ir_operand(inst, operand)))
        return NULL;
    return ir_compare(w->ir, is_signed(inst) ? LLVMIntSLE : LLVMIntULE, x.stride > 0 ? x.first : x.last,
                      x.stride > 0 ? x.last : x.first);
}

static Value never_equal(const struct widener *w, struct ends x, struct ends y)
{
    const struct ir *ir = w->ir;
    Type number = ir_is_kind(LLVMTypeOf(x.first), LLVMPointerTypeKind) ? ir->i64 : LLVMTypeOf(x.first);
    int64_t closing = x.stride - y.stride;
    if (!closing)
        return NULL;
    Value from = ir_reinterpret(ir, closing > 0 ? x.first : y.first, number),
          to = ir_reinterpret(ir, closing > 0 ? y.first : x.first, number);
    return ir_compare(ir, LLVMIntUGT, ir_sub(ir, to, from),
                      ir_const(number, llabs(closing) * (tile_columns(w->tile) - 1)));
}

/* The bits that change along a row, and all below them, must be ones that the operation keeps, or all drops. */
static Value check_bitwise(const struct widener *w, Value inst, struct ends x, Value other, bool keeps)
{
    const struct ir *ir = w->ir;
    Type type = LLVMTypeOf(other);
    Value disturbed = ir_opcode(inst) == LLVMAnd && keeps ? ir_not(ir, other) : other;
    disturbed = ir_and(ir, disturbed, ir_const(type, -(x.stride & -x.stride)));
    Value from_lowest = ir_or(ir, disturbed, ir_sub(ir, ir_const(type, 0), disturbed));
    return ir_equals(ir, ir_and(ir, ir_xor(ir, x.first, x.last), from_lowest), 0);
}

Value check_guess(const struct widener *w, Value inst, unsigned row)
{
    const struct ir *ir = w->ir;
    unsigned count = ir_operand_count(inst);
    struct ends x[3] = { 0 };
    Value firsts[3], lasts[3], valid = NULL;
    FOR(i, count) {
        x[i] = ends_of(w, ir_operand(inst, i), row);
        firsts[i] = x[i].first;
        lasts[i] = x[i].last;
    }
    int64_t stride = shape_of(w->analysis, inst).stride;
    enum piecewise kind = kind_of(inst);
    if (kind == CHOICE)
        return x[1].stride == stride ? x[0].first : ir_not(ir, x[0].first);
    if (kind == BITWISE)
        return check_bitwise(w, inst, x[!x[0].stride], x[x[0].stride != 0].first, stride);
    if (kind == COMPARISON && LLVMGetICmpPredicate(inst) <= LLVMIntNE)
        return never_equal(w, x[0], x[1]);

    FOR(i, count)
        valid = ir_both(ir, valid, does_not_wrap(w, inst, i, x[i]));
    if (kind == EXTENSION)
        return valid;
    Value first = ir_copy(ir, inst, firsts), last = ir_copy(ir, inst, lasts);
    ir_drop_poison_flags(first);
    ir_drop_poison_flags(last);
    return ir_both(ir, valid,
                   ir_compare(ir, LLVMIntEQ, ir_advance(ir, first, stride * (tile_columns(w->tile) - 1)), last));
}
