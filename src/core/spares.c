#include "core/spares.h"

#include <stdlib.h>

enum { MAX_RETURNED = 1024 };

struct spare {
    struct spare *next;
};

void *spares_take(struct spares *spares, size_t size)
{
    struct spare *spare = spares->at_hand;
    if (!spare) {
        if (!(spare = atomic_exchange(&spares->returned, NULL)))
            return malloc(size);
        atomic_store_explicit(&spares->returned_count, 0, memory_order_relaxed);
    }
    spares->at_hand = spare->next;
    return spare;
}

void spares_give(struct spares *spares, void *block)
{
    /* The count need not be exact. */
    unsigned count = atomic_load_explicit(&spares->returned_count, memory_order_relaxed);
    if (count >= MAX_RETURNED) {
        free(block);
        return;
    }
    atomic_store_explicit(&spares->returned_count, count + 1, memory_order_relaxed);
    struct spare *spare = block;
    spare->next = atomic_load_explicit(&spares->returned, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&spares->returned, &spare->next, spare))
        continue;
}

static void free_list(struct spare *spare)
{
    for (struct spare *next; spare; spare = next) {
        next = spare->next;
        free(spare);
    }
}

void spares_free(struct spares *spares)
{
    free_list(spares->at_hand);
    free_list(spares->returned);
}
