/* Conversions from floating-point types to integers. */
#include "compiler/abi.h"
#include "compiler/builtins/math/rounding.h"

#define WHOLE(x) (x) /* a cast truncates */
#define WHOLE_rtz(x) (x)
#define WHOLE_rte RINT
#define WHOLE_rtp CEIL
#define WHOLE_rtn FLOOR

/* clang-format off */

/* Saturation commutes with rounding. If S holds T's limits, clamping is enough. Otherwise the upper limit rounds up
 * to a power of 2, which needs a test of its own. NaN gives 0, which for unsigned types the lower limit does. */
#define DEFINE_SATURATE(N, S, T) \
    HELPER __attribute__((section(ABI_IN_RANGE))) T##N fitting_##T(S##N x) { return CAST(T, N, x); } \
    HELPER T##N saturate_##T(S##N x) \
    { \
        const S##N lowest = (S)LOWEST(T), highest = (S)HIGHEST(T); \
        S##N raised = x > lowest ? x : lowest; \
        if (LOWEST(T) < 0) \
            raised = IS_NAN(x) ? (S##N)0 : raised; \
        if (BITS(T) < BITS(S)) \
            return fitting_##T(AT_MOST(raised, highest)); \
        return CAST(SIGNED(T, ), N, x >= highest) ? (T##N)HIGHEST(T) : CAST(T, N, raised); \
    }

#define DEFINE_CONVERSIONS(suffix, N, S, T, THROUGH) \
    BUILTIN T##N convert_##T##N##suffix(S##N x) { return CAST(T, N, WHOLE##suffix(CAST(THROUGH, N, x))); } \
    BUILTIN T##N convert_##T##N##_sat##suffix(S##N x) { return saturate_##T(WHOLE##suffix(CAST(THROUGH, N, x))); }

#define DEFINE_ALL(N, T) \
    DEFINE_SATURATE(N, float, T) \
    DEFINE_SATURATE(N, double, T) \
    FOR_ROUNDINGS(DEFINE_CONVERSIONS, N, half, T, float) \
    FOR_ROUNDINGS(DEFINE_CONVERSIONS, N, float, T, float) \
    FOR_ROUNDINGS(DEFINE_CONVERSIONS, N, double, T, double)
FOR_GENTYPES(FOR_INTEGER_TYPES, DEFINE_ALL)

/* clang-format on */
