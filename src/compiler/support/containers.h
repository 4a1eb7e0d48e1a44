/* Lists, maps and sets for the passes. They live in an arena that is freed when the compilation ends. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FOR(i, count) for (unsigned i = 0; i < (count); i++)
#define FOR_BITS(i, bits) \
    for (uint32_t i, i##_left = (bits); i##_left && (i = __builtin_ctz(i##_left), 1); i##_left &= i##_left - 1)
#define COUNT(array) (sizeof(array) / sizeof *(array))

struct arena {
    struct arena_page *pages;
    char *next, *end;
};

/* Zeroed memory. If there is none, the compilation ends as it does when LLVM finds none. */
void *arena_alloc(struct arena *arena, size_t size);
void arena_free(struct arena *arena);
#define NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* Zeroed, each of these is empty. */
struct list {
    void **items;
    unsigned count, capacity;
};

void list_add(struct arena *arena, struct list *list, void *item);
bool list_has(const struct list *list, const void *item);

/* Visits items that are added meanwhile, too. */
#define FOR_EACH(type, item, list)                                                                      \
    for (struct {                                                                                       \
             unsigned at;                                                                               \
             bool inside;                                                                               \
         } item##_walk = { 0 };                                                                         \
         !item##_walk.inside && item##_walk.at < (list).count; item##_walk.at++)                        \
        for (type item = (item##_walk.inside = true, (list).items[item##_walk.at]); item##_walk.inside; \
             item##_walk.inside = false)

struct map {
    struct map_slot *slots;
    unsigned count, capacity;
};

void map_put(struct arena *arena, struct map *map, const void *key, void *value);
void *map_get(const struct map *map, const void *key); /* NULL if absent */

/* A set of small numbers, as a sorted list. */
struct set {
    unsigned *items;
    unsigned count, capacity;
};

bool set_add(struct arena *arena, struct set *set, unsigned item); /* false if it was there */
bool set_has(const struct set *set, unsigned item);
