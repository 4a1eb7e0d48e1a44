/* The forms that a scalar value takes in vector code: a base for each row, vectors, single lanes. */
#include "compiler/emit/widen.h"

Type wide_type(const struct widener *w, Type type)
{
    if (w->has_own_types)
        return type;
    if (ir_is_scalar(type))
        return LLVMVectorType(type, w->tile.lanes);
    unsigned count = ir_part_count(type);
    if (!ir_is_kind(type, LLVMStructTypeKind))
        return LLVMArrayType2(wide_type(w, LLVMGetElementType(type)), count);
    Type *parts = NEW(w->ir->arena, Type, count);
    FOR(i, count)
        parts[i] = wide_type(w, ir_part_type(type, i));
    return LLVMStructTypeInContext(w->ir->context, parts, count, false);
}

struct wide *define_wide(struct widener *w, Value value)
{
    struct wide *wide = NEW(w->ir->arena, struct wide, 1);
    map_put(w->ir->arena, &w->values, value, wide);
    return wide;
}

unsigned rows_of(const struct widener *w, Value value)
{
    return shape_of(w->analysis, value).per_row ? w->tile.rows : 1;
}

Value base_of(const struct widener *w, Value value, unsigned row)
{
    const struct wide *wide = map_get(&w->values, value);
    return wide ? wide->base[row % rows_of(w, value)] : value;
}

Value valid_of(const struct widener *w, Value value, unsigned row)
{
    const struct wide *wide = map_get(&w->values, value);
    return wide ? wide->valid[row % rows_of(w, value)] : NULL;
}

static int64_t times(int64_t stride, unsigned count)
{
    return (int64_t)((uint64_t)stride * count);
}

Value first_of(const struct widener *w, Value value, unsigned copy)
{
    unsigned column = copy % w->tile.vectors * w->tile.lanes;
    return ir_advance(w->ir, base_of(w, value, row_of(w, copy)), times(shape_of(w->analysis, value).stride, column));
}

Value broadcast(const struct widener *w, Value scalar)
{
    Type type = LLVMTypeOf(scalar);
    if (w->has_own_types)
        return scalar;
    /* LLVM would carve a splat up by any constant mask that it meets, and then set its bits one by one. */
    if (type == w->ir->i1 && w->item->target->has_mask_registers) {
        Value bits = ir_sext(w->ir, scalar, LLVMIntTypeInContext(w->ir->context, w->tile.lanes));
        return LLVMBuildBitCast(w->ir->b, bits, wide_type(w, type), "");
    }
    if (ir_is_scalar(type))
        return ir_splat(w->ir, scalar, w->tile.lanes);
    Value whole = LLVMGetPoison(wide_type(w, type));
    FOR(i, ir_part_count(type))
        whole = ir_with_part(w->ir, whole, i, broadcast(w, ir_part(w->ir, scalar, i)));
    return whole;
}

Value vector_of(const struct widener *w, Value value, unsigned copy)
{
    const struct ir *ir = w->ir;
    struct shape shape = shape_of(w->analysis, value);
    if (shape.kind != AFFINE)
        return ((struct wide *)map_get(&w->values, value))->vector[copy % (rows_of(w, value) * w->tile.vectors)];
    Value base = base_of(w, value, row_of(w, copy));
    if (!shape.stride)
        return broadcast(w, base);
    if (w->has_own_types)
        return first_of(w, value, copy);
    int64_t first = times(shape.stride, copy % w->tile.vectors * w->tile.lanes);
    if (ir_is_kind(LLVMTypeOf(base), LLVMPointerTypeKind))
        return ir_offset(ir, base, ir_ramp(ir->i64, w->tile.lanes, first, shape.stride));
    return ir_add(ir, broadcast(w, base), ir_ramp(LLVMTypeOf(base), w->tile.lanes, first, shape.stride));
}

static Value extract_lane(const struct widener *w, Value vector, Value lane, Type type)
{
    if (ir_is_scalar(type))
        return LLVMBuildExtractElement(w->ir->b, vector, lane, "");
    Value whole = LLVMGetPoison(type);
    FOR(i, ir_part_count(type))
        whole = ir_with_part(w->ir, whole, i, extract_lane(w, ir_part(w->ir, vector, i), lane, ir_part_type(type, i)));
    return whole;
}

static Value lane_within(const struct widener *w, Value value, unsigned copy, Value lane, unsigned steps)
{
    const struct ir *ir = w->ir;
    struct shape shape = shape_of(w->analysis, value);
    Type type = LLVMTypeOf(value);
    if (is_scalar(shape))
        return base_of(w, value, row_of(w, copy));
    if (shape.kind == AFFINE) {
        bool is_pointer = ir_is_kind(type, LLVMPointerTypeKind);
        Type number = is_pointer ? ir->i64 : type;
        Value step = ir_mul(ir, ir_zext(ir, lane, number), ir_const(number, shape.stride));
        return (is_pointer ? ir_offset : ir_add)(ir, first_of(w, value, copy), step);
    }
    if (!steps || !is_address_step(value)) /* those are cheaper to repeat on one lane of the index */
        return extract_lane(w, vector_of(w, value, copy), lane, type);
    Value operands[ir_operand_count(value)];
    FOR(i, ir_operand_count(value))
        operands[i] = lane_within(w, ir_operand(value, i), copy, lane, steps - 1);
    return ir_copy(ir, value, operands);
}

Value lane_of(const struct widener *w, Value value, unsigned copy, Value lane)
{
    enum { MOST_STEPS = 6 }; /* or a pointer that keeps moving would be followed from its start at each use */
    return lane_within(w, value, copy, lane, MOST_STEPS);
}

Value with_lane(const struct widener *w, Value vector, Value lane, Value scalar)
{
    const struct ir *ir = w->ir;
    if (ir_is_scalar(LLVMTypeOf(scalar)))
        return LLVMBuildInsertElement(ir->b, vector, scalar, lane, "");
    FOR(i, ir_part_count(LLVMTypeOf(scalar)))
        vector = ir_with_part(ir, vector, i, with_lane(w, ir_part(ir, vector, i), lane, ir_part(ir, scalar, i)));
    return vector;
}

Value blend(const struct widener *w, Value mask, Value yes, Value no)
{
    const struct ir *ir = w->ir;
    if (!mask)
        return yes;
    if (ir_is_vector(LLVMTypeOf(yes)) || w->has_own_types)
        return ir_select(ir, mask, yes, no);
    FOR(i, ir_part_count(LLVMTypeOf(yes)))
        no = ir_with_part(ir, no, i, blend(w, mask, ir_part(ir, yes, i), ir_part(ir, no, i)));
    return no;
}

Value any_lane(const struct widener *w, const Value *masks, unsigned count)
{
    Value any = masks[0];
    for (unsigned i = 1; i < count; i++)
        any = ir_or(w->ir, any, masks[i]);
    return ir_not(w->ir, ir_equals(w->ir, ir_mask_bits(w->ir, any), 0));
}

Value all_lanes(const struct widener *w, Value mask)
{
    return ir_equals(w->ir, ir_mask_bits(w->ir, mask), -1);
}
