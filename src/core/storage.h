/* The bytes behind buffers, images, pipes and shared allocations. The host and the device use them in place. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

struct storage {
    char *data;
    void *block; /* what was allocated; `data` lies a little way in */
    size_t block_size;
};

/* `alignment` is zero or a power of two; the result is aligned for every type in any case. Fails if the system
 * refuses, or if all storage together would pass `limit` bytes: the kernel would promise that and then kill the host.
 */
bool storage_allocate(struct storage *storage, size_t size, size_t alignment, size_t limit);

/* Does nothing to storage that is all zeros. */
void storage_free(struct storage *storage);
