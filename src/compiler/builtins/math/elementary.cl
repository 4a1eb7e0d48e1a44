/* Math functions that are a few instructions, and the same expression on scalars and on vectors. */
#include "compiler/builtins/math/operations.h"

#pragma OPENCL FP_CONTRACT ON

#define QUIET_NAN_half ((ushort)0x7e00)
#define QUIET_NAN_float 0x7fc00000u
#define QUIET_NAN_double 0x7ff8000000000000ul

/* clang-format off */
#define DEFINE_ELEMENTARY(N, T) \
    BUILTIN T##N fabs(T##N x) { return ABS(x); } \
    BUILTIN T##N copysign(T##N x, T##N y) { return COPYSIGN(x, y); } \
    BUILTIN T##N ceil(T##N x) { return CEIL(x); } \
    BUILTIN T##N floor(T##N x) { return FLOOR(x); } \
    BUILTIN T##N rint(T##N x) { return RINT(x); } \
    BUILTIN T##N trunc(T##N x) { return TRUNC(x); } \
    BUILTIN T##N round(T##N x) { return __builtin_elementwise_round(x); } \
    BUILTIN T##N sqrt(T##N x) { return SQRT(x); } \
    BUILTIN T##N mad(T##N x, T##N y, T##N z) { return x * y + z; } \
    BUILTIN T##N fdim(T##N x, T##N y) { return x <= y ? (T##N)0 : x - y; } \
    /* LLVM's own would leave it open which of two zeros they give. */ \
    BUILTIN T##N fmax(T##N x, T##N y) { T##N larger = AT_LEAST(x, y); return FLUSHED(T, IS_NAN(x) ? y : larger); } \
    BUILTIN T##N fmin(T##N x, T##N y) { T##N smaller = AT_MOST(x, y); return FLUSHED(T, IS_NAN(x) ? y : smaller); } \
    BUILTIN T##N maxmag(T##N x, T##N y) { return ABS(x) > ABS(y) ? x : ABS(y) > ABS(x) ? y : fmax(x, y); } \
    BUILTIN T##N minmag(T##N x, T##N y) { return ABS(x) < ABS(y) ? x : ABS(y) < ABS(x) ? y : fmin(x, y); } \
    BUILTIN T##N nan(UNSIGNED(T, N) code) { return AS(T##N, (UNSIGNED(T, N))(code | QUIET_NAN_##T)); }
FOR_GENTYPES(FOR_FLOAT_TYPES, DEFINE_ELEMENTARY)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_VS, fmax)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_VS, fmin)

/* One step of Newton's method is several times faster than the divider, and good to 1.2 ulp. */
BUILTIN float rsqrt(float x)
{
    if (!__charcl_has_fine_rsqrt())
        return 1 / SQRT(x);
    float y = __charcl_rsqrt_estimate(x), error = __builtin_elementwise_fma(-x * y, y, 1.0f);
    return error == error ? __builtin_elementwise_fma(0.5f * y, error, y) : y;
}
BY_COMPONENTS_1(float, rsqrt, float)

#define DEFINE_QUOTIENTS(N) \
    BUILTIN half##N rsqrt(half##N x) { return CAST(half, N, rsqrt(CAST(float, N, x))); } \
    DEFINE_FAST_QUOTIENTS(N, native) \
    DEFINE_FAST_QUOTIENTS(N, half)
#define DEFINE_FAST_QUOTIENTS(N, prefix) \
    BUILTIN float##N prefix##_divide(float##N x, float##N y) { return x / y; } \
    BUILTIN float##N prefix##_recip(float##N x) { return 1 / x; } \
    BUILTIN float##N prefix##_sqrt(float##N x) { return SQRT(x); }
FOR_WIDTHS(DEFINE_QUOTIENTS)

BUILTIN float native_rsqrt(float x) { return __charcl_rsqrt_estimate(x); }
/* A coarse estimate takes denormals for zero. */
BUILTIN float half_rsqrt(float x) { return __charcl_has_fine_rsqrt() ? __charcl_rsqrt_estimate(x) : rsqrt(x); }
BY_COMPONENTS_1(float, native_rsqrt, float)
BY_COMPONENTS_1(float, half_rsqrt, float)

/* Numbers of one sign are in the order of their bits. Without denormals, the first after zero is the least normal. */
#define DEFINE_NEXTAFTER(T) \
    BUILTIN T nextafter(T x, T y) \
    { \
        x = FLUSHED(T, x); \
        T from = x == 0 ? COPYSIGN(x, y) : x; \
        SIGNED(T, ) first = FLUSHES(T) ? AS(SIGNED(T, ), (T)(sizeof(T) == 4 ? FLT_MIN : DBL_MIN)) : 1; \
        SIGNED(T, ) next = AS(SIGNED(T, ), from) + (x == 0 ? first : (x < y) == (x > 0) ? 1 : -1); \
        return FLUSHED(T, x == y ? y : __builtin_isunordered(x, y) ? x + y : AS(T, next)); \
    } \
    BY_COMPONENTS_2(T, nextafter, T, T)
FOR_FLOAT_TYPES(DEFINE_NEXTAFTER)
/* clang-format on */
