/* convert_half, convert_float and convert_double, from every type. */
#include "compiler/builtins/math/rounding.h"

/* clang-format off */

/* A cast is right if it is exact, or if it rounds to nearest in one step. */
#define BY_CAST(suffix, N, S, T) BUILTIN T##N convert_##T##N##suffix(S##N x) { return CAST(T, N, x); }
#define EXACT(S, T) FOR_WIDTHS(EXACT_IN_WIDTH, S, T)
#define EXACT_IN_WIDTH(N, S, T) FOR_ROUNDINGS(BY_CAST, N, S, T)

#define ROUND_COMPONENT(i, T, mode) to_##T(x[i], mode)
#define ROUNDED_VECTOR(N, suffix, S, T) \
    BUILTIN T##N convert_##T##N##suffix(S##N x) { return (T##N)(COMPONENTS(N, ROUND_COMPONENT, T, ROUND##suffix)); }
#define BY_ROUNDING(suffix, S, T) \
    BUILTIN T convert_##T##suffix(S x) { return to_##T(x, ROUND##suffix); } \
    FOR_VECTOR_WIDTHS(ROUNDED_VECTOR, suffix, S, T)

#define NEAREST_IN_WIDTH(N, S, T) BY_CAST(, N, S, T) BY_CAST(_rte, N, S, T)
#define INEXACT(S, T) FOR_WIDTHS(NEAREST_IN_WIDTH, S, T) FOR_DIRECTED_ROUNDINGS(BY_ROUNDING, S, T)

#define FOR_SMALL_INTEGERS(M, T) M(char, T) M(uchar, T) M(short, T) M(ushort, T)

FOR_SMALL_INTEGERS(EXACT, double)
EXACT(int, double)
EXACT(uint, double)
INEXACT(long, double)
INEXACT(ulong, double)
FOR_FLOAT_TYPES(EXACT, double)

FOR_SMALL_INTEGERS(EXACT, float)
INEXACT(int, float)
INEXACT(uint, float)
INEXACT(long, float)
INEXACT(ulong, float)
EXACT(half, float)
EXACT(float, float)
INEXACT(double, float)

/* An integer that float cannot hold is far beyond half's range, so its first rounding changes nothing. */
#define TO_HALF(S, THROUGH) \
    HELPER half to_half(S x, enum rounding mode) { return AS(half, to_half_bits((THROUGH)x, mode)); } \
    FOR_ROUNDINGS(BY_ROUNDING, S, half)
FOR_INTEGER_TYPES(TO_HALF, float)
EXACT(half, half)
TO_HALF(float, float)
TO_HALF(double, double)

/* clang-format on */
