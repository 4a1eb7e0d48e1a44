/* Arithmetic, logic and comparisons. Lowering gives every operation a result for all operands, so the decorations
 * that promise no wrapping are not passed on. */
#include "compiler/frontend/spirv/reader.h"

enum { MAY_CONTRACT = 0x10000, MAY_REASSOCIATE = 0x20000 }; /* of FPFastMathMode */

/* A module with no kernel cannot say whether those that call it allow this. */
static bool may_contract(const struct instruction *in)
{
    return in->module->entry_points.count && !in->module->forbids_contraction &&
           !decoration_of(in->result, SpvDecorationNoContraction);
}

static LLVMFastMathFlags allowed_math(const struct instruction *in)
{
    static const struct {
        uint32_t mode, option;
        LLVMFastMathFlags flags;
    } freedoms[] = {
        { SpvFPFastMathModeNotNaNMask, OPTION_FINITE_MATH, LLVMFastMathNoNaNs },
        { SpvFPFastMathModeNotInfMask, OPTION_FINITE_MATH, LLVMFastMathNoInfs },
        { SpvFPFastMathModeNSZMask, OPTION_UNSAFE_MATH, LLVMFastMathNoSignedZeros },
        { SpvFPFastMathModeAllowRecipMask, OPTION_UNSAFE_MATH, LLVMFastMathAllowReciprocal },
        { MAY_CONTRACT, OPTION_UNSAFE_MATH, LLVMFastMathAllowContract },
        { MAY_REASSOCIATE, OPTION_UNSAFE_MATH, LLVMFastMathAllowReassoc },
        { 0, OPTION_UNSAFE_MATH, LLVMFastMathApproxFunc },
    };
    const uint32_t *decoration = decoration_of(in->result, SpvDecorationFPFastMathMode);
    uint32_t mode = !decoration ? 0 : *decoration & SpvFPFastMathModeFastMask ? UINT32_MAX : *decoration;
    LLVMFastMathFlags flags = may_contract(in) ? LLVMFastMathAllowContract : 0;
    FOR(i, COUNT(freedoms))
        if (mode & freedoms[i].mode || in->module->options->flags & freedoms[i].option)
            flags |= freedoms[i].flags;
    return flags;
}

Value with_allowed_math(const struct instruction *in, Value result)
{
    const uint32_t *rounding = decoration_of(in->result, SpvDecorationFPRoundingMode);
    DEMAND(in, !rounding || *rounding == SpvFPRoundingModeRTE, "this device rounds arithmetic only to nearest");
    if (LLVMIsAInstruction(result) && LLVMCanValueUseFastMathFlags(result))
        LLVMSetFastMathFlags(result, allowed_math(in));
    return result;
}

static Value binary(struct instruction *in)
{
    return LLVMBuildBinOp(in->ir->b, in->operation->detail, in->x[0], in->x[1], "");
}

static Value float_binary(struct instruction *in)
{
    return with_allowed_math(in, binary(in));
}

static Value shift(struct instruction *in)
{
    in->x[1] = ir_zext(in->ir, in->x[1], in->llvm);
    return binary(in);
}

static Value negate(struct instruction *in)
{
    return LLVMBuildNeg(in->ir->b, in->x[0], "");
}

static Value negate_float(struct instruction *in)
{
    return LLVMBuildFNeg(in->ir->b, in->x[0], "");
}

static Value invert(struct instruction *in)
{
    return ir_not(in->ir, in->x[0]);
}

/* The remainder that has the divisor's sign. */
static Value signed_modulo(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Value y = in->x[1], rest = binary(in), zero = LLVMConstNull(in->llvm);
    Value differs =
        ir_and(ir, ir_compare(ir, LLVMIntNE, rest, zero), ir_compare(ir, LLVMIntSLT, ir_xor(ir, rest, y), zero));
    return ir_select(ir, differs, ir_add(ir, rest, y), rest);
}

