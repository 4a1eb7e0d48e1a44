/* Logarithms and inverse hyperbolic functions. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/logarithm.cl"
#include "compiler/builtins/math/precisions.h"
#else

/* ln(x) = exponent * ln(2) + head + factor * tail, where the head is exact and the product is small. */
#define log_parts JOIN(log_parts_of_, real)
struct log_parts {
    real exponent, head, factor, tail;
};

/* For a positive normal x. */
INLINE struct log_parts split_log(real x)
{
    real exponent, f = split_around_one(x, &exponent) - 1;
#if IS_FLOAT
    real tail = POLYNOMIAL(f, -0x1.fffffap-2f, 0x1.5556f2p-2f, -0x1.0004bp-2f, 0x1.98d336p-3f, -0x1.535a3cp-3f,
                           0x1.317e24p-3f, -0x1.251406p-3f, 0x1.660ec8p-4f);
    return (struct log_parts){ exponent, f, f * f, tail };
#else
    /* ln(1 + f) = 2 atanh(s), and 2 s = f - s f. The division saves a dozen terms. */
    real s = f / (2 + f), square = s * s;
    real series = POLYNOMIAL(square, 0x1.5555555555592p-1, 0x1.999999997ff41p-2, 0x1.24924941de7bap-2,
                             0x1.c71c5216a7ebdp-3, 0x1.74663c7d6da75p-3, 0x1.39a1f25e268f1p-3, 0x1.2f036e00d5909p-3);
    return (struct log_parts){ exponent, f, s, square * series - f };
#endif
}

BUILTIN real log(real x)
{
    struct log_parts parts = split_log(x);
    real result = parts.exponent * REAL(M_LN2) + (parts.factor * parts.tail + parts.head);
    if (UNLIKELY(!is_positive_normal(x)))
        result = SLEEF_1(log, u10, x);
    return result;
}
OVERLOADS_1(log)

BUILTIN real log2(real x)
{
    struct log_parts parts = split_log(x);
    real result = (parts.factor * parts.tail + parts.head) * REAL(M_LOG2E) + parts.exponent;
    if (UNLIKELY(!is_positive_normal(x)))
        result = SLEEF_1(log2, u10, x);
    return result;
}
OVERLOADS_1(log2)

BUILTIN real log10(real x)
{
    struct log_parts parts = split_log(x);
    real small = parts.factor * parts.tail * REAL(M_LOG10E) + parts.exponent * LOG10_2_LOW;
    real result = parts.exponent * LOG10_2_HIGH + (parts.head * REAL(M_LOG10E) + small);
    if (UNLIKELY(!is_positive_normal(x)))
        result = SLEEF_1(log10, u10, x);
    return result;
}
OVERLOADS_1(log10)

BUILTIN real log1p(real x)
{
    real sum = 1 + x, lost = (x - (sum - 1)) / sum;
    struct log_parts parts = split_log(sum);
    real small = parts.factor * parts.tail + (parts.exponent * LN_2_LOW + lost);
    real result = COPYSIGN(parts.exponent * LN_2_HIGH + parts.head + small, x);
    if (UNLIKELY(!is_positive_normal(sum)))
        result = SLEEF_1(log, u10, sum);
    return result;
}
OVERLOADS_1(log1p)

/* Past this, x^2 swamps 1, and it may overflow. */
#define LARGE 0x1p30f

BUILTIN real asinh(real x)
{
    real a = ABS(x), square = a * a;
    real result = log1p(a + square / (1 + SQRT(1 + square)));
    if (UNLIKELY(a > LARGE))
        result = log(a) + REAL(M_LN2);
    return COPYSIGN(result, x);
}
OVERLOADS_1(asinh)

BUILTIN real acosh(real x)
{
    real excess = x - 1;
    real result = log1p(excess + SQRT(excess * excess + 2 * excess));
    if (UNLIKELY(x > LARGE))
        result = log(x) + REAL(M_LN2);
    return x < 1 ? NAN : result;
}
OVERLOADS_1(acosh)

DEFINE_1(atanh, COPYSIGN(0.5f * log1p(2 * ABS(x) / (1 - ABS(x))), x))

#if IS_FLOAT

/* Programs count on log(0) even here, and the rest costs nothing. */
DEFINE_FLOAT_1(native_log, log(x))
DEFINE_FLOAT_1(native_log2, log2(x))
DEFINE_FLOAT_1(native_log10, log(x) * M_LOG10E_F)
DEFINE_FLOAT_1(half_log, log(x))
DEFINE_FLOAT_1(half_log2, log2(x))
DEFINE_FLOAT_1(half_log10, log10(x))

#endif
#endif
