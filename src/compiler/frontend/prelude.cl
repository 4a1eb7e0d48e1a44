/* What comes before every program. Left to itself, Clang would first look for its header in the current folder. */
#pragma clang system_header
#include "opencl-c-base.h"

/* That header's is no constant. */
#undef NAN
#define NAN __builtin_bit_cast(float, INT_MAX)

/* Extensions that Clang does not know. */

#ifdef cl_khr_extended_async_copies
#pragma OPENCL EXTENSION cl_khr_extended_async_copies : begin
#define __DECLARE_COPIES(TO, FROM) \
    __attribute__((overloadable)) event_t async_work_group_copy_2D2D( \
        TO void *, size_t, const FROM void *, size_t, size_t, size_t, size_t, size_t, size_t, event_t); \
    __attribute__((overloadable)) event_t async_work_group_copy_3D3D( \
        TO void *, size_t, const FROM void *, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, \
        event_t);
__DECLARE_COPIES(__local, __global)
__DECLARE_COPIES(__global, __local)
#undef __DECLARE_COPIES
#pragma OPENCL EXTENSION cl_khr_extended_async_copies : end
#endif

#ifdef cl_khr_async_work_group_copy_fence
#pragma OPENCL EXTENSION cl_khr_async_work_group_copy_fence : begin
__attribute__((overloadable)) void async_work_group_copy_fence(cl_mem_fence_flags);
#pragma OPENCL EXTENSION cl_khr_async_work_group_copy_fence : end
#endif
