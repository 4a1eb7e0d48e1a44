/* Helpers on `real`. precisions.h includes this once for each precision. */

/* Horner's rule. A long polynomial's higher terms form two chains, the odd and the even, which halves the latency. */
INLINE real polynomial(real x, const __private real *coefficients, int count)
{
    real sum = coefficients[count - 1];
    if (count < 8) {
#pragma unroll
        for (int i = count - 2; i >= 0; i--)
            sum = sum * x + coefficients[i];
        return sum;
    }
    real square = x * x, other = coefficients[count - 2];
#pragma unroll
    for (int i = count - 3; i > 1; i -= 2) {
        sum = sum * square + coefficients[i];
        other = other * square + coefficients[i - 1];
    }
    sum = sum * x + other;
    if (count % 2 == 0)
        sum = sum * x + coefficients[1];
    return sum * x + coefficients[0];
}

INLINE real within(real x, real bound)
{
    x = AT_LEAST(x, -bound);
    return AT_MOST(x, bound);
}

/* Negates x if `bits` has the sign bit. */
INLINE real flip_sign(real x, word bits)
{
    return FROM_BITS(BITS_OF(x) ^ (bits & SIGN_BIT));
}

INLINE bool has_sign_bit(real x)
{
    return (signed_word)BITS_OF(x) < 0;
}

INLINE bool is_positive_normal(real x)
{
    return BITS_OF(x) - BITS_OF(MIN_NORMAL) < BITS_OF(INFINITY) - BITS_OF(MIN_NORMAL);
}

INLINE bool is_odd(real integer)
{
    return TRUNC(integer * 0.5f) != integer * 0.5f;
}

/* Splits a positive normal x into 2^exponent * m, with m from sqrt(1/2) to sqrt(2). */
INLINE real split_around_one(real x, __private real *exponent)
{
    word moved = BITS_OF(x) + (BITS_OF(1) - BITS_OF(M_SQRT1_2));
    word biased = moved >> FRACTION_BITS;
    /* Few targets convert vectors of 64-bit integers. */
    *exponent = BY_PRECISION((real)((int)biased - BIAS), FROM_BITS(BITS_OF(ROUNDER) | biased) - (ROUNDER + BIAS));
    return FROM_BITS((moved & (BITS_OF(MIN_NORMAL) - 1)) + BITS_OF(M_SQRT1_2));
}

/* 2^r, for |r| <= 1/2. */
INLINE real exp2_near_zero(real r)
{
#if IS_FLOAT
    return POLYNOMIAL(r, 1, 0x1.62e42ap-1f, 0x1.ebf9b6p-3f, 0x1.c6b69ap-5f, 0x1.3ceca6p-7f, 0x1.5bffbap-10f);
#else
    return 1 + r * POLYNOMIAL(r, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a6p-3, 0x1.c6b08d704a128p-5, 0x1.3b2ab6fb9fd4bp-7,
                              0x1.5d87fe789f8c1p-10, 0x1.4309130f8b405p-13, 0x1.ffcbfc61b2e5cp-17,
                              0x1.62bfc5f526994p-20, 0x1.b5252c9417f25p-24, 0x1.e61e117f6959ap-28,
                              0x1.e9650ed19c2fdp-32);
#endif
}

/* Logarithms of 2 in two parts. The first is short, so that its product with an exponent is exact. */
#define LN_2_HIGH BY_PRECISION(0x1.62e4p-1f, 0x1.62e42fefa4p-1)
#define LN_2_LOW BY_PRECISION(0x1.7f7d1cp-20f, -0x1.8432a1b0e2634p-43)
#define LOG10_2_HIGH BY_PRECISION(0x1.344p-2f, 0x1.34413509f8p-2)
#define LOG10_2_LOW BY_PRECISION(0x1.3509f8p-18f, -0x1.80433b83b532ap-44)

/* e^x - 1, for |x| <= 40. */
INLINE real moderate_expm1(real x)
{
    real rounded = x * REAL(M_LOG2E) + (ROUNDER + BIAS), n = rounded - (ROUNDER + BIAS);
    real r = x - n * LN_2_HIGH - n * LN_2_LOW;
#if IS_FLOAT
    real curve = POLYNOMIAL(r, 0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555718p-5f, 0x1.1227b8p-7f, 0x1.6b718ep-10f);
#else
    real curve = POLYNOMIAL(r, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555554dp-5, 0x1.111111110f64bp-7,
                            0x1.6c16c16c1aafcp-10, 0x1.a01a01b00a664p-13, 0x1.a01a018e14f9cp-16, 0x1.71ddf7f7b55bbp-19,
                            0x1.27e5131b11295p-22, 0x1.af5f5f39341dfp-26, 0x1.1f1a881897bbdp-29);
#endif
    real power = FROM_BITS(BITS_OF(rounded) << FRACTION_BITS);
    return power * (r * r * curve + r) + (power - 1);
}
