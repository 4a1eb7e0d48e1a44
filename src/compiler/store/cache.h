/* The disk cache: bytes by key, shared between processes. Any entry may vanish or be damaged at any time, and the
 * cache is simply off where it cannot be written. */
#pragma once
#include "compiler/store/record.h"

#include <xxhash.h>

typedef XXH128_hash_t cache_key;

/* The key for all that `facts` holds and this build of the driver. */
cache_key cache_key_of(struct writer *facts);

/* The key for one of many things that `key` has. */
static inline cache_key cache_key_below(cache_key key, const void *data, size_t size)
{
    cache_key both[] = { key, XXH3_128bits(data, size) };
    return XXH3_128bits(both, sizeof both);
}

/* Whether there is an entry, intact or not. */
bool cache_has(cache_key key);

/* Gives no data unless there is an intact entry. */
struct bytes cache_read(struct arena *arena, cache_key key);
void cache_write(cache_key key, struct bytes value);
