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

static Value quantize_to_half(struct instruction *in)
{
    const struct ir *ir = in->ir;
    Type halves = with_lanes(LLVMHalfTypeInContext(ir->context), lanes_of(in->llvm));
    return LLVMBuildFPCast(ir->b, LLVMBuildFPCast(ir->b, in->x[0], halves, ""), in->llvm, "");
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
    { OP_FLOAT_TO_BFLOAT, "i:f", call_named, 0, "__spirv_float_to_bfloat", "u" },
    { OP_BFLOAT_TO_FLOAT, "f:i", call_named, 0, "__spirv_bfloat_to_float", "u" },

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
