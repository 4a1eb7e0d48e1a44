/* Integer division must not trap in OpenCL C, yet x86 traps on x / 0 and MIN / -1.
 * Takes:  scalar or vector IR, before any optimization that assumes a valid divisor.
 * Leaves: the same blocks, with every division safe to run in an inactive lane. */
#include "compiler/lower/item.h"

static Value guard_division(const struct ir *ir, Value inst, void *context)
{
    (void)context;
    LLVMOpcode opcode = ir_opcode(inst);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if (!is_signed && opcode != LLVMUDiv && opcode != LLVMURem)
        return NULL;
    Type type = LLVMTypeOf(inst);
    Value x = ir_operand(inst, 0), y = ir_operand(inst, 1);
    if (!LLVMIsAConstant(y) || LLVMIsUndef(y))
        y = LLVMBuildFreeze(ir->b, y, "");

    /* Where the divisor is -1, only the least dividend must change; the divisor stays as uniform as it was. */
    Value by_minus_one = ir_equals(ir, y, -1);
    if (is_signed && !(LLVMIsAConstant(by_minus_one) && LLVMIsNull(by_minus_one))) {
        x = LLVMBuildFreeze(ir->b, x, "");
        Value least = ir_shl(ir, ir_const(type, 1), ir_const(type, ir_bits(ir_scalar_type(type)) - 1));
        Value floor = ir_add(ir, least, ir_zext(ir, by_minus_one, type));
        LLVMSetOperand(inst, 0, ir_intrinsic(ir, "llvm.smax", TYPES(type), VALUES(x, floor)));
    }
    LLVMSetOperand(inst, 1, ir_select(ir, ir_equals(ir, y, 0), ir_const(type, 1), y));
    return NULL;
}

void guard_divisions_in(const struct ir *ir, Value function)
{
    ir_rewrite(ir, function, guard_division, NULL);
}

void guard_divisions(struct lowering *lowering)
{
    guard_divisions_in(lowering->ir, lowering->item);
}
