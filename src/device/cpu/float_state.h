/* Commands round to nearest, keep denormals and trap on nothing, and leave their thread's modes and flags as they were.
 */
#pragma once

#ifdef __x86_64__
/* Kernels use no x87 instruction, and fegetenv and fesetenv would cost more than all the rest of a launch. */
typedef unsigned float_state;

static inline float_state float_state_enter(void)
{
    enum { DEFAULT_CONTROL = 0x1F80, FLAGS = 0x3F };
    float_state saved = __builtin_ia32_stmxcsr();
    if ((saved & ~FLAGS) != DEFAULT_CONTROL)
        __builtin_ia32_ldmxcsr(DEFAULT_CONTROL);
    return saved;
}

static inline void float_state_leave(float_state saved)
{
    if (__builtin_ia32_stmxcsr() != saved)
        __builtin_ia32_ldmxcsr(saved);
}
#else
#include <fenv.h>

typedef fenv_t float_state;

static inline float_state float_state_enter(void)
{
    float_state saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void float_state_leave(float_state saved)
{
    fesetenv(&saved);
}
#endif
