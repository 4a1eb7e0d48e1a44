/* Which earlier accesses happen before a work-item's next one. One clock ticks at the start of each group, at barriers
 * and at releases, so a time tells an access's group and which of these it precedes.
 *
 * Atomics order an access if its work-item has released since, and the other has acquired some release made since.
 * That need not be the same release: such a test can miss a race but cannot invent one, and needs no vector clocks. */
#pragma once
#include "device/cpu/check/shadow.h"

enum { PUBLISHED_SLOTS = 1024 };

/* Each time in these structs is a bound: it covers the accesses made before it. Pairs are indexed by `is_local`. */
struct order {
    uint64_t now, group_start;
    uint64_t barrier[2];
    bool has_fence;      /* or a release, since the last barrier; the next then orders all memory */
    bool has_finer_sync; /* sub-group barriers or atomics have ordered something in this launch */
    bool is_exhausted;   /* of memory or of times */

    uint32_t most_items, sub_group_size;
    struct item_times *items;
    struct group_times *groups;
    size_t group_count, group_capacity;
    uint64_t acquired_by_any, acquired_by_all; /* in this group */
    uint64_t published[PUBLISHED_SLOTS];       /* by a hash of the atomic's address */
};

/* Takes zeros. Returns false when out of memory. */
bool order_open(struct order *order, uint32_t most_items, uint32_t sub_group_size);
void order_close(struct order *order);

void order_start_group(struct order *order);
void order_barrier(struct order *order, uint32_t fences);
void order_sub_group_barrier(struct order *order, uint32_t item, uint32_t fences);
void order_fence(struct order *order, uint32_t item);
void order_atomic(struct order *order, uint32_t item, const struct check_site *site, uintptr_t address, bool is_local);

/* The linear number of the group that ran at that time. */
size_t order_group_at(const struct order *order, uint64_t time);

/* By the order of groups, work-items and barriers. True of an empty cell too, and of what earlier groups left in local
 * memory. */
static inline bool order_plainly_precedes(const struct order *order, struct cell access, uint32_t item, bool is_local)
{
    if (access.time < order->group_start)
        return is_local || !access.time;
    return access.time < order->barrier[is_local] || access.item == item;
}

/* By sub-group barriers and atomics as well. */
bool order_precedes(const struct order *order, struct cell access, uint32_t item, bool is_local);
