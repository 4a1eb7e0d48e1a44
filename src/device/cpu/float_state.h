/* Commands round to nearest, keep denormals unless they ask otherwise, trap on nothing, and leave their thread's modes
 * and flags as they were. */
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

static inline float_state float_state_flush_denormals(void)
{
    enum { DENORMALS_ARE_ZERO = 0x40, FLUSH_TO_ZERO = 0x8000 };
    float_state saved = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(saved | DENORMALS_ARE_ZERO | FLUSH_TO_ZERO);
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

static inline float_state float_state_flush_denormals(void)
{
    enum { FLUSH_TO_ZERO = 1 << 24 }; /* in AArch64's FPCR */
    float_state saved;
    fegetenv(&saved);
    float_state flushing = saved;
    flushing.__fpcr |= FLUSH_TO_ZERO;
    fesetenv(&flushing);
    return saved;
}

static inline void float_state_leave(float_state saved)
{
    fesetenv(&saved);
}
#endif
