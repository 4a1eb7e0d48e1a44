/* The readers of cache entries stay within any bytes, even those whose checksum happens to be right. */
#include "compiler/store/build_entry.h"
#include "compiler/store/interface.h"

#include <stdlib.h>
#include <string.h>

static void expect_within(struct bytes whole, const void *data, size_t size)
{
    if ((uintptr_t)data < (uintptr_t)whole.data || (uintptr_t)data + size > (uintptr_t)whole.data + whole.size)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    struct bytes input = { data, size };
    struct interface interface;
    if (interface_read(&arena, input, &interface))
        FOR(i, interface_total(&interface)) {
            const struct kernel_description *kernel = &interface.kernels[i];
            expect_within(input, kernel->name, strlen(kernel->name));
            FOR(j, kernel->arg_count)
                expect_within(input, kernel->args[j].type_name, strlen(kernel->args[j].type_name));
        }

    /* With no dependencies before it, so that no file is opened at a random path. */
    struct build_entry entry;
    char *stored = arena_alloc(&arena, sizeof(uint64_t) + size);
    memcpy(stored + sizeof(uint64_t), data, size);
    input = (struct bytes){ stored, sizeof(uint64_t) + size };
    if (build_entry_read(&arena, input, &entry)) {
        expect_within(input, entry.log, strlen(entry.log));
        expect_within(input, entry.binary.data, entry.binary.size);
    }
    arena_free(&arena);
    return 0;
}
