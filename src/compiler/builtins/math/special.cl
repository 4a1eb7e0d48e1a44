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

/* erfc(a) is e^(-a rate), with a rate that varies slowly, and that counts for less and less as a grows. */
BUILTIN real erf(real x)
{
    real a = AT_MOST(ABS(x), BY_PRECISION(4, 6)); /* where the result has reached 1 */
#if IS_FLOAT
    real rate = POLYNOMIAL(a, 0x1.20dd78p0f, 0x1.45f1c2p-1f, 0x1.a565c4p-4f, -0x1.40861cp-6f, 0x1.3d7c32p-11f,
                           0x1.e6f3d6p-11f, -0x1.0e545p-12f, 0x1.83aa7ap-16f);
#else
    real rate = POLYNOMIAL(a, 0x1.20dd750429b6cp0, 0x1.45f306dc9caf1p-1, 0x1.a4f4e2a16fb23p-4, -0x1.3966857c3d451p-6,
                           -0x1.b6b71a2446e52p-13, 0x1.bca6fe5dbf946p-10, -0x1.356a492dc601fp-11, 0x1.b44dd18e14879p-16,
                           0x1.0d28db1271adfp-14, -0x1.e88dbfa0dded2p-16, 0x1.5336de548d25p-19, 0x1.0191fe34251ecp-18,
                           -0x1.6331cc8322f0bp-19, 0x1.09253a7f91056p-20, -0x1.0068da14d57e4p-22, 0x1.17e0c43207765p-25,
                           0x1.dab52689e3859p-31, -0x1.cef35956f5137p-30, 0x1.fbd017ccccb64p-32, -0x1.4bbefe7a803fp-34,
                           0x1.2027c2d42d79cp-37, -0x1.48885c608d9e6p-41, 0x1.c004035110453p-46,
                           -0x1.1601d40739788p-51);
#endif
    return COPYSIGN(moderate_expm1(-a * rate), x);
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
