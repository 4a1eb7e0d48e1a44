/* Gives each operation one result for every input. LLVM's IR has poison and undefined behaviour where OpenCL C has only
 * an unspecified value, and leaves it open whether a product and a sum are fused. After this pass, folding a known
 * argument or choosing another width can neither change a result nor remove a branch.
 * Takes:  functions that no pass has yet simplified by their arguments.
 * Leaves: arithmetic that wraps; total divisions, shifts, conversions and subscripts; no undefined value. Addresses
 *         keep `inbounds`, since leaving an object is undefined in OpenCL C too. */
#include "compiler/lower/lower.h"
#include "compiler/support/llvm_gaps.h"

#include <math.h>
#include <string.h>

static unsigned element_bits(Type type)
{
    return ir_bits(ir_scalar_type(type));
}

static Value least_of(const struct ir *ir, Type type)
{
    return ir_shl(ir, ir_const(type, 1), ir_const(type, element_bits(type) - 1));
}

/* x / 0 is x, x % 0 is 0, and the least number is its own negative. */
static Value total_division(const struct ir *ir, Value inst)
{
    Type type = LLVMTypeOf(inst);
    LLVMOpcode opcode = ir_opcode(inst);
    Value x = ir_operand(inst, 0), y = ir_operand(inst, 1), one = ir_const(type, 1);
    Value by_minus_one = opcode == LLVMSDiv || opcode == LLVMSRem ? ir_equals(ir, y, -1) : NULL;
    if (!by_minus_one || LLVMIsNull(by_minus_one))
        return LLVMBuildBinOp(ir->b, opcode, x, ir_select(ir, ir_equals(ir, y, 0), one, y), "");
    Value divisor = ir_select(ir, ir_compare(ir, LLVMIntULE, ir_add(ir, y, one), one), one, y);
    Value result = LLVMBuildBinOp(ir->b, opcode, x, divisor, "");
    return opcode == LLVMSRem ? result : ir_select(ir, by_minus_one, LLVMBuildNeg(ir->b, result, ""), result);
}

static Value real_like(const struct ir *ir, Value value, double number)
{
    Type type = LLVMTypeOf(value);
    Value real = LLVMConstReal(ir_scalar_type(type), number);
    return ir_is_vector(type) ? ir_splat(ir, real, LLVMGetVectorSize(type)) : real;
}

static Value bounded(const struct ir *ir, Value x, LLVMRealPredicate within, double bound)
{
    Value limit = real_like(ir, x, bound);
    return ir_select(ir, LLVMBuildFCmp(ir->b, within, x, limit, ""), x, limit);
}

/* Saturates, as GPUs do. NaN gives the least number, which costs less than zero would. */
static Value total_conversion(const struct ir *ir, Value inst)
{
    Type type = LLVMTypeOf(inst), single = LLVMFloatTypeInContext(ir->context);
    Value x = ir_operand(inst, 0);
    if (element_bits(LLVMTypeOf(x)) < 32)
        x = LLVMBuildFPExt(ir->b, x, ir_is_vector(type) ? LLVMVectorType(single, ir_part_count(type)) : single, "");
    bool is_signed = ir_opcode(inst) == LLVMFPToSI;
    unsigned bits = element_bits(type) - is_signed, digits = element_bits(LLVMTypeOf(x)) == 32 ? 24 : 53;
    double end = ldexp(1, (int)bits);
    x = bounded(ir, x, LLVMRealOGT, is_signed ? -end : 0);
    if (bits <= digits)
        return LLVMBuildCast(ir->b, ir_opcode(inst), bounded(ir, x, LLVMRealOLT, end - 1), type, "");
    Value greatest = is_signed ? ir_not(ir, least_of(ir, type)) : ir_const(type, -1);
    return ir_select(ir, LLVMBuildFCmp(ir->b, LLVMRealOLT, x, real_like(ir, x, end), ""),
                     LLVMBuildCast(ir->b, ir_opcode(inst), x, type, ""), greatest);
}

