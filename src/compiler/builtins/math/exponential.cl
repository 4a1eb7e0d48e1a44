/* Exponentials and hyperbolic functions. Each writes its result as 2^n times a polynomial in a small remainder. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/exponential.cl"
#include "compiler/builtins/math/precisions.h"
#else

/* 2^n is zero or infinite well before this. */
#define EXPONENT_LIMIT (BIAS + FRACTION_BITS + 10)

/* Past this, e^x swamps 1. */
#define LARGE 40

#define SCALE_ROUNDER (ROUNDER + 2 * BIAS)

/* x * 2^n, from n + SCALE_ROUNDER. With two factors, it reaches denormals, zero and infinity by itself. */
INLINE real scale(real x, real rounded)
{
    word first = BITS_OF(rounded) >> 1 << FRACTION_BITS;
    word second = (BITS_OF(rounded) << FRACTION_BITS) - first;
    return x * FROM_BITS(first) * FROM_BITS(second);
}

/* e^r, for |r| <= ln(2) / 2. */
INLINE real exp_near_zero(real r)
{
#if IS_FLOAT
    return POLYNOMIAL(r, 1, 0x1.fffff6p-1f, 0x1.fffdc4p-2f, 0x1.555a8p-3f, 0x1.573afep-5f, 0x1.0fa0ap-7f);
#else
    return 1 + r * POLYNOMIAL(r, 1, 0x1.000000000000ap-1, 0x1.55555555554fcp-3, 0x1.5555555550688p-5,
                              0x1.111111112725fp-7, 0x1.6c16c1848904ap-10, 0x1.a01a012dcb0b2p-13,
                              0x1.a0199921d1c29p-16, 0x1.71df1d145475cp-19, 0x1.28ae3e029abdep-22,
                              0x1.ad8d590779fdcp-26);
#endif
}

/* e^x * 2^power, which may be finite where e^x is not. */
INLINE real scaled_exp(real x, int power)
{
    x = within(x, REAL(EXPONENT_LIMIT * M_LN2));
    real rounded = x * REAL(M_LOG2E) + (SCALE_ROUNDER + power), n = rounded - (SCALE_ROUNDER + power);
    return scale(exp_near_zero(x - n * LN_2_HIGH - n * LN_2_LOW), rounded);
}

DEFINE_1(exp, scaled_exp(x, 0))

BUILTIN real exp2(real x)
{
    x = within(x, REAL(EXPONENT_LIMIT));
    real rounded = x + SCALE_ROUNDER;
    return scale(exp2_near_zero(x - (rounded - SCALE_ROUNDER)), rounded);
}
OVERLOADS_1(exp2)

BUILTIN real exp10(real x)
{
    x = within(x, REAL(EXPONENT_LIMIT * M_LN2 / M_LN10));
    real rounded = x * REAL(M_LN10 / M_LN2) + SCALE_ROUNDER, n = rounded - SCALE_ROUNDER;
    real r = x - n * LOG10_2_HIGH - n * LOG10_2_LOW;
#if IS_FLOAT
    real slope =
        POLYNOMIAL(r, 0x1.26bb1cp1f, 0x1.535248p1f, 0x1.046f9ap1f, 0x1.2bdbdcp0f, 0x1.156bcap-1f, 0x1.a495d6p-3f);
#else
    real slope = POLYNOMIAL(r, 0x1.26bb1bbb55516p1, 0x1.53524c73cea77p1, 0x1.0470591de2b47p1, 0x1.2bd7609fd5038p0,
                            0x1.1429ffd220026p-1, 0x1.a7ed70a1b60dbp-3, 0x1.16e4dee9d483p-4, 0x1.41165e99bad38p-6,
                            0x1.4899e55bdec76p-8, 0x1.2f743a522c99ap-10, 0x1.f75f0a08e829ap-13);
#endif
    return scale(1 + r * slope, rounded);
}
OVERLOADS_1(exp10)

BUILTIN real expm1(real x)
{
    real result = COPYSIGN(moderate_expm1(AT_LEAST(x, -LARGE)), x);
    if (UNLIKELY(x > LARGE))
        result = exp(x);
    return result;
}
OVERLOADS_1(expm1)

BUILTIN real sinh(real x)
{
    real grown = moderate_expm1(ABS(x));
    real result = 0.5f * (grown + grown / (grown + 1));
    if (UNLIKELY(ABS(x) > LARGE))
        result = scaled_exp(ABS(x), -1);
    return COPYSIGN(result, x);
}
OVERLOADS_1(sinh)

BUILTIN real cosh(real x)
{
    real larger = scaled_exp(ABS(x), -1);
    return larger + 0.25f / larger;
}
OVERLOADS_1(cosh)

BUILTIN real tanh(real x)
{
    real grown = moderate_expm1(AT_MOST(2 * ABS(x), LARGE));
    return COPYSIGN(grown / (grown + 2), x);
}
OVERLOADS_1(tanh)

#if IS_FLOAT

/* Results under the smallest normal number may be zero, and those over 2^127.5 infinite. */
BUILTIN float native_exp2(float x)
{
    x = AT_LEAST(x, -BIAS);
    x = AT_MOST(x, BIAS + 1);
    float rounded = x + (ROUNDER + BIAS);
    return exp2_near_zero(x - (rounded - (ROUNDER + BIAS))) * FROM_BITS(BITS_OF(rounded) << FRACTION_BITS);
}
BY_COMPONENTS_1(float, native_exp2, float)
DEFINE_FLOAT_1(native_exp, native_exp2(x * M_LOG2E_F))
DEFINE_FLOAT_1(native_exp10, native_exp2(x * REAL(M_LN10 / M_LN2)))

DEFINE_FLOAT_1(half_exp, exp(x))
DEFINE_FLOAT_1(half_exp2, exp2(x))
DEFINE_FLOAT_1(half_exp10, exp10(x))

#endif
#endif
