/* Changes to the item function that keep its meaning. Each file's header says what its pass takes and leaves;
 * driver/pipeline.c has their order. A pass that takes an analysis makes it stale if it returns true. */
#pragma once
#include "compiler/analysis/address.h"
#include "compiler/lower/lower.h"

/* optimize.c */
bool suits_a_draft(const struct item *item);
void simplify_item(const struct item *item);
void split_short_vectors(const struct item *item);
void optimize_item(const struct item *item);
void vectorize_within_item(const struct item *item, bool loops, bool components);

void expand_for_lanes(const struct item *item);
void use_tallies(const struct item *item, struct code_layout *layout);
bool split_local_records(const struct analysis *a, bool along_loops, uint64_t *local_size);
bool select_from_short_arrays(const struct analysis *a);
bool select_among_variables(const struct item *item);
bool split_stepping_pointers(const struct analysis *a);
bool unroll_walks(const struct analysis *a);
struct counted_loop;
void spread_passes(const struct item *item, const struct counted_loop *loop, unsigned lanes);
void note_steps_across_barriers(const struct analysis *a);

/* The private memory of a row of a tile: `item_size` bytes for each of its columns. */
struct frame {
    unsigned columns;
    uint64_t item_size;
};

void place_private_memory(const struct item *item, struct tile tile, struct frame *frame);
void place_side_by_side(const struct ir *ir, struct frame *frame, Value alloca);

/* Takes `size` bytes of each work-item's private memory. Returns their offset in the frame. */
uint64_t reserve_private(struct frame *frame, uint64_t size, unsigned alignment);

/* A part of the item function that no barrier interrupts. */
struct region {
    unsigned number; /* from 1; 0 is the kernel's end */
    Value function;
    struct set successors;
    struct list kept; /* struct kept_value: what it writes to ITEM_KEEP */
};

struct kept_value {
    Type type;
    unsigned offset;
};

struct regions {
    struct list all;    /* struct region */
    unsigned kept_size; /* the bytes that they hand on once for the whole group */
    struct frame frame; /* with what they hand on for each work-item */
};

/* The item function is gone afterwards, unless it is the only region. */
struct regions cut_at_barriers(const struct item *item, struct tile tile, struct frame frame);

/* Those that a whole group passes in step, once nothing will move across them. */
void drop_barriers(const struct ir *ir);

/* parts.c. The second takes a list of struct loop, and returns whether it had any. */
void outline_scalar_parts(const struct item *item, struct regions *regions);
bool outline_loops(const struct ir *ir, struct list loops);
void coalesce_function(const struct item *item, struct tile tile, Value function);
void coalesce_accesses(const struct item *item, struct tile tile, const struct regions *regions);