static void wrap_operand(const struct ir *ir, Value inst, unsigned index, unsigned count)
{
    Value operand = ir_operand(inst, index);
    Type type = LLVMTypeOf(operand);
    if (element_bits(type) >= 8)
        LLVMSetOperand(inst, index,
                       count & (count - 1) ? ir_urem(ir, operand, ir_const(type, count))
                                           : ir_and(ir, operand, ir_const(type, count - 1)));
}

void wrap_subscript(const struct ir *ir, Value inst)
{
    wrap_operand(ir, inst, ir_operand_count(inst) - 1, ir_part_count(LLVMTypeOf(ir_operand(inst, 0))));
}

static bool has_flag(Value inst, LLVMFastMathFlags flag)
{
    return LLVMIsAInstruction(inst) && LLVMCanValueUseFastMathFlags(inst) && LLVMGetFastMathFlags(inst) & flag;
}

static bool fuses(const struct processor *target, Type type)
{
    return target->has_fma && element_bits(type) >= 32;
}

static Value multiply_add(const struct ir *ir, const struct processor *target, Value x, Value y, Value z)
{
    if (fuses(target, LLVMTypeOf(x)))
        return ir_intrinsic(ir, "llvm.fma", TYPES(LLVMTypeOf(x)), VALUES(x, y, z));
    return LLVMBuildFAdd(ir->b, LLVMBuildFMul(ir->b, x, y, ""), z, "");
}

/* A sum that may be fused with a product, as SPIR-V writes it. */
static Value contract(const struct ir *ir, const struct processor *target, Value sum)
{
    FOR(side, has_flag(sum, LLVMFastMathAllowContract) && fuses(target, LLVMTypeOf(sum)) ? 2 : 0) {
        Value product = ir_operand(sum, side), other = ir_operand(sum, !side);
        if (ir_opcode(product) != LLVMFMul || !has_flag(product, LLVMFastMathAllowContract))
            continue;
        Value factor = ir_operand(product, 0), *subtracted = side ? &factor : &other;
        if (ir_opcode(sum) == LLVMFSub)
            *subtracted = LLVMBuildFNeg(ir->b, *subtracted, "");
        return multiply_add(ir, target, factor, ir_operand(product, 1), other);
    }
    return NULL;
}

/* Options that allow reassociation allow the last bits to differ. */
static Value decide_fusion(const struct ir *ir, Value inst, void *target)
{
    LLVMOpcode opcode = ir_opcode(inst);
    if (has_flag(inst, LLVMFastMathAllowReassoc))
        return NULL;
    if (ir_calls(inst, "llvm.fmuladd."))
        return multiply_add(ir, target, ir_operand(inst, 0), ir_operand(inst, 1), ir_operand(inst, 2));
    return opcode == LLVMFAdd || opcode == LLVMFSub ? contract(ir, target, inst) : NULL;
}

/* The fourth component of a three-component vector, above all. */
static Value fill_unpicked(const struct ir *ir, Value shuffle)
{
    Value first = ir_operand(shuffle, 0), second = ir_operand(shuffle, 1);
    unsigned count = LLVMGetNumMaskElements(shuffle);
    int picks[count];
    bool has_gap = false;
    FOR(i, count) {
        picks[i] = LLVMGetMaskValue(shuffle, i);
        has_gap |= picks[i] < 0;
        picks[i] = picks[i] < 0 ? (int)ir_part_count(LLVMTypeOf(first)) : picks[i];
    }
    return has_gap ? ir_shuffle(ir, first, second, picks, count) : NULL;
}

static Value defined(const struct ir *ir, Value constant)
{
    Type type = LLVMTypeOf(constant);
    if (LLVMIsUndef(constant))
        return LLVMConstNull(type);
    FOR(i, LLVMIsAConstantVector(constant) ? ir_part_count(type) : 0)
        if (LLVMIsUndef(ir_operand(constant, i)))
            return defined(ir, ir_with_part(ir, constant, i, LLVMConstNull(LLVMGetElementType(type))));
    return constant;
}

