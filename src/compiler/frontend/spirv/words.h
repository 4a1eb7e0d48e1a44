/* What is asked of a SPIR-V module before it is built: its framing, and the sizes of its specialization constants. */
#pragma once
#include "compiler/compiler.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

#define LENGTH(instruction) ((instruction)[0] >> 16)
#define OPCODE(instruction) ((instruction)[0] & 0xffff)
#define FOR_INSTRUCTIONS(at, il)                                          \
    for (const uint32_t *at = (const uint32_t *)(il).data + HEADER_WORDS; \
         at < (const uint32_t *)(il).data + (il).size / sizeof *at; at += LENGTH(at))

/* See check_spirv and specialization_size in compiler.h. FOR_INSTRUCTIONS is safe on a module that passes. */
const char *spirv_check(struct bytes il);
size_t spirv_specialization_size(struct bytes il, uint32_t spec_id);