static Value float_modulo(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Value y = in->x[1], rest = call_named(in), signed_as_y = call_with_signs(in, "copysign", "s", VALUES(rest, y));
    Value differs = LLVMBuildFCmp(ir->b, LLVMRealONE, rest, signed_as_y, "");
    return ir_select(ir, differs, LLVMBuildFAdd(ir->b, rest, y, ""), signed_as_y);
}

static Value scale_vector(struct instruction *in)
{
    DEMAND(in, ir_is_vector(in->llvm) && LLVMTypeOf(in->x[1]) == ir_scalar_type(in->llvm),
           "an operand has the wrong type");
    in->x[1] = ir_splat(in->ir, in->x[1], lanes_of(in->llvm));
    return float_binary(in);
}

Value fold_components(const struct ir *ir, LLVMOpcode opcode, Value x)
{
    Value result = component_of(ir, x, 0);
    for (unsigned i = 1; i < lanes_of(LLVMTypeOf(x)); i++)
        result = LLVMBuildBinOp(ir->b, opcode, result, ir_part(ir, x, i), "");
    return result;
}

static Value any_or_all(struct instruction *in)
{
    DEMAND(in, is_of_class(in->types[0], 'b'), "the operand has the wrong type");
    return fold_components(in->ir, in->operation->detail, in->x[0]);
}

static Value float_dot(struct instruction *in)
{
    DEMAND(in, is_of_class(in->types[0], 'f'), "an operand has the wrong type");
    if (in->types[0]->count <= 4)
        return call_named(in);
    return fold_components(in->ir, LLVMFAdd, LLVMBuildFMul(in->ir->b, in->x[0], in->x[1], ""));
}

/* An integer stands for a vector of its bytes. */
static Value widen_factor(const struct instruction *in, unsigned index)
{
    const struct ir *ir = in->ir;
    Value x = in->x[index], parts = LLVMGetPoison(LLVMVectorType(ir->i8, 4));
    if (LLVMTypeOf(x) == ir->i32) { /* shifts keep each lane 32 bits wide, where a cast would not */
        FOR(i, 4)
            parts = ir_with_part(ir, parts, i, ir_zext(ir, ir_lshr(ir, x, ir_i32(ir, 8 * i)), ir->i8));
        x = parts;
    }
    DEMAND(in, ir_is_vector(LLVMTypeOf(x)) && holds_integers(LLVMTypeOf(x)), "an operand has the wrong type");
    Type wide = LLVMVectorType(in->llvm, lanes_of(LLVMTypeOf(x)));
    return (in->operation->signs[index] == 's' ? ir_sext : ir_zext)(ir, x, wide);
}

static Value integer_dot(struct instruction *in)
{
    Value sum = fold_components(in->ir, LLVMAdd, ir_mul(in->ir, widen_factor(in, 0), widen_factor(in, 1)));
    return in->count == 2 ? sum : call_with_signs(in, "add_sat", &in->operation->signs[2], VALUES(sum, in->x[2]));
}

/* A struct of the result's low half, and of the carry, the borrow or the high half. */
static Value in_two_halves(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Value x = in->x[0], y = in->x[1];
    Type half = LLVMTypeOf(x), pair = LLVMStructTypeInContext(ir->context, TYPES(half, half), false);
    DEMAND(in, holds_integers(half), "an operand has the wrong type");
    Value low = binary(in);
    Value high = in->operation->detail == LLVMMul   ? call_with_signs(in, "mul_hi", in->operation->signs, in->x, 2)
                 : in->operation->detail == LLVMAdd ? ir_compare(ir, LLVMIntULT, low, x)
                                                    : ir_compare(ir, LLVMIntULT, x, y);
    return ir_with_part(ir, ir_with_part(ir, LLVMConstNull(pair), 0, low), 1, ir_zext(ir, high, half));
}

static Value compare_integers(struct instruction *in)
{
    return ir_compare(in->ir, in->operation->detail, in->x[0], in->x[1]);
}

static Value compare_floats(struct instruction *in)
{
    return LLVMBuildFCmp(in->ir->b, in->operation->detail, in->x[0], in->x[1], "");
}

