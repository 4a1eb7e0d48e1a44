/* Where rows are so short that a vector of floats fills half a register, two of a tile's vectors share one for their
 * arithmetic. Each result is split again; LLVM drops a split that only leads to a join. */
#include "compiler/emit/widen.h"

bool is_paired(const struct widener *w, Value inst)
{
    return rows_of(w, inst) * w->tile.vectors > 1 && shares_registers(w->analysis, inst);
}

void split_pair(const struct widener *w, Value pair, Value *halves)
{
    FOR(i, 2)
        halves[i] = ir_slice(w->ir, pair, i * w->tile.lanes, w->tile.lanes);
}

/* The second is a load under a mask, if LLVM cannot see the mask. Otherwise it takes three shuffles. */
static Value pair_of_scalars(const struct widener *w, Value low, Value high)
{
    const struct ir *ir = w->ir;
    unsigned lanes = 2 * w->tile.lanes;
    Value bits = ir_zext(ir, ir_hide(ir, ir_i32(ir, -(1 << w->tile.lanes))), LLVMIntTypeInContext(ir->context, lanes));
    Value is_high = LLVMBuildBitCast(ir->b, bits, LLVMVectorType(ir->i1, lanes), "");
    return ir_select(ir, is_high, ir_splat(ir, high, lanes), ir_splat(ir, low, lanes));
}

Value pair_of(const struct widener *w, Value value, unsigned copy)
{
    Value low = base_of(w, value, row_of(w, copy)), high = base_of(w, value, row_of(w, copy + 1));
    if (is_scalar(shape_of(w->analysis, value)) && low != high && w->item->target->has_mask_registers)
        return pair_of_scalars(w, low, high);
    return ir_concat(w->ir, (Value[]){ vector_of(w, value, copy), vector_of(w, value, copy + 1) }, 2);
}

void widen_in_pairs(const struct widener *w, Value inst, Value *results)
{
    const struct ir *ir = w->ir;
    for (unsigned copy = 0; copy < rows_of(w, inst) * w->tile.vectors; copy += 2) {
        Value x = pair_of(w, ir_operand(inst, 0), copy), y = pair_of(w, ir_operand(inst, 1), copy);
        Value pair = ir_opcode(inst) == LLVMCall ? ir_intrinsic(ir, "llvm.fma", TYPES(LLVMTypeOf(x)),
                                                                VALUES(x, y, pair_of(w, ir_operand(inst, 2), copy)))
                                                 : LLVMBuildBinOp(ir->b, ir_opcode(inst), x, y, "");
        if (LLVMIsAInstruction(pair))
            LLVMSetFastMathFlags(pair, LLVMGetFastMathFlags(inst));
        split_pair(w, pair, results + copy);
    }
}
