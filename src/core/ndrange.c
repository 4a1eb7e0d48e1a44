#include "core/ndrange.h"
#include "core/log.h"

#include <inttypes.h>

static cl_int check_local_size(const struct ndrange *range, const struct kernel_description *kernel)
{
    uint64_t items = 1;
    for (int d = 0; d < 3; d++) {
        uint64_t size = range->local_size[d];
        REQUIRE(size <= MAX_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE);
        REQUIRE_OR_SAY(!kernel->required_size[0] || size == kernel->required_size[d], CL_INVALID_WORK_GROUP_SIZE,
                       "kernel '%s' requires a local size of %u in dimension %d, not %" PRIu64, kernel->name,
                       kernel->required_size[d], d, size);
        REQUIRE_OR_SAY(!kernel->needs_uniform_groups || range->group_count[d] * size == range->global_size[d],
                       CL_INVALID_WORK_GROUP_SIZE,
                       "the local size %" PRIu64 " does not divide the global size %" PRIu64
                       " of kernel '%s' in dimension %d",
                       size, range->global_size[d], kernel->name, d);
        items *= size;
    }
    REQUIRE_OR_SAY(items <= MAX_WORK_GROUP_SIZE, CL_INVALID_WORK_GROUP_SIZE,
                   "a group of %" PRIu64 " work-items is larger than the device's limit of %d", items,
                   MAX_WORK_GROUP_SIZE);
    REQUIRE_OR_SAY(!kernel->required_sub_groups ||
                       howmany(items, kernel->sub_group_size) == kernel->required_sub_groups,
                   CL_INVALID_WORK_GROUP_SIZE, "kernel '%s' requires %u sub-groups of %u work-items in a group",
                   kernel->name, kernel->required_sub_groups, kernel->sub_group_size);
    return CL_SUCCESS;
}

cl_int describe_range(struct ndrange *range, cl_device_id device, const struct kernel_description *kernel,
                      struct range_request request)
{
    REQUIRE(request.dims >= 1 && request.dims <= 3, CL_INVALID_WORK_DIMENSION);
    *range = (struct ndrange){ request.dims, .global_size = { 1, 1, 1 }, .local_size = { 1, 1, 1 } };
    uint64_t items = 1;
    bool is_countable = true;
    for (cl_uint d = 0; d < request.dims; d++) {
        range->offset[d] = request.offset ? request.offset[d] : 0;
        range->global_size[d] = request.global_size ? request.global_size[d] : 0;
        range->local_size[d] = request.local_size ? request.local_size[d] : 1;
        REQUIRE(range->offset[d] <= SIZE_MAX - range->global_size[d], CL_INVALID_GLOBAL_OFFSET);
        is_countable &= !__builtin_mul_overflow(items, range->global_size[d], &items);
    }
    if (!range->global_size[0] || !range->global_size[1] || !range->global_size[2])
        return CL_SUCCESS; /* nothing will run */
    if (!request.local_size)
        ndrange_choose_local_size(range, kernel, device->units.count);
    REQUIRE(range->local_size[0] && range->local_size[1] && range->local_size[2], CL_INVALID_WORK_GROUP_SIZE);
    ndrange_count_groups(range);
    TRY(check_local_size(range, kernel));
    REQUIRE(is_countable, CL_INVALID_GLOBAL_WORK_SIZE);
    return CL_SUCCESS;
}
