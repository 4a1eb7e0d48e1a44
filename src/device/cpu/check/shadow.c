#include "device/cpu/check/shadow.h"

#include <stdlib.h>

enum { FIRST_BUCKETS = 256, LARGEST_CELL = 16 };

bool shadow_open(struct shadow *shadow)
{
    *shadow = (struct shadow){ calloc(FIRST_BUCKETS, sizeof *shadow->buckets), FIRST_BUCKETS - 1 };
    return shadow->buckets;
}

static void insert(struct shadow *shadow, struct shadow_page *page)
{
    page->next = shadow->buckets[page->number & shadow->mask];
    shadow->buckets[page->number & shadow->mask] = page;
    shadow->count++;
}

static void grow(struct shadow *shadow)
{
    size_t count = 4 * (shadow->mask + 1);
    struct shadow larger = { calloc(count, sizeof *shadow->buckets), count - 1 };
    if (!larger.buckets)
        return; /* the chains get longer */
    for (size_t i = 0; i <= shadow->mask; i++) {
        for (struct shadow_page *page = shadow->buckets[i], *next; page; page = next) {
            next = page->next;
            insert(&larger, page);
        }
    }
    free(shadow->buckets);
    *shadow = larger;
}

static struct shadow_page *find_or_add(struct shadow *shadow, uintptr_t address)
{
    struct shadow_page *page = shadow_lookup(shadow, address);
    if (page || !(page = malloc(sizeof *page)))
        return page;
    *page = (struct shadow_page){ address / SHADOW_PAGE, .shift = __builtin_ctz(LARGEST_CELL) };
    if (shadow->count > shadow->mask)
        grow(shadow);
    insert(shadow, page);
    return page;
}

static bool split_cells(struct shadow_page *page, unsigned shift)
{
    for (int kind = 0; kind < CHECK_ACCESS_KINDS; kind++) {
        if (!page->cells[kind])
            continue;
        struct cell *cells = realloc(page->cells[kind], (SHADOW_PAGE >> shift) * sizeof *cells);
        if (!cells)
            return false;
        for (size_t i = SHADOW_PAGE >> shift; i--;)
            cells[i] = cells[i >> (page->shift - shift)];
        page->cells[kind] = cells;
    }
    page->shift = shift;
    return true;
}

struct shadow_page *shadow_prepare(struct shadow *shadow, uintptr_t address, size_t size, unsigned kind)
{
    struct shadow_page *page = find_or_add(shadow, address);
    unsigned shift = __builtin_ctzll(address | size);
    if (!page || (shift < page->shift && !split_cells(page, shift)))
        return NULL;
    if (!page->cells[kind])
        page->cells[kind] = calloc(SHADOW_PAGE >> page->shift, sizeof(struct cell));
    return page->cells[kind] ? page : NULL;
}

void shadow_forget(struct shadow *shadow)
{
    for (size_t i = 0; shadow->buckets && i <= shadow->mask; i++) {
        for (struct shadow_page *page = shadow->buckets[i], *next; page; page = next) {
            next = page->next;
            for (int kind = 0; kind < CHECK_ACCESS_KINDS; kind++)
                free(page->cells[kind]);
            free(page);
        }
        shadow->buckets[i] = NULL;
    }
    shadow->count = 0;
}

void shadow_close(struct shadow *shadow)
{
    shadow_forget(shadow);
    free(shadow->buckets);
}
