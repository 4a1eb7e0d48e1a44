/* How many vectors a tile has, and how they lie: enough to hide latencies and to share scalar work, but no more than
 * registers and caches hold. */
#include "compiler/plan/survey.h"

#include <sys/param.h>

/* Sizes are in vector instructions. These only pick the first tile that runs: the tuner also tries twice and half of
 * it. */
enum {
    DIVERGENT_BUDGET = 192, /* about what a core's scheduler holds; past it, idle lanes cost more than latency does */
    TINY_KERNEL = 12,       /* about what the loop over tiles costs, with its bets */
    USUAL_ROWS = 8,         /* each takes an integer register for each of its addresses */
    LONG_CHAIN = 24,        /* a core overlaps shorter ones by itself */
    CROWDED_CHAIN = 600,    /* four longer ones than this tend to spill more than they gain */
    TEMPORARIES = 5,        /* registers that all vectors in flight can share */
    FEWEST_ACROSS = 8,      /* tiles in a row of the range: those at its edges tend to lose their bets */
    FEWEST_TILES = 16,      /* in a range, for the threads to share */
};

uint64_t extent_of(const struct item *item, struct tile tile, enum way way)
{
    uint64_t size;
    unsigned dim = dimension_of(tile, way);
    if (!item->ignores_groups)
        return known_box_field(item, offsetof(struct ndrange, local_size[dim]), &size) ? size : 0;
    return known_box_field(item, offsetof(struct ndrange, global_size[dim]), &size) ? size : 0;
}

uint64_t row_length(const struct item *item, struct tile tile)
{
    return extent_of(item, tile, ALONG) *
           (item->linear ? extent_of(item, tile, DOWN) * extent_of(item, tile, DEEP) : 1);
}

/* The most steps, up to a power of two, that leave little of the extent to the slower code for single vectors. */
static unsigned steps_within(uint64_t extent, unsigned step, unsigned most)
{
    unsigned steps = most;
    while (steps > 1 && (extent < (uint64_t)steps * step || extent % ((uint64_t)steps * step) > extent / 8))
        steps /= 2;
    return steps;
}

static unsigned copies_wanted(const struct survey *survey, bool has_rows)
{
    const struct hot_part *hot = &survey->hot;
    if (!hot->loop) /* the processor overlaps tiles by itself */
        return hot->gathers ? 1 : survey->size <= TINY_KERNEL ? 4 : 2;
    if (hot->streams && !hot->diverges && !has_rows) /* each pass jumps far ahead, so it should take many cache lines */
        return hot->gathers ? MAX_COPIES / 2 : MAX_COPIES;
    if (hot->gathers)
        return hot->chases || hot->shares_loads ? 4 : 2;
    if (hot->diverges)
        return has_rows ? 4 : 2;
    if (hot->has_barrier && !hot->shares_loads) /* no chain outlasts a region, and masks are few */
        return 4;
    return hot->has_gathers ? 4 : 8; /* each lane that gathers keeps a line of its own in the cache */
}

static bool copies_fit(const struct item *item, struct tile tile, const struct survey *survey, unsigned copies)
{
    const struct hot_part *hot = &survey->hot;
    unsigned registers = hot->registers + (hot->diverges && !item->target->has_mask_registers);
    uint64_t items = extent_of(item, tile, ALONG) * extent_of(item, tile, DOWN) * extent_of(item, tile, DEEP);
    if (item->ignores_groups && items && items < (uint64_t)FEWEST_TILES * copies * tile.lanes)
        return false;
    return copies * survey->size <= item->target->decoded_instructions &&
           (!hot->diverges || copies * hot->size <= DIVERGENT_BUDGET) &&
           copies * registers + TEMPORARIES <= item->target->vector_registers;
}

