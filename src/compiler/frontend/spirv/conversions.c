/* Conversions between numbers, between pointers, and from one to the other. */
#include "compiler/frontend/spirv/reader.h"

const char *rounding_suffix(const struct instruction *in, uint32_t mode)
{
    static const char *const suffixes[] = { "_rte", "_rtz", "_rtp", "_rtn" };
    DEMAND(in, mode < COUNT(suffixes), "there is no rounding mode %u", mode);
    return suffixes[mode];
}

/* The row's signs are those of the operand and of the result. Its detail says that it always saturates. */
static Value convert(struct instruction *in)
{
    const char *signs = in->operation->signs;
    const uint32_t *rounding = decoration_of(in->result, SpvDecorationFPRoundingMode);
    bool saturates = holds_integers(in->llvm) &&
                     (in->operation->detail || decoration_of(in->result, SpvDecorationSaturatedConversion));
    if (!rounding && !saturates) {
        LLVMOpcode cast = LLVMGetCastOpcode(in->x[0], signs[0] == 's', in->llvm, signs[1] == 's');
        return LLVMBuildCast(in->ir->b, cast, in->x[0], in->llvm, "");
    }
    const char *name = job_format(in->module->job, "convert_%s%s%s", number_type_name(in, in->llvm, signs[1] == 'u'),
                                  saturates ? "_sat" : "", rounding ? rounding_suffix(in, *rounding) : "");
    return call_with_signs(in, name, signs, in->x, 1);
}

static Type like_result(const struct instruction *in, Type scalar)
{
    return with_lanes(scalar, lanes_of(in->llvm));
}

static Value quantize_to_half(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Type halves = like_result(in, LLVMHalfTypeInContext(ir->context));
    return LLVMBuildFPCast(ir->b, LLVMBuildFPCast(ir->b, in->x[0], halves, ""), in->llvm, "");
}

/* A bfloat16 is the upper half of a float, rounded to nearest even. */
static Value float_to_bfloat(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Type words = like_result(in, ir->i32);
    Value x = fit(in, in->x[0], like_result(in, LLVMFloatTypeInContext(ir->context)));
    Value bits = ir_reinterpret(ir, x, words), half_way = ir_const(words, 0x7fff), shift = ir_const(words, 16);
    Value rounded = ir_add(ir, bits, ir_add(ir, half_way, ir_and(ir, ir_lshr(ir, bits, shift), ir_const(words, 1))));
    Value quiet = ir_or(ir, bits, ir_const(words, 0x400000)), is_nan = LLVMBuildFCmp(ir->b, LLVMRealUNO, x, x, "");
    return ir_zext(ir, ir_lshr(ir, ir_select(ir, is_nan, quiet, rounded), shift), in->llvm);
}

static Value bfloat_to_float(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Type words = like_result(in, ir->i32);
    Value bits = ir_shl(ir, ir_zext(ir, in->x[0], words), ir_const(words, 16));
    return ir_reinterpret(ir, bits, like_result(in, LLVMFloatTypeInContext(ir->context)));
}

static Value pointer_to_integer(struct instruction *in)
{
    return LLVMBuildPtrToInt(in->ir->b, in->x[0], in->llvm, "");
}

static Value integer_to_pointer(struct instruction *in)
{
    return LLVMBuildIntToPtr(in->ir->b, in->x[0], in->llvm, "");
}

static unsigned total_bits(Type type)
{
    return ir_bits(ir_scalar_type(type)) * lanes_of(type);
}

static Value reinterpret(struct instruction *in)
{
    DEMAND(in, total_bits(in->llvm) && total_bits(in->llvm) == total_bits(LLVMTypeOf(in->x[0])),
           "the operand and the result differ in size");
    return ir_reinterpret(in->ir, in->x[0], in->llvm);
}

static Value cast_if_in_space(struct instruction *in)
{
    static const char *const casts[] = { [SPACE_PRIVATE] = "__to_private",
                                         [SPACE_GLOBAL] = "__to_global",
                                         [SPACE_LOCAL] = "__to_local" };
    unsigned space = LLVMGetPointerAddressSpace(in->llvm);
    take_word(in); /* the storage class, which the result's type has too */
    DEMAND(in, space < COUNT(casts) && casts[space], "the result has the wrong storage class");
    return call_symbol(in, casts[space], in->x, 1);
}

static const struct operation conversions[] = {
    { SpvOpUConvert, "i:i", convert, .signs = "uu" },
    { SpvOpSConvert, "i:i", convert, .signs = "ss" },
    { SpvOpSatConvertSToU, "i:i", convert, true, .signs = "su" },
    { SpvOpSatConvertUToS, "i:i", convert, true, .signs = "us" },
    { SpvOpConvertFToU, "i:f", convert, .signs = "su" },
    { SpvOpConvertFToS, "i:f", convert, .signs = "ss" },
    { SpvOpConvertUToF, "f:i", convert, .signs = "us" },
    { SpvOpConvertSToF, "f:i", convert, .signs = "ss" },
    { SpvOpFConvert, "f:f", convert, .signs = "ss" },
    { SpvOpQuantizeToF16, "f:=", quantize_to_half },
    { OP_FLOAT_TO_BFLOAT, "i:f", float_to_bfloat },
    { OP_BFLOAT_TO_FLOAT, "f:i", bfloat_to_float },

    { SpvOpBitcast, "a:a", reinterpret },
    { SpvOpConvertPtrToU, "I:h", pointer_to_integer },
    { SpvOpConvertUToPtr, "h:I", integer_to_pointer },
    { SpvOpPtrCastToGeneric, "h:h", reinterpret },
    { SpvOpGenericCastToPtr, "h:h", reinterpret },
    { SpvOpPtrCastToCrossWorkgroupINTEL, "p:p", reinterpret },
    { SpvOpCrossWorkgroupCastToPtrINTEL, "p:p", reinterpret },
    { SpvOpGenericCastToPtrExplicit, "p:p", cast_if_in_space },
};
FAMILY(spirv_conversions, EXPRESSION, conversions);
