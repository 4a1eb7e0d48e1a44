/* Operations that are one instruction, on any floating-point scalar or vector. Conditions in this folder are joined
 * with & and |, since && and || may leave branches. */
#pragma once
#include "compiler/builtins/generate.h"

/* A helper that is inlined and simplified once, as the library is built, and not in every kernel. */
#define INLINE HELPER __attribute__((always_inline))

#define ABS __builtin_elementwise_abs
#define CEIL __builtin_elementwise_ceil
#define COPYSIGN __builtin_elementwise_copysign
#define FLOOR __builtin_elementwise_floor
#define FMA __builtin_elementwise_fma /* only where __charcl_has_fma(): elsewhere it is a call for each lane */
#define RINT __builtin_elementwise_roundeven
#define SQRT __builtin_elementwise_sqrt
#define TRUNC __builtin_elementwise_trunc

/* Both keep a NaN in x. */
#define AT_LEAST(x, limit) ((x) < (limit) ? (limit) : (x))
#define AT_MOST(x, limit) ((x) > (limit) ? (limit) : (x))

/* Under -cl-denorms-are-zero, comparisons take a denormal for zero. This makes its bits agree with them. */
#define FLUSHES(T) (sizeof(T) > 2 && __charcl_flushes_denormals())
#define FLUSHED(T, x) (FLUSHES(T) ? __builtin_elementwise_canonicalize(x) : (x))

#define IS_NAN(x) ((x) != (x))
#define IS_INFINITE(x) (ABS(x) == INFINITY)
#define IS_FINITE(x) (ABS(x) < INFINITY)
