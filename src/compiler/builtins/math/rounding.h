/* Conversions to floating-point types in each rounding mode. Kernels always run with rounding to nearest, so the other
 * modes start from that result, and step to its neighbour if it lies on the wrong side. */
#pragma once
#include "compiler/builtins/math/operations.h"

enum rounding { ROUND_rte, ROUND_rtz, ROUND_rtp, ROUND_rtn, ROUND = ROUND_rte };

/* clang-format off */

/* The suffixes of built-ins' names. ROUND##suffix is the mode. */
#define FOR_DIRECTED_ROUNDINGS(M, ...) M(_rtz, __VA_ARGS__) M(_rtp, __VA_ARGS__) M(_rtn, __VA_ARGS__)
#define FOR_ROUNDINGS(M, ...) M(, __VA_ARGS__) M(_rte, __VA_ARGS__) FOR_DIRECTED_ROUNDINGS(M, __VA_ARGS__)

/* What to add to the bits of the nearest result, which is above the exact one, below it, or neither. */
INLINE int rounding_step(enum rounding mode, bool negative, bool above, bool below)
{
    switch (mode) {
    case ROUND_rte: return 0;
    case ROUND_rtz: return -(negative ? below : above);
    case ROUND_rtp: return negative ? -below : below;
    case ROUND_rtn: return negative ? above : -above;
    }
}

#define STEP(T, x, step) AS(T, (SIGNED(T, ))(AS(SIGNED(T, ), x) + (step)))

#define DEFINE_FROM_INTEGER(S, T) \
    HELPER T to_##T(S x, enum rounding mode) \
    { \
        T nearest = (T)x; \
        if (BITS(S) < BITS(T)) \
            return nearest; \
        bool too_large = nearest >= (T)HIGHEST(S); /* which rounds up */ \
        S back = (S)(too_large ? 0 : nearest); \
        return STEP(T, nearest, rounding_step(mode, x < 0, too_large | (back > x), !too_large & (back < x))); \
    }
FOR_INTEGER_TYPES(DEFINE_FROM_INTEGER, float)
FOR_INTEGER_TYPES(DEFINE_FROM_INTEGER, double)

HELPER float to_float(double x, enum rounding mode)
{
    float nearest = (float)x;
    return STEP(float, nearest, rounding_step(mode, x < 0, nearest > x, nearest < x));
}

/* clang-format on */

/* Targets without FMA lack instructions for half too, and LLVM would call a function for each lane. */

INLINE float half_bits_to_float(ushort bits)
{
    if (__charcl_has_fma())
        return (float)AS(half, bits);
    int magnitude = bits & 0x7fff;
    float normal = AS(float, (magnitude << 13) + (magnitude >= 0x7c00 ? 0xff - 0x1f : 127 - 15) * (1 << 23));
    return AS(float, AS(uint, magnitude < 0x400 ? magnitude * 0x1p-24f : normal) | (bits & 0x8000u) << 16);
}

HELPER ushort nearest_half_bits(float x)
{
    if (__charcl_has_fma())
        return AS(ushort, (half)x);
    uint magnitude = AS(uint, ABS(x));
    uint normal = (magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    uint denormal = AS(uint, ABS(x) + 0.5f) - AS(uint, 0.5f);
    uint bits = IS_NAN(x) ? 0x7e00 : ABS(x) >= 0x1p16f ? 0x7c00 : ABS(x) < 0x1p-14f ? denormal : normal;
    return (ushort)(bits | (AS(uint, x) >> 16 & 0x8000));
}

HELPER ushort to_half_bits(float x, enum rounding mode)
{
    ushort nearest = nearest_half_bits(x);
    float back = half_bits_to_float(nearest);
    return (ushort)(nearest + rounding_step(mode, x<0, back> x, back < x));
}

/* Goes through the neighbouring float whose last bit is set, so that rounding twice does no harm. */
HELPER ushort to_half_bits(double x, enum rounding mode)
{
    float truncated = to_float(x, ROUND_rtz);
    return to_half_bits(AS(float, AS(uint, truncated) | (truncated != x)), mode);
}
