/* How a compiled file of built-ins is stored: this header, its symbols sorted by hash, then the bitcode of its chunks.
 * A chunk is a module of a few symbols, so that a build parses little more than it needs. */
#pragma once
#include <stdint.h>

enum { PACK_ALIGNMENT = 8 };

struct pack {
    uint32_t size; /* of the whole pack; a multiple of PACK_ALIGNMENT */
    uint32_t symbol_count;
};

struct pack_symbol {
    uint64_t hash;         /* XXH3 of the name */
    uint32_t offset, size; /* of its chunk, from the end of the symbols */
};
