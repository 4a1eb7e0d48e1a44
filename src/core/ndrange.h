/* Cutting an NDRange into work-groups. */
#pragma once
#include "compiler/kernel.h"
#include "core/device.h"

/* An NDRange as the application or a kernel gives it. */
struct range_request {
    cl_uint dims;
    const size_t *offset, *global_size, *local_size;
};

cl_int describe_range(struct ndrange *range, cl_device_id device, const struct kernel_description *kernel,
                      struct range_request request);

/* Sets the local size for a launch that gives none. No global size is zero. */
void ndrange_choose_local_size(struct ndrange *range, const struct kernel_description *kernel, unsigned compute_units);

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
