/* Powers and roots. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/power.cl"
#include "compiler/builtins/math/precisions.h"
#else

/* 2 / ln(2), in two parts. */
#define LOG_SLOPE_HIGH BY_PRECISION(0x1.715476p1f, 0x1.71547652b82fep1)
#define LOG_SLOPE_LOW BY_PRECISION(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55)

/* log2(x) as the result plus *low, to 5 bits more than `real` has, for a positive normal x. It comes from
 * ln(1 + f) = 2 atanh(s), with s = f / (2 + f), where only the first term needs the extra bits. */
INLINE real long_log2(real x, __private real *low)
{
    real exponent, f = split_around_one(x, &exponent) - 1;
    real inverse = 1 / (2 + f), s = f * inverse, square = s * s;
    real s_low = FMA(-s, f, FMA(REAL(-2), s, f)) * inverse;
#if IS_FLOAT
    real series = POLYNOMIAL(square, 0x1.ec70d2p-1f, 0x1.274ca2p-1f, 0x1.b93e22p-2f);
#else
    real series = POLYNOMIAL(square, 0x1.ec709dc3a0455p-1, 0x1.2776c50ee73f3p-1, 0x1.a61762d1f36ep-2,
                             0x1.484afcfb7f13ep-2, 0x1.0ca11d7eb8441p-2, 0x1.c479e5628cfc3p-3, 0x1.b528074d60a35p-3);
#endif
    real high = FMA(s, LOG_SLOPE_HIGH, exponent);
    real lost = FMA(s, LOG_SLOPE_HIGH, exponent - high) + s_low * (square * LOG_SLOPE_HIGH + LOG_SLOPE_HIGH);
    *low = s * (square * series + LOG_SLOPE_LOW) + lost;
    return high;
}

/* For any arguments. */
HELPER real careful_power(real x, real y)
{
    real result = SLEEF_2(pow, u10, x, y);
    if (UNLIKELY(!IS_FLOAT & IS_INFINITE(result) & (x > 0) & (x < INFINITY))) { /* SLEEF overflows a little early */
        real root = SLEEF_2(pow, u10, x, y / 2);
        /* The largest numbers' roots round up to 2^512, which is exact only for a power of 2. */
        bool has_fraction = is_positive_normal(x) & (BITS_OF(x) << (8 * sizeof(real) - FRACTION_BITS) != 0);
        result = (has_fraction & (root == REAL(0x1p512))) ? REAL(DBL_MAX) : root * root;
    }
    return result;
}

/* x^y for an x that is not negative. */
HELPER real positive_power(real x, real y)
{
    if (!__charcl_has_fma())
        return careful_power(x, y);

    real low, high = long_log2(x, &low);
    real rounded = y * (high + low) + ROUNDER, n = rounded - ROUNDER;
    real fraction = exp2_near_zero(FMA(y, low, FMA(y, high, -n)));
    real result = FROM_BITS(BITS_OF(fraction) + (BITS_OF(rounded) << FRACTION_BITS));
    /* The logarithm's error grows with n. Within these bounds it stays small, and the result is a normal number. */
    if (UNLIKELY(!is_positive_normal(x) | !(ABS(n) < BY_PRECISION(126, 256))))
        result = careful_power(x, y);
    return result;
}

/* x^y, from |x|^y. Most exponents are constant or uniform, so what depends on y alone is free. */
INLINE real signed_power(real x, real y, real magnitude)
{
    bool is_integer = TRUNC(y) == y;
    real result = flip_sign(magnitude, (is_integer & is_odd(y)) ? BITS_OF(x) : 0);
    result = (!is_integer & (x < 0) & (x != -INFINITY)) ? NAN : result;
    return y == 2 ? x * x : result;
}

DEFINE_2(pow, signed_power(x, y, positive_power(ABS(x), y)))

BUILTIN real powr(real x, real y)
{
    x = FLUSHED(real, x), y = FLUSHED(real, y);
    bool undefined = !(x >= 0) | IS_NAN(y) | ((y == 0) & ((x == 0) | IS_INFINITE(x))) | ((x == 1) & IS_INFINITE(y));
    real result = positive_power(ABS(x), y);
    return undefined ? NAN : result;
}
OVERLOADS_2(powr)

