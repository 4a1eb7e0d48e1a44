/* Enqueuing from a kernel. The device's services do the work (device/cpu/enqueue.c). */
#include "compiler/builtins/generate.h"

typedef const __private ndrange_t *range_pointer;

int __charcl_service_enqueue_block(queue_t queue, range_pointer range, uint wait_count, const clk_event_t *waits,
                                   clk_event_t *event, uint block, const void *literal, const size_t *local_sizes);
int __charcl_service_enqueue_marker(queue_t queue, uint wait_count, const clk_event_t *waits, clk_event_t *event);
queue_t __charcl_service_default_queue(void);
clk_event_t __charcl_service_create_user_event(void);
void __charcl_service_set_user_event_status(clk_event_t event, int status);
void __charcl_service_retain_event(clk_event_t event);
void __charcl_service_release_event(clk_event_t event);
int __charcl_service_is_valid_event(clk_event_t event);
void __charcl_service_capture_times(clk_event_t event, __global void *times);
uint __charcl_service_block_sub_group_size(uint block);
uint __charcl_service_block_group_size(uint block, range_pointer range);

/* A local size of zero leaves the choice to the device. */
static inline ndrange_t make_ndrange(uint dims, ulong3 offset, ulong3 size, ulong3 local_size)
{
    return (ndrange_t){ dims,
                        { offset.x, offset.y, offset.z },
                        { size.x, size.y, size.z },
                        { local_size.x, local_size.y, local_size.z } };
}

#define SIZES_1(size) (ulong3)(size, 0, 0)
#define SIZES_2(sizes) (ulong3)(sizes[0], sizes[1], 0)
#define SIZES_3(sizes) (ulong3)(sizes[0], sizes[1], sizes[2])
#define DEFINE_NDRANGES(name, dims, T) \
    BUILTIN ndrange_t name(T size) { return make_ndrange(dims, 0, SIZES_##dims(size), 0); } \
    BUILTIN ndrange_t name(T size, T local_size) \
    { \
        return make_ndrange(dims, 0, SIZES_##dims(size), SIZES_##dims(local_size)); \
    } \
    BUILTIN ndrange_t name(T offset, T size, T local_size) \
    { \
        return make_ndrange(dims, SIZES_##dims(offset), SIZES_##dims(size), SIZES_##dims(local_size)); \
    }
DEFINE_NDRANGES(ndrange_1D, 1, size_t)
DEFINE_NDRANGES(ndrange_2D, 2, const __private size_t *)
DEFINE_NDRANGES(ndrange_3D, 3, const __private size_t *)

/* Clang turns enqueue_kernel and the queries into calls of these. It passes a block as two pointers: to its kernel,
 * which the front end has made an index into the module's kernels, and to its literal.
 * Every child starts after its parent's last work-item, which satisfies each of the flags. */
#define INDEX(kernel_pointer) (uint)(uintptr_t)(kernel_pointer)

int __enqueue_kernel_events_varargs(queue_t queue, int flags, range_pointer range, uint wait_count,
                                    const clk_event_t *waits, clk_event_t *event, void *block, void *literal,
                                    uint local_count, const __private size_t *local_sizes)
{
    return __charcl_service_enqueue_block(queue, range, wait_count, waits, event, INDEX(block), literal, local_sizes);
}

int __enqueue_kernel_basic_events(queue_t queue, int flags, range_pointer range, uint wait_count,
                                  const clk_event_t *waits, clk_event_t *event, void *block, void *literal)
{
    return __charcl_service_enqueue_block(queue, range, wait_count, waits, event, INDEX(block), literal, NULL);
}

int __enqueue_kernel_varargs(queue_t queue, int flags, range_pointer range, void *block, void *literal,
                             uint local_count, const __private size_t *local_sizes)
{
    return __charcl_service_enqueue_block(queue, range, 0, NULL, NULL, INDEX(block), literal, local_sizes);
}

int __enqueue_kernel_basic(queue_t queue, int flags, range_pointer range, void *block, void *literal)
{
    return __charcl_service_enqueue_block(queue, range, 0, NULL, NULL, INDEX(block), literal, NULL);
}

uint __get_kernel_work_group_size_impl(void *block, void *literal)
{
    return MAX_WORK_GROUP_SIZE;
}

uint __get_kernel_preferred_work_group_size_multiple_impl(void *block, void *literal)
{
    return __charcl_service_block_sub_group_size(INDEX(block));
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(range_pointer range, void *block, void *literal)
{
    return __charcl_service_block_sub_group_size(INDEX(block));
}

uint __get_kernel_sub_group_count_for_ndrange_impl(range_pointer range, void *block, void *literal)
{
    uint size = __charcl_service_block_sub_group_size(INDEX(block));
    return (__charcl_service_block_group_size(INDEX(block), range) + size - 1) / size;
}

/* SPIR-V has two more queries. */
uint __spirv_max_sub_groups(void *block, void *literal)
{
    return MAX_WORK_GROUP_SIZE / __charcl_service_block_sub_group_size(INDEX(block));
}

uint __spirv_local_size_for_sub_groups(uint count, void *block, void *literal)
{
    return count <= __spirv_max_sub_groups(block, literal) ? count * __charcl_service_block_sub_group_size(INDEX(block)) : 0;
}

BUILTIN int enqueue_marker(queue_t queue, uint wait_count, const clk_event_t *waits, clk_event_t *event)
{
    return __charcl_service_enqueue_marker(queue, wait_count, waits, event);
}

BUILTIN queue_t get_default_queue(void) { return __charcl_service_default_queue(); }
BUILTIN clk_event_t create_user_event(void) { return __charcl_service_create_user_event(); }
BUILTIN void set_user_event_status(clk_event_t event, int status) { __charcl_service_set_user_event_status(event, status); }
BUILTIN void retain_event(clk_event_t event) { __charcl_service_retain_event(event); }
BUILTIN void release_event(clk_event_t event) { __charcl_service_release_event(event); }
BUILTIN bool is_valid_event(clk_event_t event) { return __charcl_service_is_valid_event(event); }

BUILTIN void capture_event_profiling_info(clk_event_t event, clk_profiling_info name, __global void *times)
{
    if (name == CLK_PROFILING_COMMAND_EXEC_TIME)
        __charcl_service_capture_times(event, times);
}
