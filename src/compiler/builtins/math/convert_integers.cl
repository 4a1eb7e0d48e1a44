/* Conversions between integer types. Their rounding modes mean nothing. */
#include "compiler/builtins/math/rounding.h"

/* clang-format off */

/* T's limits, as far as S reaches. */
#define LOWER_LIMIT(S, T) ((S)AT_LEAST((long)LOWEST(T), (long)LOWEST(S)))
#define UPPER_LIMIT(S, T) ((S)AT_MOST((ulong)HIGHEST(T), (ulong)HIGHEST(S)))

#define DEFINE_CONVERSIONS(suffix, N, S, T) \
    BUILTIN T##N convert_##T##N##suffix(S##N x) { return CAST(T, N, x); } \
    BUILTIN T##N convert_##T##N##_sat##suffix(S##N x) { return saturate_##T(x); }

#define DEFINE_PAIR(N, S, T) \
    HELPER T##N saturate_##T(S##N x) \
    { \
        x = __builtin_elementwise_max(x, (S##N)LOWER_LIMIT(S, T)); \
        return CAST(T, N, __builtin_elementwise_min(x, (S##N)UPPER_LIMIT(S, T))); \
    } \
    FOR_ROUNDINGS(DEFINE_CONVERSIONS, N, S, T)

#define DEFINE_ALL(N, T) \
    DEFINE_PAIR(N, char, T) DEFINE_PAIR(N, uchar, T) DEFINE_PAIR(N, short, T) DEFINE_PAIR(N, ushort, T) \
    DEFINE_PAIR(N, int, T) DEFINE_PAIR(N, uint, T) DEFINE_PAIR(N, long, T) DEFINE_PAIR(N, ulong, T)
FOR_GENTYPES(FOR_INTEGER_TYPES, DEFINE_ALL)

/* clang-format on */
