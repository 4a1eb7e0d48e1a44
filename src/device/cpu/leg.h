/* A launch runs as one leg, or as several in a row. A leg is a slab of whole work-groups that one variant of the
 * kernel runs, cut into pieces to suit that variant. So any variant can take over where any other has stopped. */
#pragma once
#include "device/cpu/launch.h"
#include "device/cpu/pool.h"

struct leg {
    struct launch *launch;
    const struct kernel_code *code;
    uint64_t start[3], size[3]; /* in work-items, from the range's offset */
    uint64_t first_group[3];
    uint64_t piece_size[3], piece_count[3];
    uint64_t pieces_done; /* by leg_run_briefly */
};

/* Cuts the leg into pieces for its code. */
void leg_cut(struct leg *leg);

/* Ends a leg that has been cut after about `items`, or later if it would have fewer than `least_pieces`. */
void leg_shorten(struct leg *leg, double items, uint64_t least_pieces);

/* Makes the leg cover all of the range that lies after it, and returns false if there is none. */
bool leg_advance(struct leg *leg);

/* Whether all threads can have their private memory at once. If not, the launch fails. */
bool leg_fits_in_memory(const struct leg *leg);

/* Runs pieces on this thread until none is left, and returns true, or until the coarse clock moves. */
bool leg_run_briefly(struct leg *leg);

/* A split_body, for the pieces that are left of a leg. */
void leg_run_pieces(void *leg, struct chunk *chunk);
