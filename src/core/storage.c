#include "core/storage.h"

#include "compiler/abi.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    SMALLEST_MAPPING = 64 << 10, /* and their granule: a multiple of every page size. Smaller blocks are malloc's. */

    /* Mappings all start on a page, so buffers that a kernel walks together would compete for cache sets, and loads
     * would wait on unrelated stores 4 KiB away. Successive buffers start at different offsets instead. */
    STAGGER_STEP = 9 * ABI_ALIGNMENT,
    STAGGER_COUNT = 32,

    /* Kernels written for GPUs overrun a buffer by a vector and get away with it. */
    SLACK = ABI_ALIGNMENT,

    CACHE_BLOCKS = 16,
    CACHE_BYTES = 64 << 20,
};

static atomic_size_t bytes_in_use;
static atomic_uint stagger;

/* Freed mappings, oldest first, which spare a program's temporary buffers the system calls and page faults.
 * Nobody waits for the lock: a busy cache is skipped, which also makes it safe after a fork. */
static struct {
    pthread_mutex_t lock;
    struct storage blocks[CACHE_BLOCKS];
    size_t count, bytes;
} cache = { PTHREAD_MUTEX_INITIALIZER };

static size_t round_up(size_t size, size_t granule)
{
    return (size + granule - 1) & -granule;
}

static struct storage cache_remove(size_t index)
{
    struct storage block = cache.blocks[index];
    memmove(&cache.blocks[index], &cache.blocks[index + 1], (--cache.count - index) * sizeof block);
    cache.bytes -= block.block_size;
    return block;
}

static void cache_shrink(size_t count, size_t bytes)
{
    while (cache.count > count || cache.bytes > bytes) {
        struct storage oldest = cache_remove(0);
        munmap(oldest.block, oldest.block_size);
    }
}

/* A block keeps its stagger, so that the pages it has touched are the ones used again. */
static bool cache_take(struct storage *storage, size_t alignment)
{
    bool found = false;
    if (pthread_mutex_trylock(&cache.lock))
        return false;
    for (size_t i = cache.count; i-- && !found;) {
        found = cache.blocks[i].block_size == storage->block_size && (uintptr_t)cache.blocks[i].data % alignment == 0;
        if (found)
            *storage = cache_remove(i);
    }
    pthread_mutex_unlock(&cache.lock);
    return found;
}

static bool cache_put(const struct storage *storage)
{
    if (storage->block_size > CACHE_BYTES || pthread_mutex_trylock(&cache.lock))
        return false;
    cache_shrink(CACHE_BLOCKS - 1, CACHE_BYTES - storage->block_size);
    cache.blocks[cache.count++] = *storage;
    cache.bytes += storage->block_size;
    pthread_mutex_unlock(&cache.lock);
    return true;
}

static void cache_empty(void)
{
    if (pthread_mutex_trylock(&cache.lock))
        return;
    cache_shrink(0, 0);
    pthread_mutex_unlock(&cache.lock);
}

/* Huge pages need an aligned start: map more than is needed, and trim both ends. */
static char *map_pages(size_t size)
{
    size_t extra = size >= HUGE_PAGE ? HUGE_PAGE : 0;
    char *pages = mmap(NULL, size + extra, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (extra) {
        size_t head = -(uintptr_t)pages % HUGE_PAGE;
        if (head)
            munmap(pages, head);
        pages += head;
        munmap(pages + size, extra - head);
        madvise(pages, size, MADV_HUGEPAGE);
    }
    return pages;
}

static bool allocate_mapped(struct storage *storage, size_t alignment)
{
    if (cache_take(storage, alignment))
        return true;
    if (!(storage->block = map_pages(storage->block_size))) {
        cache_empty();
        if (!(storage->block = map_pages(storage->block_size)))
            return false;
    }
    uintptr_t start = (uintptr_t)storage->block + atomic_fetch_add(&stagger, 1) % STAGGER_COUNT * STAGGER_STEP;
    storage->data = (char *)round_up(start, alignment);
    return true;
}

/* Aligned by hand: posix_memalign misses malloc's per-thread caches. */
static bool allocate_small(struct storage *storage, size_t alignment)
{
    storage->block = malloc(storage->block_size);
    storage->data = (char *)round_up((uintptr_t)storage->block, alignment);
    return storage->block;
}

bool storage_allocate(struct storage *storage, size_t size, size_t alignment, size_t limit)
{
    if (size > limit || alignment > limit)
        return false;
    alignment = alignment > ABI_ALIGNMENT ? alignment : ABI_ALIGNMENT;
    size_t needed = size + alignment + SLACK;
    bool mapped = needed >= SMALLEST_MAPPING;
    struct storage made = { .block_size =
                                mapped ? round_up(needed + STAGGER_COUNT * STAGGER_STEP, SMALLEST_MAPPING) : needed };
    if (atomic_fetch_add(&bytes_in_use, made.block_size) > limit - size ||
        !(mapped ? allocate_mapped : allocate_small)(&made, alignment)) {
        atomic_fetch_sub(&bytes_in_use, made.block_size);
        return false;
    }
    *storage = made;
    return true;
}

void storage_free(struct storage *storage)
{
    atomic_fetch_sub(&bytes_in_use, storage->block_size);
    if (storage->block_size < SMALLEST_MAPPING)
        free(storage->block);
    else if (!cache_put(storage))
        munmap(storage->block, storage->block_size);
}
