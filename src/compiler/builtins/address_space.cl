/* The generic address space. All spaces share one range of addresses, so a pointer's is that of its arena. */
#include "compiler/builtins/generate.h"

static inline bool is_within(const void *p, const __global char *begin, const __global char *end)
{
    return (uintptr_t)p - (uintptr_t)begin < (uintptr_t)end - (uintptr_t)begin;
}

static inline bool is_local(const void *p)
{
    return is_within(p, __charcl_box()->local_begin, __charcl_box()->local_end);
}

static inline bool is_private(const void *p)
{
    return is_within(p, __charcl_box()->private_begin, __charcl_box()->private_end);
}

/* Clang turns to_global and its like into calls of these. */
__global void *__to_global(void *p)
{
    return (__global void *)((is_local(p) | is_private(p)) ? NULL : p);
}

__local void *__to_local(void *p)
{
    return (__local void *)(is_local(p) ? p : NULL);
}

__private void *__to_private(void *p)
{
    return (__private void *)(is_private(p) ? p : NULL);
}

BUILTIN cl_mem_fence_flags get_fence(const void *p)
{
    return is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(void *p)
{
    return get_fence((const void *)p);
}
