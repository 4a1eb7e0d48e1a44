/* What barriers.c, which decides where regions start and what crosses between them, hands to regions.c. */
#pragma once
#include "compiler/transform/transform.h"

enum home { RECOMPUTED = 1, GROUP, FRAME };

/* Where a value waits between regions. */
struct crossing {
    enum home home;
    unsigned depth;  /* of its expression, if it is recomputed */
    uint64_t offset; /* plus one; zero until it has a place */
};

struct start {
    struct region *region;
    struct node *node;
    struct list live; /* the values that its region needs from earlier ones */
    struct map is_live;
};

struct cutter {
    const struct item *item;
    const struct ir *ir;
    struct tile tile;
    struct regions regions;
    struct analysis analysis;
    struct list starts;   /* struct start */
    struct map start_of;  /* its block -> struct start */
    struct map crossings; /* a value -> struct crossing */
    /* If work-items may part ways at barriers, or return early, each notes in its frame where it goes on. */
    bool tracks_items;
    uint64_t next_region_offset;
};

static inline struct start *start_at(const struct cutter *c, const struct node *node)
{
    return node->block ? map_get(&c->start_of, node->block) : NULL;
}

/* barriers.c */
struct set nodes_of(const struct cutter *c, const struct start *start); /* those that the region reaches */
struct crossing *crossing_of(struct cutter *c, Value value);

/* regions.c */
void copy_region(struct cutter *c, const struct start *start);