static Value choose(struct instruction *in)
{
    bool suits = is_of_class(in->types[0], 'B') ||
                 (is_of_class(in->types[0], 'b') && lanes_of(in->types[0]->llvm) == lanes_of(in->llvm));
    DEMAND(in, suits, "the condition has the wrong type");
    return ir_select(in->ir, in->x[0], in->x[1], in->x[2]);
}

static Value fence_arithmetic(struct instruction *in)
{
    return ir_intrinsic(in->ir, "llvm.arithmetic.fence", TYPES(in->llvm), in->x, 1);
}

static const struct operation arithmetic[] = {
    { SpvOpIAdd, "i:==", binary, LLVMAdd },
    { SpvOpISub, "i:==", binary, LLVMSub },
    { SpvOpIMul, "i:==", binary, LLVMMul },
    { SpvOpUDiv, "i:==", binary, LLVMUDiv },
    { SpvOpSDiv, "i:==", binary, LLVMSDiv },
    { SpvOpUMod, "i:==", binary, LLVMURem },
    { SpvOpSRem, "i:==", binary, LLVMSRem },
    { SpvOpSMod, "i:==", signed_modulo, LLVMSRem },
    { SpvOpSNegate, "i:=", negate },
    { SpvOpIAddCarry, "a:a^", in_two_halves, LLVMAdd },
    { SpvOpISubBorrow, "a:a^", in_two_halves, LLVMSub },
    { SpvOpUMulExtended, "a:a^", in_two_halves, LLVMMul, .signs = "u" },
    { SpvOpSMulExtended, "a:a^", in_two_halves, LLVMMul, .signs = "s" },
    { SpvOpSDot, "I:a^*", integer_dot, .signs = "ss" },
    { SpvOpUDot, "I:a^*", integer_dot, .signs = "uu" },
    { SpvOpSUDot, "I:a^*", integer_dot, .signs = "su" },
    { SpvOpSDotAccSat, "I:a^=*", integer_dot, .signs = "sss" },
    { SpvOpUDotAccSat, "I:a^=*", integer_dot, .signs = "uuu" },
    { SpvOpSUDotAccSat, "I:a^=*", integer_dot, .signs = "sus" },

    { SpvOpFAdd, "f:==", float_binary, LLVMFAdd },
    { SpvOpFSub, "f:==", float_binary, LLVMFSub },
    { SpvOpFMul, "f:==", float_binary, LLVMFMul },
    { SpvOpFDiv, "f:==", float_binary, LLVMFDiv },
    { SpvOpFRem, "f:==", call_named, 0, "fmod", "s" },
    { SpvOpFMod, "f:==", float_modulo, 0, "fmod", "s" },
    { SpvOpFNegate, "f:=", negate_float },
    { SpvOpVectorTimesScalar, "f:=a", scale_vector, LLVMFMul },
    { SpvOpDot, "f:V^", float_dot, 0, "dot", "s" },
    { OP_FMA, "f:===", call_named, 0, "fma", "s" },
    { OP_ARITHMETIC_FENCE, "f:=", fence_arithmetic },

    { SpvOpShiftLeftLogical, "i:=i", shift, LLVMShl },
    { SpvOpShiftRightLogical, "i:=i", shift, LLVMLShr },
    { SpvOpShiftRightArithmetic, "i:=i", shift, LLVMAShr },
    { SpvOpBitwiseAnd, "i:==", binary, LLVMAnd },
    { SpvOpBitwiseOr, "i:==", binary, LLVMOr },
    { SpvOpBitwiseXor, "i:==", binary, LLVMXor },
    { SpvOpNot, "i:=", invert },
    { SpvOpBitCount, "i:i", call_named, 0, "popcount", "u" },
    { SpvOpBitReverse, "i:=", call_named, 0, "bit_reverse", "u" },
    { SpvOpBitFieldInsert, "i:==II", call_named, 0, "bitfield_insert", "uuj" },
    { SpvOpBitFieldSExtract, "i:=II", call_named, 0, "bitfield_extract_signed", "sj" },
    { SpvOpBitFieldUExtract, "i:=II", call_named, 0, "bitfield_extract_unsigned", "uj" },

    { SpvOpLogicalAnd, "b:==", binary, LLVMAnd },
    { SpvOpLogicalOr, "b:==", binary, LLVMOr },
    { SpvOpLogicalNot, "b:=", invert },
    { SpvOpLogicalEqual, "b:==", compare_integers, LLVMIntEQ },
    { SpvOpLogicalNotEqual, "b:==", compare_integers, LLVMIntNE },
    { SpvOpAny, "B:a", any_or_all, LLVMOr },
    { SpvOpAll, "B:a", any_or_all, LLVMAnd },
    { SpvOpSelect, "a:a==", choose },

    { SpvOpIEqual, "b:q^", compare_integers, LLVMIntEQ },
    { SpvOpINotEqual, "b:q^", compare_integers, LLVMIntNE },
    { SpvOpULessThan, "b:q^", compare_integers, LLVMIntULT },
    { SpvOpSLessThan, "b:q^", compare_integers, LLVMIntSLT },
    { SpvOpUGreaterThan, "b:q^", compare_integers, LLVMIntUGT },
    { SpvOpSGreaterThan, "b:q^", compare_integers, LLVMIntSGT },
    { SpvOpULessThanEqual, "b:q^", compare_integers, LLVMIntULE },
    { SpvOpSLessThanEqual, "b:q^", compare_integers, LLVMIntSLE },
    { SpvOpUGreaterThanEqual, "b:q^", compare_integers, LLVMIntUGE },
    { SpvOpSGreaterThanEqual, "b:q^", compare_integers, LLVMIntSGE },
    { SpvOpPtrEqual, "B:h^", compare_integers, LLVMIntEQ },
    { SpvOpPtrNotEqual, "B:h^", compare_integers, LLVMIntNE },

    { SpvOpFOrdEqual, "b:f^", compare_floats, LLVMRealOEQ },
    { SpvOpFOrdNotEqual, "b:f^", compare_floats, LLVMRealONE },
    { SpvOpFOrdLessThan, "b:f^", compare_floats, LLVMRealOLT },
    { SpvOpFOrdGreaterThan, "b:f^", compare_floats, LLVMRealOGT },
    { SpvOpFOrdLessThanEqual, "b:f^", compare_floats, LLVMRealOLE },
    { SpvOpFOrdGreaterThanEqual, "b:f^", compare_floats, LLVMRealOGE },
    { SpvOpFUnordEqual, "b:f^", compare_floats, LLVMRealUEQ },
    { SpvOpFUnordNotEqual, "b:f^", compare_floats, LLVMRealUNE },
    { SpvOpFUnordLessThan, "b:f^", compare_floats, LLVMRealULT },
    { SpvOpFUnordGreaterThan, "b:f^", compare_floats, LLVMRealUGT },
    { SpvOpFUnordLessThanEqual, "b:f^", compare_floats, LLVMRealULE },
    { SpvOpFUnordGreaterThanEqual, "b:f^", compare_floats, LLVMRealUGE },
    { SpvOpLessOrGreater, "b:f^", compare_floats, LLVMRealONE },
    { SpvOpOrdered, "b:f^", compare_floats, LLVMRealORD },
    { SpvOpUnordered, "b:f^", compare_floats, LLVMRealUNO },
    { SpvOpIsNan, "b:f", call_named, 0, "isnan", "s" },
    { SpvOpIsInf, "b:f", call_named, 0, "isinf", "s" },
    { SpvOpIsFinite, "b:f", call_named, 0, "isfinite", "s" },
    { SpvOpIsNormal, "b:f", call_named, 0, "isnormal", "s" },
    { SpvOpSignBitSet, "b:f", call_named, 0, "signbit", "s" },
};
FAMILY(spirv_arithmetic, EXPRESSION, arithmetic);
