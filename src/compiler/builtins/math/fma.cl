/* The fused multiply-add, on targets with and without the instruction. The emulations round an intermediate sum to
 * odd, which makes the second rounding harmless (Boldo and Melquiond, IEEE Transactions on Computers, 2008). */
#include "compiler/builtins/math/operations.h"

/* clang-format off */
#define DEFINE_SUMS(T) \
    /* What rounding took from x + y. */ \
    INLINE T sum_error(T x, T y) \
    { \
        T sum = x + y, y_part = sum - x; \
        return (x - (sum - y_part)) + (y - y_part); \
    } \
    /* x + y, or if that is inexact, the neighbour whose last bit is set. */ \
    INLINE T odd_sum(T x, T y) \
    { \
        T sum = x + y, error = sum_error(x, y); \
        SIGNED(T, ) bits = AS(SIGNED(T, ), sum); \
        bool overshot = (bits ^ AS(SIGNED(T, ), error)) < 0; \
        return ABS(error) > 0 ? AS(T, (bits - overshot) | 1) : sum; \
    }
/* clang-format on */
DEFINE_SUMS(float)
DEFINE_SUMS(double)

BUILTIN half fma(half x, half y, half z)
{
    return (half)odd_sum((float)x * (float)y, (float)z);
}

BUILTIN float fma(float x, float y, float z)
{
    return __charcl_has_fma() ? FMA(x, y, z) : (float)odd_sum((double)x * y, (double)z);
}

/* The leading 26 bits (Veltkamp). */
INLINE double upper_half(double x)
{
    double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
}

/* What rounding took from x * y (Dekker). */
INLINE double product_error(double x, double y)
{
    double x_high = upper_half(x), x_low = x - x_high, y_high = upper_half(y), y_low = y - y_high;
    return x_high * y_high - x * y + x_high * y_low + x_low * y_high + x_low * y_low;
}

/* Whether the emulation neither overflows nor underflows. */
INLINE bool is_moderate(double x)
{
    return (ABS(x) < 0x1p400) & ((ABS(x) > 0x1p-400) | (x == 0));
}

BUILTIN double fma(double x, double y, double z)
{
    if (UNLIKELY(__charcl_has_fma() || !(is_moderate(x) & is_moderate(y) & is_moderate(z))))
        return FMA(x, y, z);
    double product = x * y, small = odd_sum(sum_error(z, product), product_error(x, y));
    return small == 0 ? z + product : z + product + small;
}

/* A wide vector stays whole, as it does in `a * b + c`. */
#define DEFINE_VECTOR_FMA(N, T) \
    BUILTIN T##N fma(T##N a, T##N b, T##N c) \
    { \
        return __charcl_has_fma() ? FMA(a, b, c) : (T##N)(COMPONENTS(N, CALL_3, fma)); \
    }
BY_COMPONENTS_3(half, fma, half, half, half)
FOR_VECTOR_WIDTHS(DEFINE_VECTOR_FMA, float)
FOR_VECTOR_WIDTHS(DEFINE_VECTOR_FMA, double)