static void drop_promises(Value function_or_call, unsigned operands)
{
    static const char *const promises[] = { "nofpclass", "range" };
    FOR(i, COUNT(promises))
        FOR(index, operands + 1)
            ir_remove_attribute(function_or_call, index, promises[i]);
}

static void drop_flags(const struct ir *ir, Value inst)
{
    if (ir_opcode(inst) != LLVMGetElementPtr)
        ir_drop_poison_flags(inst);
    if (ir_opcode(inst) == LLVMCall)
        drop_promises(inst, LLVMGetNumArgOperands(inst));
    if (ir_opcode(inst) == LLVMLoad && LLVMHasMetadata(inst)) /* a bool in a buffer may hold any byte */
        ir_set_metadata(ir, inst, "range", NULL);
    if (!LLVMCanValueUseFastMathFlags(inst))
        return;
    LLVMFastMathFlags flags = LLVMGetFastMathFlags(inst) & ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
    llvm_replace_math_flags(inst, flags & LLVMFastMathAllowReassoc ? flags : flags & ~LLVMFastMathAllowContract);
}

static bool picks_only_below(Value shuffle, int end)
{
    FOR(i, LLVMGetNumMaskElements(shuffle))
        if (LLVMGetMaskValue(shuffle, i) < 0 || LLVMGetMaskValue(shuffle, i) >= end)
            return false;
    return true;
}

/* LLVM knows a swizzle or a splat by the poison in it. */
static bool is_ignored(Value inst, unsigned operand)
{
    if (LLVMIsAShuffleVectorInst(inst))
        return operand == 1 && picks_only_below(inst, (int)ir_part_count(LLVMTypeOf(ir_operand(inst, 0))));
    LLVMUseRef use = LLVMIsAInsertElementInst(inst) && operand == 0 ? LLVMGetFirstUse(inst) : NULL;
    return use && !LLVMGetNextUse(use) && LLVMIsAShuffleVectorInst(LLVMGetUser(use)) &&
           LLVMIsAConstantInt(ir_operand(inst, 2)) && LLVMIsNull(ir_operand(inst, 2)) &&
           picks_only_below(LLVMGetUser(use), 1);
}

static Value make_total(const struct ir *ir, Value inst, void *context)
{
    const bool *is_in_range = context;
    drop_flags(ir, inst);
    FOR(i, ir_operand_count(inst))
        if (LLVMIsConstant(ir_operand(inst, i)) && !is_ignored(inst, i))
            LLVMSetOperand(inst, i, defined(ir, ir_operand(inst, i)));
    switch (ir_opcode(inst)) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:           return total_division(ir, inst);
    case LLVMFPToSI:
    case LLVMFPToUI:         return *is_in_range ? NULL : total_conversion(ir, inst);
    case LLVMShuffleVector:  return fill_unpicked(ir, inst);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:           wrap_operand(ir, inst, 1, element_bits(LLVMTypeOf(inst))); return NULL;
    case LLVMExtractElement:
    case LLVMInsertElement:  wrap_subscript(ir, inst); return NULL;
    default:                 return NULL;
    }
}

void fix_meaning(const struct ir *ir, const struct processor *target)
{
    static const char *const promises[] = { "no-nans-fp-math", "no-infs-fp-math" };
    FOR_FUNCTIONS(function, ir->module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (LLVMGetLinkage(function) == LLVMInternalLinkage)
            drop_promises(function, LLVMCountParams(function));
        FOR(i, COUNT(promises))
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, promises[i], strlen(promises[i]));
        if (target)
            ir_rewrite(ir, function, decide_fusion, (void *)target);
        bool is_in_range = LLVMGetSection(function) && !strcmp(LLVMGetSection(function), ABI_IN_RANGE);
        ir_rewrite(ir, function, make_total, &is_in_range);
        fill_variables(ir, function);
    }
}
