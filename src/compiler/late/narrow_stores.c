/* LLVM 22 merges a truncation into a masked store. If it then finds that the mask has one lane, it stores that lane
 * at its old width, over what lies beside it (llvm/llvm-project#179489). So it must not see such masks.
 * Takes:  optimized vector code.
 * Leaves: masked stores of narrow integers with opaque masks. */
#include "compiler/late/late.h"

#include <sys/param.h>

enum { STORED, MASK = 2 }; /* the operands */

static Value hidden(const struct ir *ir, Value mask)
{
    Type type = LLVMTypeOf(mask);
    unsigned lanes = LLVMGetVectorSize(type);
    bool fits_a_register = lanes <= MAX_LANES && powerof2(lanes);
    if (!fits_a_register && !LLVMIsAConstant(mask)) /* a window's, which is not worth a branch */
        return mask;
    Value ones = ir_hide(ir, ir_i64(ir, -1));
    if (!fits_a_register)
        return ir_select(ir, ir_equals(ir, ones, -1), mask, LLVMConstNull(type));
    ones = ir_zext(ir, ones, LLVMIntTypeInContext(ir->context, lanes));
    return ir_and(ir, mask, LLVMBuildBitCast(ir->b, ones, type, ""));
}

void hide_masks_of_narrow_stores(const struct ir *ir, Value function)
{
    FOR_ALL_INSTS(inst, function) {
        if (!ir_calls(inst, "llvm.masked.store."))
            continue;
        Type element = LLVMGetElementType(LLVMTypeOf(ir_operand(inst, STORED)));
        if (!ir_is_kind(element, LLVMIntegerTypeKind) || ir_bits(element) >= 64)
            continue;
        ir_before(ir, inst);
        LLVMSetOperand(inst, MASK, hidden(ir, ir_operand(inst, MASK)));
    }
}
