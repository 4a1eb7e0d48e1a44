/* Two accesses race if they overlap, one writes, not both are atomic, and neither precedes the other. */
#pragma once
#include "device/cpu/check/checker.h"

/* Records an access to a tracked object. A plain write gives its `value`, before making it. */
void races_track(struct checker *checker, const struct access *access, const char *value);

static inline struct cell cell_for(const struct checker *checker, const struct access *access)
{
    uint32_t site = access->site->index;
    return (struct cell){ access->item, site < UNKNOWN_SITE ? site : UNKNOWN_SITE, checker->order.now };
}

/* Does the same without a call, for most accesses: a plain and harmless one to one cell, where no atomics have been.
 * Returns false, having done nothing, for any other. */
__attribute__((always_inline)) static inline bool races_track_quickly(struct checker *checker,
                                                                      const struct access *access, unsigned kind)
{
    const struct order *order = &checker->order;
    const struct shadow_page *page = shadow_lookup(&checker->shadow, access->address);
    if (!page || !page->cells[kind] || page->cells[CHECK_ATOMIC] || page->cells[CHECK_ATOMIC | CHECK_WRITE] ||
        access->size != 1u << page->shift || access->address & (access->size - 1) || order->has_finer_sync)
        return false;
    bool is_local = access->object->space == MEMORY_LOCAL;
    size_t index = access->address % SHADOW_PAGE >> page->shift;
    struct cell write = page->cells[CHECK_WRITE] ? page->cells[CHECK_WRITE][index] : (struct cell){ 0 };
    struct cell read = page->cells[CHECK_READ] ? page->cells[CHECK_READ][index] : (struct cell){ 0 };
    bool follows_read = order_plainly_precedes(order, read, access->item, is_local);
    if (!order_plainly_precedes(order, write, access->item, is_local) || (kind == CHECK_WRITE && !follows_read))
        return false;
    if (follows_read)
        page->cells[kind][index] = cell_for(checker, access);
    return true;
}
