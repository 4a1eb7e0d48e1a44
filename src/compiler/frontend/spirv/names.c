/* The names of instructions, which names.py takes from Khronos's grammar. */
#include "compiler/frontend/spirv/reader.h"

#include <stdlib.h>

struct named {
    uint32_t number;
    const char *name;
};

#include "spirv_names.inc"

static int compare_number(const void *key, const void *row)
{
    uint32_t a = *(const uint32_t *)key, b = ((const struct named *)row)->number;
    return (a > b) - (a < b);
}

static const char *name_in(const struct named *table, size_t count, uint32_t number)
{
    const struct named *found = bsearch(&number, table, count, sizeof *table, compare_number);
    return found ? found->name : NULL;
}

const char *opcode_name(uint32_t opcode)
{
    return name_in(opcodes, COUNT(opcodes), opcode);
}

const char *extended_name(uint32_t number)
{
    return name_in(extended, COUNT(extended), number);
}
