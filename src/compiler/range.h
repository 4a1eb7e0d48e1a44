/* How a range is cut into work-groups, for the driver and for charcl-cc alike. */
#pragma once
#include "compiler/kernel.h"

#include <sys/param.h>

static inline void ndrange_count_groups(struct ndrange *range)
{
    for (int d = 0; d < 3; d++)
        range->group_count[d] = range->global_size[d] <= range->local_size[d]
                                    ? range->global_size[d] != 0
                                    : (range->global_size[d] - 1) / range->local_size[d] + 1;
}

static inline uint64_t volume(const uint64_t size[3])
{
    return size[0] * size[1] * size[2];
}

enum {
    SMALLEST_GROUP = 32, /* a few vectors */
    LARGEST_GROUP = 256, /* what kernels written for GPUs can be trusted to cope with */
    GROUPS_PER_UNIT = 8, /* enough to balance */
};

/* Prefers a power of two, which fills whole vectors. */
static inline uint64_t good_divisor(uint64_t size, uint64_t limit)
{
    uint64_t power = MIN(size & -size, (uint64_t)1 << (63 - __builtin_clzll(limit)));
    if (power >= SMALLEST_GROUP)
        return power;
    uint64_t divisor = MIN(size, limit);
    while (size % divisor)
        divisor--;
    return divisor;
}

/* Sets the local size for a launch that gives none. No global size is zero. */
static inline void ndrange_choose_local_size(struct ndrange *range, const struct kernel_description *kernel,
                                             unsigned compute_units)
{
    if (kernel->required_size[0]) {
        for (int d = 0; d < 3; d++)
            range->local_size[d] = kernel->required_size[d];
        return;
    }
    if (kernel->required_sub_groups) {
        range->local_size[0] = (uint64_t)kernel->required_sub_groups * kernel->sub_group_size;
        range->local_size[1] = range->local_size[2] = 1;
        return;
    }
    uint64_t room = LARGEST_GROUP, items = volume(range->global_size);
    while (room > SMALLEST_GROUP && room * GROUPS_PER_UNIT * compute_units > items)
        room /= 2;
    for (int d = 0; d < 3; d++) {
        uint64_t size = range->global_size[d], local = size;
        if (size > room)
            local = good_divisor(size, room);
        /* A row whose length has no useful divisor is better off with a short last group, or as one long one. */
        if (d == 0 && local < MIN(size, SMALLEST_GROUP / 2))
            local = kernel->needs_uniform_groups ? good_divisor(size, LARGEST_GROUP) : room;
        range->local_size[d] = local;
        if (local > 1)
            room = MAX(room / local, 1);
    }
}
