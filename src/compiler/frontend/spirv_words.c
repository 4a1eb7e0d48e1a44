#include "compiler/frontend/spirv_words.h"
#include "compiler/frontend/translator.h"

#include <string.h>

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, SPEC_ID = 1, PHYSICAL_64 = 2, MODEL_OPENCL = 2, NONTEMPORAL = 0x4000 };
enum opcode {
    OP_MEMORY_MODEL = 14,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_DECORATE = 71,
    OP_IMAGE_SAMPLE_EXPLICIT_LOD = 88,
};

#define LENGTH(instruction) ((instruction)[0] >> 16)
#define OPCODE(instruction) ((instruction)[0] & 0xffff)
#define FOR_INSTRUCTIONS(at, il)                                          \
    for (const uint32_t *at = (const uint32_t *)(il).data + HEADER_WORDS; \
         at < (const uint32_t *)(il).data + (il).size / sizeof *at; at += LENGTH(at))

const char *spirv_check(struct bytes il)
{
    const uint32_t *words = il.data, *end = words + il.size / sizeof *words;
    bool is_for_us = false;
    if (il.size % sizeof *words || end - words < HEADER_WORDS || words[0] != MAGIC)
        return "this is not a SPIR-V module";
    if (!translator_get()->version_count)
        return "SPIR-V needs the program llvm-spirv-N, of release 15 to 22: install the package of that name";
    if (words[1] >> 16 != 1 || (words[1] >> 8 & 0xff) >= translator_get()->version_count)
        return "the module's version of SPIR-V is not in CL_DEVICE_IL_VERSION; llvm-spirv-19 takes those up to 1.6";
    FOR_INSTRUCTIONS(at, il) {
        if (LENGTH(at) == 0 || LENGTH(at) > end - at)
            return "the SPIR-V module is cut short or damaged";
        is_for_us |= OPCODE(at) == OP_MEMORY_MODEL && LENGTH(at) == 3 && at[1] == PHYSICAL_64 && at[2] == MODEL_OPENCL;
    }
    return is_for_us ? NULL : "the SPIR-V module's memory model is not Physical64 OpenCL";
}

/* The id that an instruction decorates with this SpecId, or 0. */
static uint32_t decorated_by(const uint32_t *at, uint32_t spec_id)
{
    return OPCODE(at) == OP_DECORATE && LENGTH(at) == 4 && at[2] == SPEC_ID && at[3] == spec_id ? at[1] : 0;
}

static const uint32_t *find_constant(struct bytes il, uint32_t id)
{
    if (id)
        FOR_INSTRUCTIONS(at, il)
            if (OPCODE(at) >= OP_SPEC_CONSTANT_TRUE && OPCODE(at) <= OP_SPEC_CONSTANT && LENGTH(at) >= 3 && at[2] == id)
                return at;
    return NULL;
}

static size_t size_of(struct bytes il, const uint32_t *constant)
{
    if (OPCODE(constant) != OP_SPEC_CONSTANT)
        return 1;
    FOR_INSTRUCTIONS(at, il)
        if ((OPCODE(at) == OP_TYPE_INT || OPCODE(at) == OP_TYPE_FLOAT) && LENGTH(at) >= 3 && at[1] == constant[1])
            return at[2] <= 64 ? at[2] / 8 : 0;
    return 0;
}

size_t spirv_specialization_size(struct bytes il, uint32_t id)
{
    FOR_INSTRUCTIONS(at, il) {
        const uint32_t *constant = find_constant(il, decorated_by(at, id));
        if (constant)
            return size_of(il, constant);
    }
    return 0;
}

void spirv_specialize(uint32_t *words, size_t count, struct specialization constant)
{
    struct bytes il = { words, count * sizeof *words };
    FOR_INSTRUCTIONS(at, il) {
        uint32_t *found = (uint32_t *)find_constant(il, decorated_by(at, constant.id));
        if (found && OPCODE(found) != OP_SPEC_CONSTANT)
            found[0] = LENGTH(found) << 16 | (constant.value ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE);
        else if (found && LENGTH(found) <= 5)
            memcpy(found + 3, &constant.value, (LENGTH(found) - 3) * sizeof *words);
    }
}

void spirv_drop_sampling_hints(uint32_t *words, size_t count)
{
    struct bytes il = { words, count * sizeof *words };
    FOR_INSTRUCTIONS(at, il)
        if (OPCODE(at) == OP_IMAGE_SAMPLE_EXPLICIT_LOD && LENGTH(at) > 5)
            words[at - words + 5] &= ~NONTEMPORAL;
}