BUILTIN real pown(real x, int n)
{
    /* A product of n factors is off by under n ulp. */
    if (n >= 0 && n < 16) {
        real x2 = x * x, x4 = x2 * x2;
        return (n & 1 ? x : 1) * (n & 2 ? x2 : 1) * (n & 4 ? x4 : 1) * (n & 8 ? x4 * x4 : 1);
    }
    real magnitude = positive_power(ABS(x), (real)n);
    if (UNLIKELY((double)(real)n != n))
        magnitude = (real)positive_power((double)ABS(x), (double)n);
    return flip_sign(magnitude, n & 1 ? BITS_OF(x) : 0);
}
OVERLOADS_WITH_INT(pown)

BUILTIN real rootn(real x, int n)
{
    /* The error of 1 / n counts in proportion to the root's exponent, so whole powers of 2 are taken out first. */
    int exponent;
    frexp(x, &exponent);
    int whole = (int)((float)exponent / (n ? n : 1));
    real root = ldexp(positive_power(ldexp(ABS(x), -whole * n), 1 / (real)n), whole);
    return n & 1 ? COPYSIGN(root, x) : ((n == 0) | (x < 0)) ? NAN : root;
}
OVERLOADS_WITH_INT(rootn)

/* x^(-1/3) within 4%: a number's bits are nearly its logarithm. The top 32 will do. */
INLINE real rough_inverse_cbrt(real x)
{
    const int spare = 8 * sizeof(real) - 32;
    const uint offset = (uint)(4.0 / 3 * (BIAS - 0.05) * (1 << (FRACTION_BITS - spare)));
    return FROM_BITS((word)(offset - (uint)(int)((int)(BITS_OF(x) >> spare) * (1.0f / 3))) << spare);
}

/* Refines the inverse root r by the series of (1 - e)^(-1/3), where e = 1 - a r^3, which needs no division. */
BUILTIN real cbrt(real x)
{
    real a = ABS(x), r = rough_inverse_cbrt(a), e = 1 - a * r * (r * r);
    r += r * e * POLYNOMIAL(e, 1.0 / 3, 2.0 / 9, 14.0 / 81);
#if !IS_FLOAT
    e = 1 - a * r * (r * r);
    r += r * e * POLYNOMIAL(e, 1.0 / 3, 2.0 / 9);
#endif
    real root = a * (r * r);
    root += (a - root * root * root) * (r * r * REAL(1.0 / 3));
    if (UNLIKELY(!((a > MIN_NORMAL / EPSILON) & (a < 1 / MIN_NORMAL))))
        root = SLEEF_1(cbrt, u10, a);
    return COPYSIGN(root, x);
}
OVERLOADS_1(cbrt)

#if !IS_FLOAT

/* The square of a float's estimate is exact, and the series of (1 - e)^(-1/2) does the rest without the divider. */
BUILTIN double rsqrt(double x)
{
    if (!__charcl_has_fma())
        return 1 / SQRT(x);
    double y = __charcl_rsqrt_estimate((float)x), e = 1 - x * (y * y);
    double result = y * e * POLYNOMIAL(e, 1.0 / 2, 3.0 / 8, 5.0 / 16, 35.0 / 128) + y;
    if (UNLIKELY(!(ABS(e) < 0x1.9p-11))) /* x is beyond a float's range. LLVM would make SQRT unconditional. */
        result = 1 / SLEEF_1(sqrt, u05, x);
    return result;
}
OVERLOADS_1(rsqrt)

#else

DEFINE_FLOAT_2(half_powr, powr(x, y))
DEFINE_FLOAT_2(native_powr, native_exp2(y * log2(y == 0 ? 1 : x)))
DEFINE_FLOAT_2(__charcl_relaxed_powr, exp2(y * log2(y == 0 ? 1 : ABS(x))))
DEFINE_FLOAT_2(__charcl_relaxed_pow, signed_power(x, y, __charcl_relaxed_powr(x, y)))

#endif
#endif
