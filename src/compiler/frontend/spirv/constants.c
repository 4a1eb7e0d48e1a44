/* Constants, with the values that the application has specialized. */
#include "compiler/frontend/spirv/reader.h"

static const uint64_t *specialization_of(const struct instruction *in)
{
    const uint32_t *spec_id = decoration_of(in->result, SpvDecorationSpecId);
    bool may_change = spec_id && OPCODE(in->at) >= SpvOpSpecConstantTrue;
    return may_change ? map_get(&in->module->specializations, (void *)(*spec_id + (uintptr_t)1)) : NULL;
}

static Value make_boolean(struct instruction *in)
{
    const uint64_t *given = specialization_of(in);
    return ir_const(in->llvm, given ? *given != 0 : in->operation->detail);
}

static Value make_number(struct instruction *in)
{
    DEMAND(in, !ir_is_vector(in->llvm), "the result has the wrong type");
    unsigned bits = ir_bits(in->llvm);
    uint64_t number[2] = { 0 };
    FOR(i, (bits + 31) / 32)
        number[i / 2] |= (uint64_t)take_word(in) << i % 2 * 32;
    const uint64_t *given = specialization_of(in);
    if (given)
        number[0] = *given;
    Type integer = LLVMIntTypeInContext(in->ir->context, bits);
    return LLVMConstBitCast(LLVMConstIntOfArbitraryPrecision(integer, COUNT(number), number), in->llvm);
}

static Value make_zero(struct instruction *in)
{
    return LLVMConstNull(in->llvm);
}

/* A sampler is its CLK_ bits, held in a pointer. */
static Value make_sampler(struct instruction *in)
{
    uint32_t addressing = take_word(in), is_normalized = take_word(in), filter = take_word(in);
    DEMAND(in, addressing <= SpvSamplerAddressingModeRepeatMirrored && is_normalized <= 1 && filter <= 1,
           "there is no such sampler");
    return LLVMConstIntToPtr(ir_i64(in->ir, addressing << 1 | is_normalized | 0x10 << filter), in->llvm);
}

static Value compute(struct instruction *in)
{
    uint32_t opcode = take_word(in);
    const struct family *family = opcode < OPCODE_LIMIT ? in->module->families[opcode] : NULL;
    DEMAND(in, family && family->place == EXPRESSION, "a constant cannot be made by opcode %u", opcode);
    in->operation = in->module->operations[opcode];
    return perform(in);
}

static const struct operation constants[] = {
    { SpvOpConstantFalse, "B", make_boolean, false },
    { SpvOpConstantTrue, "B", make_boolean, true },
    { SpvOpSpecConstantFalse, "B", make_boolean, false },
    { SpvOpSpecConstantTrue, "B", make_boolean, true },
    { SpvOpConstant, "n", make_number },
    { SpvOpSpecConstant, "n", make_number },
    { SpvOpConstantComposite, "a", construct_composite },
    { SpvOpSpecConstantComposite, "a", construct_composite },
    { SpvOpConstantNull, "a*", make_zero }, /* Clang gives a null event an operand */
    { SpvOpUndef, "a", make_zero },
    { SpvOpConstantSampler, "h", make_sampler },
    { SpvOpSpecConstantOp, "a*", compute },
};
FAMILY(spirv_constants, DECLARATION, constants);