/* Long rows suit streams of data. Several rows suit shared loads, and branches, on which near neighbours agree. */
static struct tile arrange(const struct item *item, struct tile tile, const struct hot_part *hot, unsigned copies)
{
    uint64_t width = row_length(item, tile), height = item->linear ? 1 : extent_of(item, tile, DOWN), across;
    bool is_large = item->ignores_groups; /* as far as we can tell, where a size changes */
    width = width ? width : is_large ? 2 * tile.lanes : tile.lanes;
    height = height ? height : is_large && item->recipe->has_rows ? USUAL_ROWS : 1;

    if (hot->diverges || hot->shares_loads)
        tile.rows = steps_within(height, 1, MIN(copies, 4));
    tile.vectors = steps_within(width, tile.lanes, copies / tile.rows);
    if (!item->linear && known_box_field(item, offsetof(struct ndrange, global_size[tile.axis]), &across))
        while (tile.vectors > 1 && FEWEST_ACROSS * tile_columns(tile) > across)
            tile.vectors /= 2;
    if (!hot->streams || hot->shares_loads) /* each row is one more stream for the prefetcher */
        tile.rows = steps_within(height, 1, MIN(copies / tile.vectors, USUAL_ROWS));
    return tile;
}

/* Tiles below each other reach the same strip of a matrix, which the next one then finds in the cache. */
unsigned rows_in_a_band(const struct item *item, struct tile tile, const struct hot_part *hot)
{
    enum { TALLEST_BAND = 64 }; /* each row keeps a few lines, and all must stay in the first cache */
    if (!(hot->loop ? hot->shares_loads : hot->transposes) || !item->ignores_groups || item->linear)
        return 0;
    uint64_t across = howmany(extent_of(item, tile, ALONG), tile_columns(tile)) * extent_of(item, tile, DEEP);
    unsigned rows = TALLEST_BAND;
    while (rows > tile.rows && across * (extent_of(item, tile, DOWN) / rows) < 2 * FEWEST_TILES)
        rows /= 2;
    return rows > tile.rows ? rows : 0;
}

struct tile add_vectors_in_flight(const struct item *item, struct tile tile, const struct survey *survey)
{
    unsigned copies = copies_wanted(survey, item->recipe->has_rows);
    while (copies > 1 && !copies_fit(item, tile, survey, copies))
        copies /= 2;
    tile = arrange(item, tile, &survey->hot, copies);

    /* A stride that holds across one vector, as in `id % 32`, may not hold across several. */
    for (; tile.vectors > 1; tile.vectors /= 2) {
        struct analysis analysis = analyse(item, item->function, tile, WHOLE_TILE);
        if (survey_kernel(&analysis).vector_cost < 1.25 * survey->vector_cost)
            break;
    }
    return tile;
}

/* A long chain of operations on the kernel's own vectors leaves room for other work-items' chains. */
unsigned items_in_flight(const struct item *item, struct tile tile, const struct hot_part *hot)
{
    if (hot->size < LONG_CHAIN && (!hot->loop || hot->diverges || hot->gathers))
        return 1;
    unsigned items = hot->size <= CROWDED_CHAIN ? 4 : 2;
    while (items > 1 && items * hot->size > item->target->decoded_instructions)
        items /= 2;
    return steps_within(row_length(item, tile) ? row_length(item, tile) : items, 1, items);
}

bool has_common_passes(const struct analysis *a, const struct loop *loop)
{
    if (a->scope != WHOLE_TILE || !a->item->recipe->tuned || !a->plans[loop->end - 1].diverges)
        return false;
    unsigned size = 0;
    for (unsigned i = loop->header->index; i < loop->end; i++) {
        const struct node *node = a->cfg.nodes[i];
        bool leaves = false;
        FOR_EACH(struct node *, succ, node->succs)
            leaves |= !loop_contains(loop, succ);
        if (node->loop != loop || leaves != (i == loop->end - 1) || leaves != list_has(&node->succs, loop->header))
            return false;
        FOR_INSTS(inst, node->block) {
            /* Ragged rows have few passes in common. */
            if (ir_is_plain_access(inst) && shape_of(a, ir_address(inst)).kind == VARYING)
                return false;
            size++;
        }
    }
    return size * a->tile.vectors * a->tile.rows <= a->item->target->decoded_instructions / 2;
}
