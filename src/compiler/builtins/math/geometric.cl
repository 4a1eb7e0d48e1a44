/* The geometric functions, and hypot. A length is a plain square root unless the sum of squares is nearly out of
 * range; then it is computed again from a rescaled vector. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/geometric.cl"
#include "compiler/builtins/math/precisions.h"
#else

#define realN(N) JOIN(real, N)
#define FOR_SHORT_VECTORS(M) M(2) M(3) M(4)

/* clang-format off */
BUILTIN real dot(real a, real b) { return a * b; }
BUILTIN real dot(realN(2) a, realN(2) b) { return a.y * b.y + dot(a.x, b.x); }
BUILTIN real dot(realN(3) a, realN(3) b) { return a.z * b.z + dot(a.xy, b.xy); }
BUILTIN real dot(realN(4) a, realN(4) b) { return a.w * b.w + dot(a.xyz, b.xyz); }

BUILTIN realN(3) cross(realN(3) a, realN(3) b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
BUILTIN realN(4) cross(realN(4) a, realN(4) b) { return (realN(4))(cross(a.xyz, b.xyz), 0); }

BUILTIN real length(real x) { return ABS(x); }
BUILTIN real distance(real x, real y) { return ABS(x - y); }
BUILTIN real normalize(real x) { return ABS(x) > 0 ? COPYSIGN(REAL(1), x) : x; }

/* Whether it is finite, and so large that squares which became denormal, or were flushed, do not count. */
INLINE bool is_safe_sum(real sum)
{
    const word least = BITS_OF(4 * MIN_NORMAL / EPSILON);
    return BITS_OF(sum) - least < BITS_OF(INFINITY) - least;
}

/* A power of 2 that brings a vector into range, when its sum of squares was too small or too large. */
INLINE real rescaling(real sum) { return sum < 1 ? BY_PRECISION(0x1p100f, 0x1p600) : BY_PRECISION(0x1p-100f, 0x1p-600); }

#define DEFINE_LENGTHS(N) \
    BUILTIN real length(realN(N) v) \
    { \
        real sum = dot(v, v), result = SQRT(sum); \
        if (UNLIKELY(!is_safe_sum(sum))) { \
            v *= rescaling(sum); \
            result = SQRT(dot(v, v)) / rescaling(sum); \
        } \
        return result; \
    } \
    BUILTIN real distance(realN(N) a, realN(N) b) { return length(a - b); } \
    /* Scaling down comes last, so that it cannot cost a small component its bits. */ \
    HELPER realN(N) normalize_extreme(realN(N) v, real scale) \
    { \
        realN(N) scaled = v * scale; \
        if (dot(scaled, scaled) == INFINITY) { \
            v = COPYSIGN(IS_INFINITE(v) ? (realN(N))1 : (realN(N))0, v); \
            scaled = v, scale = 1; \
        } \
        real sum = dot(scaled, scaled), inverse = 1 / SQRT(sum == 0 ? 1 : sum); \
        return v * AT_LEAST(scale, 1) * inverse * AT_MOST(scale, 1); \
    } \
    BUILTIN realN(N) normalize(realN(N) v) \
    { \
        real sum = dot(v, v); \
        realN(N) result = v * (1 / SQRT(sum)); \
        if (UNLIKELY(!is_safe_sum(sum))) \
            result = normalize_extreme(v, rescaling(sum)); \
        return result; \
    }
FOR_SHORT_VECTORS(DEFINE_LENGTHS)

BUILTIN real hypot(real x, real y)
{
    real result = length((realN(2))(x, y));
    return (IS_INFINITE(x) | IS_INFINITE(y)) ? INFINITY : result;
}
OVERLOADS_2(hypot)

#if IS_FLOAT

#define DEFINE_FAST(N) \
    BUILTIN float fast_length(float##N v) { return SQRT(dot(v, v)); } \
    BUILTIN float fast_distance(float##N a, float##N b) { return fast_length(a - b); } \
    BUILTIN float##N fast_normalize(float##N v) { return v * (dot(v, v) < FLT_MIN ? 1 : native_rsqrt(dot(v, v))); }
DEFINE_FAST()
FOR_SHORT_VECTORS(DEFINE_FAST)

#define WIDE(N, v) CAST(float, N, v)
#define DEFINE_HALF(N) \
    BUILTIN half dot(half##N a, half##N b) { return (half)dot(WIDE(N, a), WIDE(N, b)); } \
    BUILTIN half length(half##N v) { return (half)fast_length(WIDE(N, v)); } \
    BUILTIN half distance(half##N a, half##N b) { return (half)fast_distance(WIDE(N, a), WIDE(N, b)); } \
    BUILTIN half##N normalize(half##N v) { return CAST(half, N, normalize(WIDE(N, v))); }
DEFINE_HALF()
FOR_SHORT_VECTORS(DEFINE_HALF)

BUILTIN half3 cross(half3 a, half3 b) { return CAST(half, 3, cross(WIDE(3, a), WIDE(3, b))); }
BUILTIN half4 cross(half4 a, half4 b) { return CAST(half, 4, cross(WIDE(4, a), WIDE(4, b))); }
/* clang-format on */

#endif
#endif
