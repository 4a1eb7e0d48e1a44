/* Runs an instruction once for each work-item, where it has no vector form. */
#include "compiler/emit/widen.h"

static Value run_lane(struct widener *w, Value inst, unsigned copy, Value lane, Value results)
{
    Value operands[ir_operand_count(inst)];
    FOR(i, ir_operand_count(inst))
        operands[i] = lane_of(w, ir_operand(inst, i), copy, lane);
    Value result = ir_copy(w->ir, inst, operands);
    return results ? with_lane(w, results, lane, result) : NULL;
}

Value run_by_lanes(struct widener *w, Value inst, unsigned copy, Value mask, bool unrolled)
{
    const struct ir *ir = w->ir;
    Value results = LLVMGetFirstUse(inst) ? LLVMGetPoison(wide_type(w, LLVMTypeOf(inst))) : NULL;
    if (unrolled && !mask) {
        FOR(lane, w->tile.lanes)
            results = run_lane(w, inst, copy, ir_i32(ir, lane), results);
        return results;
    }

    Type word = w->tile.lanes > 32 ? ir->i64 : ir->i32;
    Value left = ir_variable(ir, word), gathered = results ? ir_variable(ir, LLVMTypeOf(results)) : NULL;
    ir_set(ir, left,
           mask ? ir_zext(ir, ir_mask_bits(ir, mask), word) : ir_const(word, UINT64_MAX >> (64 - w->tile.lanes)));
    if (results)
        ir_set(ir, gathered, results);
    Block done = ir_new_block(ir, "lanes.done"), body = ir_new_block(ir, "lanes");
    ir_branch(ir, ir_equals(ir, ir_get(ir, left), 0), done, body, EVEN);

    ir_at_end(ir, body);
    Value bits = ir_get(ir, left),
          lane = ir_intrinsic(ir, "llvm.cttz", TYPES(word), VALUES(bits, ir_const(ir->i1, true)));
    Value updated = run_lane(w, inst, copy, lane, results ? ir_get(ir, gathered) : NULL);
    if (results)
        ir_set(ir, gathered, updated);
    bits = ir_and(ir, bits, ir_advance(ir, bits, -1));
    ir_set(ir, left, bits);
    ir_branch(ir, ir_equals(ir, bits, 0), done, body, EVEN);
    ir_at_end(ir, done);
    return results ? ir_get(ir, gathered) : NULL;
}

/* An atomic operation is short enough to unroll, for the usual case that all lanes are active. */
Value widen_by_lanes(struct widener *w, Value inst, unsigned copy)
{
    Value mask = w->mask[copy];
    bool is_short = ir_address(inst) && w->analysis->scope == WHOLE_TILE;
    if (!is_short || !mask)
        return run_by_lanes(w, inst, copy, mask, is_short);
    struct ir_if all = ir_if(w->ir, all_lanes(w, mask), LIKELY);
    ir_else(w->ir, &all, run_by_lanes(w, inst, copy, NULL, true));
    return ir_end_if(w->ir, &all, run_by_lanes(w, inst, copy, mask, false));
}

Value repeat_as_it_is(const struct widener *w, Value inst, unsigned copy)
{
    const struct ir *ir = w->ir;
    Value operands[ir_operand_count(inst) + 1];
    FOR(i, ir_operand_count(inst))
        operands[i] = vector_of(w, ir_operand(inst, i), copy);
    if (!w->mask[copy] || (!ir_address(inst) && !ir_has_effect(inst)))
        return ir_copy(ir, inst, operands);
    bool has_result = LLVMTypeOf(inst) != ir->none;
    struct ir_if active = ir_if(ir, w->mask[copy], EVEN);
    Value result = ir_copy(ir, inst, operands);
    ir_else(ir, &active, has_result ? result : NULL);
    return ir_end_if(ir, &active, has_result ? LLVMGetPoison(LLVMTypeOf(inst)) : NULL);
}
