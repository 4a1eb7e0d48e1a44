/* The disk cache: bytes by key, shared between processes. Any entry may vanish or be damaged at any time, and the
 * cache is simply off where it cannot be written. */
#pragma once
#include "compiler/store/record.h"

#include <xxhash.h>

typedef XXH128_hash_t cache_key;

/* The key for all that `facts` holds and this build of the driver. */
cache_key cache_key_of(struct writer *facts);

/* Gives no data unless there is an intact entry. */
struct bytes cache_read(struct arena *arena, cache_key key);
void cache_write(cache_key key, struct bytes value);
