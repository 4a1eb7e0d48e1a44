/* Blocks of one size, kept for reuse. Commands are made on one thread and freed on another, which is malloc's
 * slowest case. Any thread may give a block back, but only one at a time may take. */
#pragma once
#include <stdatomic.h>
#include <stddef.h>

struct spares {
    struct spare *at_hand;
    struct spare *_Atomic returned;
    atomic_uint returned_count;
};

/* A block that was given back, or a new one; NULL when out of memory. */
void *spares_take(struct spares *spares, size_t size);
void spares_give(struct spares *spares, void *block);
void spares_free(struct spares *spares);
