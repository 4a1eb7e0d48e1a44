/* Copies between global and local memory. The group's last work-item makes the whole copy, and waiting is a barrier.
 * Work-items run in order, so a kernel that leaves out the barrier before a copy still gets what it meant. */
#include "compiler/builtins/generate.h"

static inline bool is_last_item(void)
{
    return get_local_linear_id() == get_local_size(0) * get_local_size(1) * get_local_size(2) - 1;
}

#define DEFINE_COPIES(T, TO, FROM, to_stride, from_stride) \
    BUILTIN event_t async_work_group_copy(TO T *to, const FROM T *from, size_t count, event_t event) \
    { \
        if (is_last_item()) \
            __builtin_memcpy(to, from, count * sizeof(T)); \
        return event; \
    } \
    BUILTIN event_t async_work_group_strided_copy(TO T *to, const FROM T *from, size_t count, size_t stride, \
                                                  event_t event) \
    { \
        if (is_last_item()) \
            for (size_t i = 0; i < count; i++) \
                to[i * to_stride] = from[i * from_stride]; \
        return event; \
    }

/* Vector code walks memory in order, which the hardware's prefetcher follows better than a hint for each lane. */
#define DEFINE_TRANSFERS(N, T) \
    DEFINE_COPIES(T##N, __local, __global, 1, stride) \
    DEFINE_COPIES(T##N, __global, __local, stride, 1) \
    BUILTIN void prefetch(const __global T##N *p, size_t count) {}
FOR_GENTYPES(FOR_TYPES, DEFINE_TRANSFERS)

/* The other sizes and the offsets count elements. */
#define DEFINE_BLOCK_COPIES(TO, FROM) \
    BUILTIN event_t async_work_group_copy_3D3D(TO void *to, size_t to_offset, const FROM void *from, \
                                               size_t from_offset, size_t element_size, size_t width, size_t lines, \
                                               size_t planes, size_t from_line, size_t from_plane, size_t to_line, \
                                               size_t to_plane, event_t event) \
    { \
        if (is_last_item()) \
            for (size_t z = 0; z < planes; z++) \
                for (size_t y = 0; y < lines; y++) \
                    __builtin_memcpy((TO char *)to + (to_offset + z * to_plane + y * to_line) * element_size, \
                                     (const FROM char *)from + \
                                         (from_offset + z * from_plane + y * from_line) * element_size, \
                                     width * element_size); \
        return event; \
    } \
    BUILTIN event_t async_work_group_copy_2D2D(TO void *to, size_t to_offset, const FROM void *from, \
                                               size_t from_offset, size_t element_size, size_t width, size_t lines, \
                                               size_t from_line, size_t to_line, event_t event) \
    { \
        return async_work_group_copy_3D3D(to, to_offset, from, from_offset, element_size, width, lines, 1, from_line, \
                                          0, to_line, 0, event); \
    }
DEFINE_BLOCK_COPIES(__local, __global)
DEFINE_BLOCK_COPIES(__global, __local)

/* One work-item makes all copies, in order. */
BUILTIN void async_work_group_copy_fence(cl_mem_fence_flags flags) {}

#define DEFINE_WAIT(SPACE) BUILTIN void wait_group_events(int count, SPACE event_t *events) { __charcl_barrier(); }
DEFINE_WAIT(__private)
DEFINE_WAIT(__generic)
