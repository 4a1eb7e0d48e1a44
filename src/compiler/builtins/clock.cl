/* cl_khr_kernel_clock. The processor's time-stamp counter is common to all cores, so it serves every scope. */
#include "compiler/builtins/generate.h"

#define DEFINE_CLOCK(scope) \
    BUILTIN ulong clock_read_##scope(void) { return __builtin_readcyclecounter(); } \
    BUILTIN uint2 clock_read_hilo_##scope(void) \
    { \
        ulong ticks = clock_read_##scope(); \
        return (uint2)(ticks, ticks >> 32); \
    }
DEFINE_CLOCK(device)
DEFINE_CLOCK(work_group)
DEFINE_CLOCK(sub_group)
