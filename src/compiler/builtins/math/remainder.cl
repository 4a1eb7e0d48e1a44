/* Exact remainders, by long division with nearly a whole significand as each digit. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/remainder.cl"
#include "compiler/builtins/math/precisions.h"
#else

/* remquo gives this many of the quotient's bits. */
#define QUOTIENT_BITS 7
#define DIGIT_BITS (FRACTION_BITS - 2)

/* For x / y under 2^(DIGIT_BITS + 1). The rounded quotient is right or one too large, and what it leaves is exact. */
INLINE real short_division(real x, real y, __private real *quotient)
{
    real estimate = TRUNC(x / y), rest = fma(-estimate, y, x);
    *quotient = rest < 0 ? estimate - 1 : estimate;
    return rest < 0 ? rest + y : rest;
}

/* For x and y that are not negative. The quotient is right in its low bits. */
HELPER real long_division(real x, real y, __private real *quotient)
{
    x = (IS_FINITE(x) & (y != 0)) ? x : NAN;
    while (UNLIKELY(x >= y * TWO_TO_THE(DIGIT_BITS + 1))) {
        int shift = ilogb(x) - ilogb(y) - DIGIT_BITS;
        x = short_division(x, ldexp(y, AT_LEAST(shift, QUOTIENT_BITS)), quotient);
    }
    real rest = short_division(x, y, quotient);
    return IS_INFINITE(y) ? x : rest;
}

/* Where denormals are flushed, a tiny y would lose what its steps leave. This moves both up, and returns the way back. */
INLINE real lift(__private real *x, __private real *y)
{
    real quotient, lifted = *y / EPSILON;
    if (!UNLIKELY(__charcl_flushes_denormals() & (*y < MIN_NORMAL / EPSILON)))
        return 1;
    *x = long_division(*x, lifted, &quotient) / EPSILON;
    *y = lifted;
    return EPSILON;
}

BUILTIN real fmod(real x, real y)
{
    real quotient, dividend = ABS(x), divisor = ABS(y), scale = lift(&dividend, &divisor);
    return COPYSIGN(long_division(dividend, divisor, &quotient) * scale, x);
}
OVERLOADS_2(fmod)

HELPER real nearest_remainder(real x, real y, __private int *quotient)
{
    real dividend = ABS(x), divisor = ABS(y), scale = lift(&dividend, &divisor);
    real whole, rest = long_division(dividend, divisor, &whole), missing = divisor - rest;
    bool round_up = (missing < rest) | ((missing == rest) & is_odd(whole));
    int bits = (int)(BITS_OF(whole + ROUNDER) + round_up) & ((1 << QUOTIENT_BITS) - 1);
    *quotient = IS_NAN(rest) ? 0 : has_sign_bit(x) != has_sign_bit(y) ? -bits : bits;
    return flip_sign((round_up ? -missing : rest) * scale, BITS_OF(x));
}
WITH_POINTER_2(real, remquo, nearest_remainder, real, real, int)

BUILTIN real remainder(real x, real y)
{
    int quotient;
    return nearest_remainder(x, y, &quotient);
}
OVERLOADS_2(remainder)

#if IS_FLOAT

HELPER half nearest_remainder(half x, half y, __private int *quotient)
{
    return (half)nearest_remainder((float)x, (float)y, quotient);
}
WITH_POINTER_2(half, remquo, nearest_remainder, half, half, int)

#endif
#endif
