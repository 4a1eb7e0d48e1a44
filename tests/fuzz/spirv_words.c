/* A module that passes the check of its framing can be searched and specialized, and passes it still. */
#include "compiler/frontend/spirv_words.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t start[] = { 0x07230203, 0x10000, 0, 100, 0, 3 << 16 | 14, 2, 2 };
    uint32_t *words = malloc(sizeof start + size);
    memcpy(mempcpy(words, start, sizeof start), data, size);
    struct bytes il = { words, sizeof start + size };
    for (uint32_t id = 0; id < 3 && !spirv_check(il); id++) {
        spirv_specialize(words, il.size / sizeof *words, (struct specialization){ id, 8, -(uint64_t)id });
        spirv_drop_sampling_hints(words, il.size / sizeof *words);
        if (spirv_specialization_size(il, id) > sizeof(uint64_t) || spirv_check(il))
            abort();
    }
    free(words);
    return 0;
}
