/* Widens everything but phis, branches, loads and stores. */
#include "compiler/emit/widen.h"

#include <stdio.h>
#include <stdlib.h>

static Value declare_like(const struct widener *w, Value scalar, const char *name, Type result, Value *args,
                          unsigned count)
{
    Type types[count + 1];
    FOR(i, count)
        types[i] = LLVMTypeOf(args[i]);
    Value function = ir_declare(w->ir, name, result, types, count);
    LLVMAttributeRef attributes[LLVMGetAttributeCountAtIndex(scalar, LLVMAttributeFunctionIndex) + 1];
    LLVMGetAttributesAtIndex(scalar, LLVMAttributeFunctionIndex, attributes);
    FOR(i, COUNT(attributes) - 1)
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attributes[i]);
    return function;
}

static Value widen_call(const struct widener *w, Value call, unsigned copy)
{
    Value callee = ir_callee(call);
    unsigned count = LLVMGetNumArgOperands(call);
    Value args[count + 1];
    FOR(i, count)
        args[i] = ir_attribute(callee, i + 1, "immarg") ? ir_operand(call, i) : vector_of(w, ir_operand(call, i), copy);
    if (ir_calls(call, LANES_PREFIX))
        args[count++] = w->mask[copy] ? w->mask[copy] : ir_const(wide_type(w, w->ir->i1), true);

    char name[LONGEST_NAME];
    if (ir_calls(call, "llvm."))
        vector_intrinsic_name(ir_name(callee), w->tile.lanes, name);
    else
        snprintf(name, sizeof name, "%s.v%u", ir_name(callee), w->tile.lanes);
    Type result = ir_calls(call, LANES_PREFIX "uniform_") ? LLVMTypeOf(call) : wide_type(w, LLVMTypeOf(call));
    return ir_call(w->ir, declare_like(w, callee, name, result, args, count), args, count);
}

static Value widen_address(const struct widener *w, Value gep, unsigned copy)
{
    unsigned count = ir_operand_count(gep);
    Value x[count];
    FOR(i, count) { /* scalars stay, so that the back end sees a gather's base */
        Value operand = ir_operand(gep, i);
        x[i] = is_scalar(shape_of(w->analysis, operand)) ? base_of(w, operand, row_of(w, copy))
                                                         : vector_of(w, operand, copy);
    }
    Value address = LLVMBuildGEP2(w->ir->b, LLVMGetGEPSourceElementType(gep), x[0], x + 1, count - 1, "");
    return ir_is_vector(LLVMTypeOf(address)) ? address : broadcast(w, address);
}

static Value widen_part(const struct widener *w, Value inst, unsigned copy)
{
    LLVMOpcode opcode = ir_opcode(inst);
    Value whole = vector_of(w, ir_operand(inst, 0), copy);
    unsigned index = opcode == LLVMExtractValue || opcode == LLVMInsertValue
                         ? LLVMGetIndices(inst)[0]
                         : LLVMConstIntGetZExtValue(ir_operand(inst, ir_operand_count(inst) - 1));
    if (opcode == LLVMExtractValue || opcode == LLVMExtractElement)
        return ir_part(w->ir, whole, index);
    return ir_with_part(w->ir, whole, index, vector_of(w, ir_operand(inst, 1), copy));
}

static Value vector_operation(const struct widener *w, Value inst, unsigned copy)
{
    const struct ir *ir = w->ir;
    LLVMOpcode opcode = ir_opcode(inst);
#define X(i) vector_of(w, ir_operand(inst, i), copy)
    switch (opcode) {
    case LLVMCall:           return widen_call(w, inst, copy);
    case LLVMGetElementPtr:  return widen_address(w, inst, copy);
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMExtractElement:
    case LLVMInsertElement:  return widen_part(w, inst, copy);
    case LLVMICmp:           return ir_compare(ir, LLVMGetICmpPredicate(inst), X(0), X(1));
    case LLVMFCmp:           return LLVMBuildFCmp(ir->b, LLVMGetFCmpPredicate(inst), X(0), X(1), "");
    case LLVMFNeg:           return LLVMBuildFNeg(ir->b, X(0), "");
    case LLVMFreeze:         return LLVMBuildFreeze(ir->b, X(0), "");
    case LLVMSelect:         return blend(w, X(0), X(1), X(2));
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:           return widen_division(w, inst, copy);
    case LLVMLShr:           {
        Value high = widen_high_product(w, inst, copy);
        return high ? high : ir_lshr(ir, X(0), X(1));
    }
    case LLVMZExt:   opcode = LLVMGetNNeg(inst) ? LLVMSExt : opcode; break;
    case LLVMUIToFP: opcode = LLVMGetNNeg(inst) ? LLVMSIToFP : opcode; break;
    default:         break;
    }
    if (ir_operand_count(inst) == 1)
        return LLVMBuildCast(ir->b, opcode, X(0), wide_type(w, LLVMTypeOf(inst)), "");
    return LLVMBuildBinOp(ir->b, opcode, X(0), X(1), "");
#undef X
}

static Value widen_copy(struct widener *w, Value inst, unsigned copy)
{
    if (w->has_own_types)
        return repeat_as_it_is(w, inst, copy);
    if (is_foldable_atomic(w->analysis, inst))
        return fold_atomic(w, inst, copy);
    if (!has_vector_form(inst))
        return widen_by_lanes(w, inst, copy);
    Value vector = vector_operation(w, inst, copy);
    if (LLVMIsAInstruction(vector) && LLVMCanValueUseFastMathFlags(vector) && LLVMCanValueUseFastMathFlags(inst) &&
        ir_opcode(vector) == ir_opcode(inst))
        LLVMSetFastMathFlags(vector, LLVMGetFastMathFlags(inst));
    bool is_one_for_all = ir_calls(inst, LANES_PREFIX "uniform_") && LLVMTypeOf(inst) != w->ir->none;
    return is_one_for_all ? broadcast(w, vector) : vector;
}

