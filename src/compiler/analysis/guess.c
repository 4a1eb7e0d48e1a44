/* Extensions, clamps, divisions, bit masks and comparisons are affine piece by piece, and most tiles lie within one
 * piece. This file guesses the stride, and decides whether to bet on it; emit/guesses.c writes the check. */
#include "compiler/analysis/analysis.h"

#include <stdlib.h>

enum piecewise piecewise_kind(Value inst)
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

bool is_signed_operation(Value inst)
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
    enum piecewise kind = piecewise_kind(inst);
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
                     opcode == LLVMTrunc || piecewise_kind(value) == EXTENSION ||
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
    if (piecewise_kind(inst) == COMPARISON && !follows_row_id(a, value, DEEPEST))
        return false;
    unsigned size = box_extent(a->item, a->tile, shape.stride ? ALONG : DOWN),
             tile = shape.stride ? tile_columns(a->tile) : a->tile.rows;
    return !shape.from_local || size >= TILES_PER_GROUP * tile;
}

bool is_worth_a_bet(const struct analysis *a, Value inst, enum past past)
{
    enum piecewise kind = piecewise_kind(inst);
    if (kind == EXTENSION)
        return past < AFTER_EFFECT;
    if (kind != COMPARISON && kind != CLAMP)
        return past == FRESH;
    Value x = ir_operand(inst, 0), y = ir_operand(inst, 1);
    return past == FRESH && is_rarely_crossed(a, inst, x, y) && is_rarely_crossed(a, inst, y, x);
}
