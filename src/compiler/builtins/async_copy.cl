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

#define DEFINE_WAIT(SPACE) BUILTIN void wait_group_events(int count, SPACE event_t *events) { __charcl_barrier(); }
DEFINE_WAIT(__private)
DEFINE_WAIT(__generic)