/* An exact value's base, computed in a wider type. Lane 0 may be idle, and overflow where active lanes do not. */
static Value extended_base(const struct widener *w, Value value, unsigned row, Type type)
{
    if (!shape_of(w->analysis, value).stride || LLVMIsAArgument(value))
        return ir_sext(w->ir, base_of(w, value, row), type);
    Value x = extended_base(w, ir_operand(value, 0), row, type), y = extended_base(w, ir_operand(value, 1), row, type);
    return LLVMBuildBinOp(w->ir->b, ir_opcode(value) == LLVMOr ? LLVMAdd : ir_opcode(value), x, y, "");
}

/* The constant in `a[i + 1]` becomes a displacement. */
static Value small_index_base(const struct widener *w, Value value, unsigned row, Type type)
{
    int64_t constant;
    if (ir_opcode(value) == LLVMAdd && ir_constant(ir_operand(value, 1), &constant) &&
        llabs(constant) < SMALL_OBJECT / 2)
        return ir_advance(w->ir, ir_sext(w->ir, base_of(w, ir_operand(value, 0), row), type), constant);
    return ir_sext(w->ir, base_of(w, value, row), type);
}

static Value scalar_operation(const struct widener *w, Value inst, unsigned row)
{
    struct shape shape = shape_of(w->analysis, inst);
    LLVMOpcode opcode = ir_opcode(inst);
    if (!shape.guessed && is_small_index(w->item, inst))
        return small_index_base(w, ir_operand(inst, 0), row, LLVMTypeOf(inst));
    if ((opcode == LLVMSExt || opcode == LLVMZExt) && shape.stride && !shape.guessed)
        return extended_base(w, ir_operand(inst, 0), row, LLVMTypeOf(inst));
    if (ir_calls(inst, LANES_PREFIX))
        return widen_call(w, inst, 0);

    Value operands[ir_operand_count(inst) + 1];
    bool stands_for_lanes = shape.kind != AFFINE || shape.guessed || (shape.per_row && w->mask[0]);
    FOR(i, ir_operand_count(inst)) {
        operands[i] = base_of(w, ir_operand(inst, i), row);
        stands_for_lanes |= shape_of(w->analysis, ir_operand(inst, i)).stride != 0;
    }
    if (opcode == LLVMOr && shape.stride && !shape.guessed)
        return ir_add(w->ir, base_of(w, ir_operand(inst, 0), row), base_of(w, ir_operand(inst, 1), row));
    Value base = ir_copy(w->ir, inst, operands);
    if (stands_for_lanes)
        ir_drop_poison_flags(base); /* what holds for active lanes may not hold for this one */
    return base;
}

static Value row_is_affine(const struct widener *w, Value inst, unsigned row)
{
    if (ir_calls(inst, LANES_PREFIX)) /* uniform whatever its operands are */
        return NULL;
    Value valid = shape_of(w->analysis, inst).guessed ? check_guess(w, inst, row) : NULL;
    if (valid)
        valid = LLVMBuildFreeze(w->ir->b, valid, "");
    FOR(i, ir_operand_count(inst))
        valid = ir_both(w->ir, valid_of(w, ir_operand(inst, i), row), valid);
    return valid;
}

static void widen_affine(struct widener *w, Value inst, struct wide *wide)
{
    const struct ir *ir = w->ir;
    struct shape shape = shape_of(w->analysis, inst);
    unsigned rows = rows_of(w, inst);
    FOR(i, ir_operand_count(inst)) /* a bet on a comparison includes that all rows agree */
        if (shape.guessed && rows_of(w, ir_operand(inst, i)) > rows)
            rows = w->tile.rows;

    Value bet = NULL;
    FOR(row, rows) {
        wide->base[row] = scalar_operation(w, inst, row);
        Value valid = row_is_affine(w, inst, row);
        if (shape.kind == PROBABLE)
            wide->valid[row] = valid;
        else
            bet = ir_both(ir, bet, valid);
        if (row && !shape.per_row)
            bet =
                ir_both(ir, bet, LLVMBuildFreeze(ir->b, ir_compare(ir, LLVMIntEQ, wide->base[row], wide->base[0]), ""));
    }
    if (bet)
        bet_on(w, bet);
}

void widen_operation(struct widener *w, Value inst)
{
    if (ir_opcode(inst) == LLVMFence) {
        ir_copy(w->ir, inst, NULL);
        return;
    }
    struct wide *wide = define_wide(w, inst);
    enum shape_kind kind = LLVMTypeOf(inst) == w->ir->none ? UNSEEN : shape_of(w->analysis, inst).kind;
    if (kind == AFFINE || kind == PROBABLE)
        widen_affine(w, inst, wide);
    if (kind == AFFINE)
        return;
    if (routine_of(w->item, inst) && !w->has_own_types) {
        call_routine(w, inst, wide);
        return;
    }
    if (is_paired(w, inst)) {
        widen_in_pairs(w, inst, wide->vector);
        return;
    }
    FOR(copy, kind == UNSEEN ? w->copies : rows_of(w, inst) * w->tile.vectors)
        wide->vector[copy] = widen_copy(w, inst, copy);
}
