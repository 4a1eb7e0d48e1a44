/* For each byte that a launch has touched, one earlier access of each kind. Records go by address, so arguments that
 * overlap share them. A page has cells as large as all its accesses allow, and only for the kinds that it has seen. */
#pragma once
#include "compiler/check/abi.h"

enum { SHADOW_PAGE = 4096, ITEM_BITS = 12, SITE_BITS = 17, TIME_BITS = 35 };
_Static_assert(MAX_WORK_GROUP_SIZE <= 1 << ITEM_BITS, "a cell must hold any local id");

/* The index of any site that a cell has no room for. */
enum { UNKNOWN_SITE = (1 << SITE_BITS) - 1 };

/* An access, or zeros. */
struct cell {
    uint64_t item : ITEM_BITS, site : SITE_BITS, time : TIME_BITS;
};

struct shadow_page {
    uintptr_t number;
    struct shadow_page *next;
    unsigned shift;                         /* a cell covers 1 << shift bytes */
    struct cell *cells[CHECK_ACCESS_KINDS]; /* or NULL */
};

struct shadow {
    struct shadow_page **buckets;
    size_t mask, count;
};

/* Returns false when out of memory. */
bool shadow_open(struct shadow *shadow);

/* The page of a range that does not leave it, with cells of that kind whose bounds fit the range. NULL when out of
 * memory. */
struct shadow_page *shadow_prepare(struct shadow *shadow, uintptr_t address, size_t size, unsigned kind);

void shadow_forget(struct shadow *shadow);
void shadow_close(struct shadow *shadow);

/* The page around an address, or NULL. */
static inline struct shadow_page *shadow_lookup(const struct shadow *shadow, uintptr_t address)
{
    struct shadow_page *page = shadow->buckets[address / SHADOW_PAGE & shadow->mask];
    while (page && page->number != address / SHADOW_PAGE)
        page = page->next;
    return page;
}
