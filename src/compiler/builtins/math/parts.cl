/* Functions that take a number apart, into exponent and fraction or at its point, or put one together. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/parts.cl"
#include "compiler/builtins/math/precisions.h"
#else

#define EXPONENT_MASK BITS_OF(INFINITY)

HELPER real fraction_and_exponent(real x, __private int *exponent)
{
    x = FLUSHED(real, x);
    bool denormal = ABS(x) < MIN_NORMAL, ordinary = IS_FINITE(x) & (x != 0);
    word bits = BITS_OF(x * (denormal ? 1 / EPSILON : 1));
    int biased = (int)((bits & EXPONENT_MASK) >> FRACTION_BITS);
    *exponent = ordinary ? biased - (BIAS - 1) - (denormal ? FRACTION_BITS : 0) : 0;
    return ordinary ? FROM_BITS((bits & ~EXPONENT_MASK) | BITS_OF(0.5f)) : x;
}
WITH_POINTER_1(real, frexp, fraction_and_exponent, real, int)

BUILTIN int ilogb(real x)
{
    int exponent;
    fraction_and_exponent(x, &exponent);
    return x == 0 ? FP_ILOGB0 : IS_NAN(x) ? FP_ILOGBNAN : IS_INFINITE(x) ? INT_MAX : exponent - 1;
}
BY_COMPONENTS_1(int, ilogb, real)

DEFINE_1(logb, x == 0 ? -INFINITY : IS_FINITE(x) ? (real)ilogb(x) : ABS(x))

/* Takes as much of *n as a normal number's exponent can be. */
#define take_power JOIN(take_power_of_, real)
INLINE real take_power(__private int *n)
{
    int taken = __builtin_elementwise_min(__builtin_elementwise_max(*n, 1 - BIAS), BIAS);
    *n -= taken;
    return TWO_TO_THE(taken);
}

BUILTIN real ldexp(real x, int n)
{
    /* With the largest step last, an earlier one can round only if the result is zero. */
    real last = take_power(&n), middle = take_power(&n), first = take_power(&n);
    return x * first * middle * last;
}
OVERLOADS_WITH_INT(ldexp)

HELPER real above_floor(real x, __private real *whole)
{
    *whole = FLOOR(x);
    return ((x == 0) | IS_INFINITE(x)) ? COPYSIGN(REAL(0), x) : AT_MOST(x - *whole, 1 - EPSILON / 2);
}
WITH_POINTER_1(real, fract, above_floor, real, real)

HELPER real after_point(real x, __private real *whole)
{
    *whole = TRUNC(x);
    return COPYSIGN(IS_INFINITE(x) ? 0 : x - *whole, x);
}
WITH_POINTER_1(real, modf, after_point, real, real)

#if IS_FLOAT

HELPER half above_floor(half x, __private half *whole)
{
    float floored, fraction = above_floor((float)x, &floored);
    *whole = (half)floored;
    return (half)AT_MOST(fraction, 1 - (float)HALF_EPSILON / 2);
}

HELPER half after_point(half x, __private half *whole)
{
    float truncated, fraction = after_point((float)x, &truncated);
    *whole = (half)truncated;
    return (half)fraction;
}

HELPER half fraction_and_exponent(half x, __private int *exponent)
{
    return (half)fraction_and_exponent((float)x, exponent);
}

BUILTIN int ilogb(half x)
{
    return ilogb((float)x);
}

BY_COMPONENTS_1(int, ilogb, half)
WITH_POINTER_1(half, frexp, fraction_and_exponent, half, int)
WITH_POINTER_1(half, fract, above_floor, half, half)
WITH_POINTER_1(half, modf, after_point, half, half)

#define DEFINE_LDEXP_BY_SCALAR(N, T) \
    BUILTIN T##N ldexp(T##N x, int n) \
    {                                 \
        return ldexp(x, (int##N)n);   \
    }
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, DEFINE_LDEXP_BY_SCALAR)

#endif
#endif
