/* The error and gamma functions. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/special.cl"
#include "compiler/builtins/math/precisions.h"
#else

/* erfc(a) has vanished by here. */
#define ERFC_END BY_PRECISION(10.1f, 27.3)

/* erfc(a) for a >= 0. Times e^(a^2) (a + c), it varies slowly with (a - c) / (a + c). */
INLINE real normal_tail(real a)
{
    const real c = BY_PRECISION(2, 4);
    a = AT_MOST(a, ERFC_END);
    real inverse = 1 / (a + c), u = (a - c) * inverse, square = a * a, lost = fma(a, a, -square);
#if IS_FLOAT
    real series = POLYNOMIAL(u, 0x1.058672p0f, -0x1.5fd39p-1f, 0x1.1e2d6p-2f, -0x1.2a7a38p-5f, -0x1.6002a6p-6f,
                             0x1.a5dfcap-8f, 0x1.86be3p-9f, -0x1.8b8fc2p-11f, -0x1.e4bf34p-12f);
#else
    real series = POLYNOMIAL(u, 0x1.18932bf08e155p0, -0x1.f3fe31ecb49d7p-1, 0x1.8be202d26c60bp-1, -0x1.14eacb1acf985p-1,
                             0x1.52cac237151aap-2, -0x1.645fd8a5056dcp-3, 0x1.38dbd2c77ab97p-4, -0x1.b00c050cfa5f9p-6,
                             0x1.908f4801e32cp-8, -0x1.269b8b9f49745p-12, -0x1.dd28992757f52p-12, 0x1.72cf99af6c8ecp-13,
                             -0x1.e745b5420f991p-19, -0x1.3c97b9e6418a9p-16, 0x1.3a3c449733afap-18,
                             0x1.8253250753135p-20, -0x1.bc0ecd067aa69p-21, -0x1.7c91e41a49d7fp-24,
                             0x1.c8cc5ffcd53b2p-24, 0x1.91e2d0e380f62p-28, -0x1.f9f932925e95fp-28);
#endif
    return series * (inverse - inverse * lost) * exp(-square);
}

BUILTIN real erfc(real x)
{
    real tail = normal_tail(ABS(x));
    tail = x == 0 ? 1 : AT_MOST(tail, 1);
    return x < 0 ? 2 - tail : tail;
}
OVERLOADS_1(erfc)

BUILTIN real erf(real x)
{
    real a = AT_MOST(ABS(x), BY_PRECISION(4, 6)); /* where the result has reached 1 */
#if IS_FLOAT
    real near = a * POLYNOMIAL(a * a, 0x1.20dd74p0f, -0x1.81266p-2f, 0x1.ce077cp-4f, -0x1.b5937p-6f, 0x1.420828p-8f,
                               -0x1.268bc2p-11f);
    real far = 1 - native_exp2(POLYNOMIAL(a, -0x1.1af9d8p-10f, -0x1.9fd98ep0f, -0x1.d809b6p-1f, -0x1.31613ep-3f,
                                          0x1.0b8efep-5f, -0x1.455e8ap-8f, 0x1.e15bb8p-12f, -0x1.4306e2p-16f));
#else
    real near = a * POLYNOMIAL(a * a, 0x1.20dd750429b6bp0, -0x1.812746b03728fp-2, 0x1.ce2f219ffb0d9p-4,
                               -0x1.b82ce301505a5p-6, 0x1.565bcaec5a542p-8, -0x1.c02d64b6b52e3p-11,
                               0x1.f99bf09d590d2p-14, -0x1.f465d20c179e2p-17, 0x1.b5c3643d30d0cp-20,
                               -0x1.45ecddcb28d13p-23, 0x1.43336a30ffffcp-27);
    real far = 1 - normal_tail(a);
#endif
    return COPYSIGN(a < 1 ? near : far, x);
}
OVERLOADS_1(erf)

INLINE int gamma_sign(real x)
{
    return x > 0 ? 1 : !(FLOOR(x) < x) ? 0 : is_odd(FLOOR(x)) ? -1 : 1;
}

BUILTIN real tgamma(real x)
{
    real result = SLEEF_1(tgamma, u10, x);
#if IS_FLOAT
    if (UNLIKELY(x < -30)) /* SLEEF loses bits as it nears the denormals */
        result = (float)tgamma((double)x);
#else
    if (UNLIKELY(x < -160)) /* likewise; Legendre's duplication formula halves the argument */
        result = SLEEF_1(tgamma, u10, x / 2) * SLEEF_1(tgamma, u10, (x + 1) / 2) * (M_2_SQRTPI / 4) * exp2(x);
#endif
    return result == 0 ? COPYSIGN(result, REAL(gamma_sign(x))) : result; /* SLEEF drops the sign when it underflows */
}
OVERLOADS_1(tgamma)

BUILTIN real lgamma(real x)
{
    real result = SLEEF_1(lgamma, u10, x);
    if (UNLIKELY(x > 0x1p60f)) /* SLEEF overflows early, and Stirling's first term is enough */
        result = x * (log(x) - 1);
    return result;
}
OVERLOADS_1(lgamma)

HELPER real lgamma_and_sign(real x, __private int *sign)
{
    *sign = gamma_sign(x);
    return lgamma(x);
}
WITH_POINTER_1(real, lgamma_r, lgamma_and_sign, real, int)

#if IS_FLOAT

HELPER half lgamma_and_sign(half x, __private int *sign)
{
    return (half)lgamma_and_sign((float)x, sign);
}
WITH_POINTER_1(half, lgamma_r, lgamma_and_sign, half, int)

#endif
#endif
