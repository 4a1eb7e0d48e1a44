/* Any bytes may be offered as a binary; any bitcode comes back from its container, unless a bit of that changes. */
#include "compiler/store/container.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    enum module_kind kind;
    struct bytes input = { data, size };
    if (container_check(input, &kind) && container_bitcode(input).size > size)
        abort();

    struct bytes binary = container_wrap(&arena, size % 3, input), bitcode = container_bitcode(binary);
    if (!container_check(binary, &kind) || kind != size % 3 || bitcode.size != size ||
        memcmp(bitcode.data, data, size) != 0)
        abort();
    ((uint8_t *)binary.data)[(size ? *data : 0) % binary.size] ^= 1 << size % 8;
    if (container_check(binary, &kind))
        abort();
    arena_free(&arena);
    return 0;
}
