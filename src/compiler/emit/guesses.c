/* Checks a stride that analysis/guess.c guessed: a test of the first and the last column, in scalar code. */
#include "compiler/emit/widen.h"

#include <stdlib.h>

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
    return ir_compare(w->ir, is_signed_operation(inst) ? LLVMIntSLE : LLVMIntULE, x.stride > 0 ? x.first : x.last,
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
    enum piecewise kind = piecewise_kind(inst);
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
