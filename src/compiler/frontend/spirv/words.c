#include "compiler/frontend/spirv/words.h"
#include "compiler/frontend/spirv/features.h"

const char *spirv_check(struct bytes il)
{
    const uint32_t *words = il.data, *end = words + il.size / sizeof *words;
    bool is_for_us = false;
    if (il.size % sizeof *words || end - words < HEADER_WORDS || words[0] != SpvMagicNumber)
        return "this is not a SPIR-V module";
    if (words[1] >> 16 != 1 || (words[1] >> 8 & 0xff) >= SPIRV_VERSION_COUNT)
        return "the module's version of SPIR-V is not in CL_DEVICE_IL_VERSION";
    FOR_INSTRUCTIONS(at, il) {
        if (LENGTH(at) == 0 || LENGTH(at) > end - at)
            return "the SPIR-V module is cut short or damaged";
        is_for_us |= OPCODE(at) == SpvOpMemoryModel && LENGTH(at) == 3 && at[1] == SpvAddressingModelPhysical64 &&
                     at[2] == SpvMemoryModelOpenCL;
    }
    return is_for_us ? NULL : "the SPIR-V module's memory model is not Physical64 OpenCL";
}

static size_t size_of_type(struct bytes il, uint32_t id)
{
    FOR_INSTRUCTIONS(at, il)
        if ((OPCODE(at) == SpvOpTypeInt || OPCODE(at) == SpvOpTypeFloat) && LENGTH(at) >= 3 && at[1] == id)
            return at[2] <= 64 ? at[2] / 8 : 0;
    return 0;
}

static size_t size_of_constant(struct bytes il, uint32_t id)
{
    FOR_INSTRUCTIONS(at, il)
        if (OPCODE(at) >= SpvOpSpecConstantTrue && OPCODE(at) <= SpvOpSpecConstant && LENGTH(at) >= 3 && at[2] == id)
            return OPCODE(at) == SpvOpSpecConstant ? size_of_type(il, at[1]) : 1;
    return 0;
}

size_t spirv_specialization_size(struct bytes il, uint32_t spec_id)
{
    FOR_INSTRUCTIONS(at, il)
        if (OPCODE(at) == SpvOpDecorate && LENGTH(at) == 4 && at[2] == SpvDecorationSpecId && at[3] == spec_id)
            return size_of_constant(il, at[1]);
    return 0;
}
