/* The work-item vectorizer. A region's scalar function becomes one or both of:
 *
 *   i1 whole_tile(item's parameters, i64 row_step)
 *       Runs all work-items of a tile, with several vectors in flight. Until its first side effect it bets that
 *       bounds checks agree across the tile and that addresses are contiguous; if a bet is lost it returns false,
 *       having done nothing.
 *   void one_vector(item's parameters, i32 count)
 *       Runs the first `count` lanes of one vector, whatever they do.
 *
 * Nothing is chosen here: analysis/ finds the shape of each value and the order of the blocks, and plan/ the tile and
 * the method of each access. */
#pragma once
#include "compiler/plan/plan.h"
#include "compiler/transform/transform.h"

struct region_code {
    const struct region *region;
    bool runs_once;               /* it does the same for every work-item */
    bool has_call;                /* one_vector is not inlined */
    Value whole_tile, one_vector; /* both NULL if a tile is one work-item */
};

/* One for each region. */
struct region_code *vectorize_regions(const struct item *item, const struct plan *plan, const struct regions *regions);

/* Puts vector code in the place of a PASSES_PREFIX function. The plan's tile is one vector of passes. */
void vectorize_passes(const struct item *item, const struct plan *plan, Value function);

void define_lane_operations(const struct ir *ir);

/* Says in `layout` how the device must call it. */
void make_entry(const struct item *item, const struct plan *plan, const struct regions *regions,
                const struct region_code *code, struct code_layout *layout);
