/* The work-item vectorizer. A region's scalar function becomes one or both of:
 *
 *   i1 whole_tile(item's parameters, i64 row_step)
 *       Runs all work-items of a tile, with several vectors in flight. Until its first side effect it bets that
 *       bounds checks agree across the tile and that addresses are contiguous; if a bet is lost it returns false,
 *       having done nothing.
 *   void one_vector(item's parameters, i32 count)
 *       Runs the first `count` lanes of one vector, whatever they do.
 *
 * tile.c chooses the tile; analysis.h finds the shape of each value and the order of the blocks; coalesce.c joins
 * neighbouring accesses; widen.h writes the code. */
#pragma once
#include "compiler/lower/item.h"

enum { MAX_ROWS = 8, MAX_COPIES = 16 };

/* Why the kernel should run one work-item at a time, on its own vector types; NULL if it should not. */
const char *reason_to_keep_short_vectors(struct lowering *lowering);
