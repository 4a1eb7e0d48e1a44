/* The error and gamma functions. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/special.cl"
#include "compiler/builtins/math/precisions.h"
#else

#if IS_FLOAT

/* Neural networks spend much time here, and SLEEF works to more bits than are needed. */
BUILTIN float erf(float x)
{
    float a = AT_MOST(ABS(x), 4);
    float near = a * POLYNOMIAL(a * a, 0x1.20dd74p0f, -0x1.81266p-2f, 0x1.ce077cp-4f, -0x1.b5937p-6f, 0x1.420828p-8f,
                                -0x1.268bc2p-11f);
    float log2_erfc = POLYNOMIAL(a, -0x1.1af9d8p-10f, -0x1.9fd98ep0f, -0x1.d809b6p-1f, -0x1.31613ep-3f, 0x1.0b8efep-5f,
                                 -0x1.455e8ap-8f, 0x1.e15bb8p-12f, -0x1.4306e2p-16f);
    float far = 1 - native_exp2(log2_erfc);
    return COPYSIGN(a < 1 ? near : far, x);
}
OVERLOADS_1(erf)

#else

DEFINE_1(erf, SLEEF_1(erf, u10, x))

#endif

DEFINE_1(erfc, SLEEF_1(erfc, u15, x))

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
