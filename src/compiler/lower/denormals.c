/* With -cl-denorms-are-zero, a kernel's threads take denormals for zero in arithmetic, and only there. LLVM must not
 * disagree with them in the variants where it knows more. Told of the mode, it folds plain instructions rightly. But it
 * still drops a product with 1, turns a choice into a minimum, and folds intrinsics as if denormals counted.
 * Takes:  functions whose meaning is fixed, before any constant reaches them.
 * Leaves: a fence, which costs no instruction, on each operand by which that could happen. */
#include "compiler/lower/lower.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MARK "charcl.flushes_denormals"

enum { LOOK_BACK = 4 };

static bool is_real(Value value)
{
    Type type = ir_scalar_type(LLVMTypeOf(value));
    return ir_is_kind(type, LLVMFloatTypeKind) || ir_is_kind(type, LLVMDoubleTypeKind);
}

static bool is_binary(Value value)
{
    LLVMOpcode opcode = ir_opcode(value);
    return opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv;
}

static bool is_intrinsic(Value value)
{
    return ir_calls(value, "llvm.fma") || ir_calls(value, "llvm.sqrt.") || ir_calls(value, "llvm.floor.") ||
           ir_calls(value, "llvm.ceil.") || ir_calls(value, "llvm.fmuladd.");
}

/* NaN for what is no literal. */
static double magnitude_of(Value value)
{
    LLVMBool is_inexact;
    return LLVMIsAConstantFP(value) ? fabs(LLVMConstRealGetDouble(value, &is_inexact)) : NAN;
}

static bool may_be_denormal(Value value)
{
    return !is_binary(value) && !ir_calls(value, "llvm.fma.") && ir_opcode(value) != LLVMSIToFP &&
           ir_opcode(value) != LLVMUIToFP && magnitude_of(value) != 0 && !(magnitude_of(value) >= FLT_MIN);
}

static bool may_be_known(Value value, unsigned depth)
{
    if (ir_opcode(value) == LLVMLoad) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address(value)));
        return space != SPACE_GLOBAL && space != SPACE_LOCAL;
    }
    unsigned count = is_binary(value) ? 2 : is_intrinsic(value) ? LLVMGetNumArgOperands(value) : 0;
    FOR(i, depth ? count : 0)
        if (!may_be_known(ir_operand(value, i), depth - 1))
            return false;
    return true;
}

static bool may_be_neutral(Value value)
{
    double magnitude = magnitude_of(value);
    return isnan(magnitude) ? may_be_known(value, LOOK_BACK) : magnitude == 0 || magnitude == 1;
}

static void fence_operand(const struct ir *ir, Value inst, unsigned index)
{
    Value x = ir_operand(inst, index);
    LLVMSetOperand(inst, index, ir_intrinsic(ir, "llvm.arithmetic.fence", TYPES(LLVMTypeOf(x)), VALUES(x)));
}

static bool is_chosen(Value value)
{
    if (!LLVMIsConstant(value))
        FOR_USES(use, value)
            if (ir_opcode(LLVMGetUser(use)) == LLVMSelect || ir_opcode(LLVMGetUser(use)) == LLVMPHI)
                return true;
    return false;
}

static Value fence(const struct ir *ir, Value inst, void *context)
{
    (void)context;
    /* Options that allow reassociation allow the last bits to differ. */
    if (!LLVMCanValueUseFastMathFlags(inst) || LLVMGetFastMathFlags(inst) & LLVMFastMathAllowReassoc ||
        !ir_operand_count(inst) || !is_real(ir_operand(inst, 0)))
        return NULL;
    FOR(i, is_binary(inst) ? 2 : 0)
        if (may_be_neutral(ir_operand(inst, i)) && may_be_denormal(ir_operand(inst, !i)))
            fence_operand(ir, inst, i);
    FOR(i, ir_opcode(inst) == LLVMFCmp ? 2 : 0)
        if (is_chosen(ir_operand(inst, i)) && may_be_denormal(ir_operand(inst, i)))
            fence_operand(ir, inst, i);
    if (is_intrinsic(inst) && may_be_known(inst, LOOK_BACK))
        fence_operand(ir, inst, 0);
    return NULL;
}

void flush_denormals(const struct ir *ir)
{
    LLVMGetOrInsertNamedMetadata(ir->module, MARK, strlen(MARK));
    FOR_FUNCTIONS(function, ir->module) {
        if (LLVMIsDeclaration(function))
            continue;
        declare_denormal_mode(ir, function);
        ir_rewrite(ir, function, fence, NULL);
    }
}

void declare_denormal_mode(const struct ir *ir, Value function)
{
    if (LLVMGetNamedMetadata(ir->module, MARK, strlen(MARK)))
        ir_set_text_attribute(function, "denormal-fp-math", "preserve-sign,preserve-sign");
}
