/* Lanes that update the same counter fold their operands first, and then make one atomic operation for all. */
#include "compiler/emit/widen.h"

#include <stdio.h>

static Value across_lanes(const struct widener *w, const char *operation, Type result, Value inst, unsigned copy)
{
    char name[64];
    snprintf(name, sizeof name, LANES_PREFIX "%s_%s%u.v%u", operation, fold_of(inst), ir_bits(LLVMTypeOf(inst)),
             w->tile.lanes);
    Value operands = vector_of(w, ir_operand(inst, 1), copy);
    Value mask = w->mask[copy] ? w->mask[copy] : ir_const(wide_type(w, w->ir->i1), true);
    Value function = ir_declare(w->ir, name, result, TYPES(LLVMTypeOf(operands), LLVMTypeOf(mask)));
    return ir_call(w->ir, function, VALUES(operands, mask));
}

Value fold_atomic(const struct widener *w, Value inst, unsigned copy)
{
    const struct ir *ir = w->ir;
    Type type = LLVMTypeOf(inst);
    Value operands[] = { base_of(w, ir_address(inst), row_of(w, copy)),
                         across_lanes(w, "uniform_reduce", type, inst, copy) };
    struct ir_if active = ir_if(ir, w->mask[copy] ? any_lane(w, &w->mask[copy], 1) : ir_const(ir->i1, true), EVEN);
    ir_else(ir, &active, ir_copy(ir, inst, operands));
    Value old = ir_end_if(ir, &active, ir_const(type, 0));
    if (!LLVMGetFirstUse(inst))
        return NULL;
    Value before = across_lanes(w, "exclusive", wide_type(w, type), inst, copy);
    return (LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpAdd ? ir_add : ir_sub)(ir, broadcast(w, old), before);
}
