/* Work-item functions and barriers. */
#include "compiler/builtins/primitives.h"

#define BUILTIN __attribute__((overloadable))
#define RANGE (__charcl_box()->range)

/* Tells the optimizer that a number fits an int, as it does in all but the largest ranges. */
static size_t fitted(size_t number)
{
    return __charcl_large_ids() ? number : number & INT_MAX;
}

BUILTIN uint get_work_dim(void) { return RANGE.dims; }
BUILTIN size_t get_global_id(uint dim) { return __charcl_global_id(dim); }
BUILTIN size_t get_local_id(uint dim) { return __charcl_local_id(dim); }
BUILTIN size_t get_group_id(uint dim) { return dim < 3 ? fitted(__charcl_group()->group_id[dim]) : 0; }
BUILTIN size_t get_global_offset(uint dim) { return dim < 3 ? fitted(RANGE.offset[dim]) : 0; }
BUILTIN size_t get_global_size(uint dim) { return dim < 3 ? fitted(RANGE.global_size[dim]) : 1; }
BUILTIN size_t get_local_size(uint dim) { return dim < 3 ? __charcl_group()->size[dim] : 1; }
BUILTIN size_t get_enqueued_local_size(uint dim) { return dim < 3 ? fitted(RANGE.local_size[dim]) : 1; }
BUILTIN size_t get_num_groups(uint dim) { return dim < 3 ? fitted(RANGE.group_count[dim]) : 1; }

static size_t from_offset(uint dim)
{
    return get_global_id(dim) - get_global_offset(dim);
}

BUILTIN size_t get_global_linear_id(void)
{
    return (from_offset(2) * get_global_size(1) + from_offset(1)) * get_global_size(0) + from_offset(0);
}

BUILTIN size_t get_local_linear_id(void) { return __charcl_local_linear_id(); }

static uint items_in_group(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

static uint items_enqueued(void)
{
    return get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
}

static uint sub_groups_for(uint items)
{
    return (items + __charcl_sub_group_size() - 1) / __charcl_sub_group_size();
}

static uint at_most_a_sub_group(uint items)
{
    return __builtin_elementwise_min(items, __charcl_sub_group_size());
}

BUILTIN uint get_sub_group_id(void) { return (__charcl_local_linear_id() - __charcl_sub_group_lane()) / __charcl_sub_group_size(); }
BUILTIN uint get_sub_group_local_id(void) { return __charcl_sub_group_lane(); }
BUILTIN uint get_num_sub_groups(void) { return sub_groups_for(items_in_group()); }
BUILTIN uint get_enqueued_num_sub_groups(void) { return sub_groups_for(items_enqueued()); }
BUILTIN uint get_max_sub_group_size(void) { return __charcl_sub_group_size(); }

BUILTIN uint get_sub_group_size(void)
{
    return at_most_a_sub_group(items_in_group() - get_sub_group_id() * __charcl_sub_group_size());
}

BUILTIN void barrier(cl_mem_fence_flags flags) { __charcl_barrier(); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __charcl_barrier(); }

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (scope >= memory_scope_device && scope <= memory_scope_all_svm_devices)
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
    __charcl_barrier();
}
