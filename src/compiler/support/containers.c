#include "compiler/support/containers.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* llvm::report_bad_alloc_error, which the C interface lacks. */
_Noreturn void report_bad_alloc(const char *reason, bool diagnose) __asm__("_ZN4llvm22report_bad_alloc_errorEPKcb");

enum { PAGE_SIZE = 64 << 10 };

struct arena_page {
    struct arena_page *next;
    max_align_t data[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + alignof(max_align_t)) & -alignof(max_align_t);
    if (size > (size_t)(arena->end - arena->next)) {
        size_t room = size > PAGE_SIZE ? size : PAGE_SIZE;
        struct arena_page *page = calloc(1, sizeof *page + room);
        if (!page)
            report_bad_alloc("no memory for the compiler's passes", false);
        page->next = arena->pages;
        *arena = (struct arena){ page, (char *)page->data, (char *)page->data + room };
    }
    arena->next += size;
    return arena->next - size;
}

void arena_free(struct arena *arena)
{
    for (struct arena_page *page = arena->pages, *next; page; page = next) {
        next = page->next;
        free(page);
    }
    *arena = (struct arena){ 0 };
}

static void *with_room(struct arena *arena, void *items, size_t item_size, unsigned count, unsigned *capacity)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

void list_add(struct arena *arena, struct list *list, void *item)
{
    list->items = with_room(arena, list->items, sizeof item, list->count, &list->capacity);
    list->items[list->count++] = item;
}

bool list_has(const struct list *list, const void *item)
{
    FOR(i, list->count)
        if (list->items[i] == item)
            return true;
    return false;
}

struct map_slot {
    const void *key;
    void *value;
};

static struct map_slot *slot_for(const struct map *map, const void *key)
{
    unsigned at = (uintptr_t)key * 0x9e3779b97f4a7c15 >> 32;
    for (;; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

static void grow(struct arena *arena, struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 16;
    map->slots = NEW(arena, struct map_slot, map->capacity);
    FOR(i, old.capacity)
        if (old.slots[i].key)
            *slot_for(map, old.slots[i].key) = old.slots[i];
}

void map_put(struct arena *arena, struct map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    struct map_slot *slot = slot_for(map, key);
    map->count += !slot->key;
    *slot = (struct map_slot){ key, value };
}

void *map_get(const struct map *map, const void *key)
{
    return map->capacity ? slot_for(map, key)->value : NULL;
}

static unsigned position_in(const struct set *set, unsigned item)
{
    unsigned low = 0, high = set->count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (set->items[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool set_has(const struct set *set, unsigned item)
{
    unsigned at = position_in(set, item);
    return at < set->count && set->items[at] == item;
}

bool set_add(struct arena *arena, struct set *set, unsigned item)
{
    if (set_has(set, item))
        return false;
    unsigned at = position_in(set, item);
    set->items = with_room(arena, set->items, sizeof item, set->count, &set->capacity);
    memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof item);
    set->items[at] = item;
    return true;
}
