/* Sine, cosine and tangent. An angle is brought near zero by subtracting a multiple of pi, which is given in three
 * parts (Cody and Waite). That is exact enough only with FMA and for moderate angles; SLEEF takes the others. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/trigonometric.cl"
#include "compiler/builtins/math/precisions.h"
#else

#define PI_HIGH REAL(M_PI)
#define PI_MIDDLE BY_PRECISION(-0x1.777a5cp-24f, 0x1.1a62633145c07p-53)
#define PI_LOW BY_PRECISION(-0x1.ee59dap-49f, -0x1.f1976b7ed8fbcp-109)

/* Moves the lowest bit of a rounded number to the sign's place. */
#define PARITY(rounded) (BITS_OF(rounded) << (8 * sizeof(real) - 1))

INLINE bool is_hard_angle(real x)
{
    return !__charcl_has_fma() || ABS(x) > BY_PRECISION(0x1p17f, 0x1p30);
}

INLINE real less_half_turns(real x, real count)
{
    return x - count * PI_HIGH - count * PI_MIDDLE - count * PI_LOW;
}

/* For |r| <= pi / 2. */
INLINE real sin_near_zero(real r)
{
    real square = r * r;
#if IS_FLOAT
    real series = POLYNOMIAL(square, -0x1.55554ap-3f, 0x1.110e92p-7f, -0x1.9f64acp-13f, 0x1.5d22dp-19f);
#else
    real series = POLYNOMIAL(square, -0x1.5555555555555p-3, 0x1.11111111110c9p-7, -0x1.a01a01a014eb4p-13,
                             0x1.71de3a52aa9cp-19, -0x1.ae6454d94c551p-26, 0x1.6123ce4a84ea1p-33,
                             -0x1.ae43da7b60a76p-41, 0x1.883bd9a070766p-49);
#endif
    /* Programs take acos of the result, or the root of 1 minus its square. */
    return within(r * square * series + r, REAL(1));
}

INLINE real moderate_sin(real x)
{
    real rounded = ABS(x) * REAL(M_1_PI) + ROUNDER;
    return flip_sign(sin_near_zero(less_half_turns(ABS(x), rounded - ROUNDER)), PARITY(rounded) ^ BITS_OF(x));
}

INLINE real moderate_cos(real x)
{
    real rounded = ABS(x) * REAL(M_1_PI) + 0.5f + ROUNDER;
    return flip_sign(sin_near_zero(less_half_turns(ABS(x), rounded - ROUNDER - 0.5f)), PARITY(rounded));
}

BUILTIN real sin(real x)
{
    real result = moderate_sin(x);
    if (UNLIKELY(is_hard_angle(x)))
        result = SLEEF_1(sin, u35, x);
    return result;
}
OVERLOADS_1(sin)

BUILTIN real cos(real x)
{
    real result = moderate_cos(x);
    if (UNLIKELY(is_hard_angle(x)))
        result = SLEEF_1(cos, u35, x);
    return result;
}
OVERLOADS_1(cos)

HELPER real sin_and_cos(real x, __private real *cosine)
{
    *cosine = cos(x);
    return sin(x);
}
WITH_POINTER_1(real, sincos, sin_and_cos, real, real)

#if IS_FLOAT

INLINE float moderate_tan(float x)
{
    float rounded = ABS(x) * M_2_PI_F + ROUNDER;
    float r = less_half_turns(ABS(x), rounded * 0.5f - ROUNDER * 0.5f), square = r * r;
    float series = POLYNOMIAL(square, 0x1.5554ccp-2f, 0x1.11318cp-3f, 0x1.b50c8p-5f, 0x1.93d32ap-6f, 0x1.6afacap-9f,
                              0x1.3a60b4p-7f);
    float tangent = r * square * series + r;
    return flip_sign(PARITY(rounded) ? -1 / tangent : tangent, BITS_OF(x));
}

BUILTIN float tan(float x)
{
    float result = moderate_tan(x);
    if (UNLIKELY(is_hard_angle(x)))
        result = SLEEF_1(tan, u35, x);
    return result;
}
OVERLOADS_1(tan)

#else

DEFINE_1(tan, SLEEF_1(tan, u35, x))

#endif

/* The same angle from -1 to 1 half-turns. It is exact. */
INLINE real within_a_turn(real x)
{
    return x - 2 * RINT(0.5f * x);
}

BUILTIN real sinpi(real x)
{
    real r = within_a_turn(ABS(x)), a = ABS(r);
    real magnitude = sin_near_zero(REAL(M_PI) * AT_MOST(a, 1 - a));
    /* Subtracting from zero keeps the zeros at whole numbers positive. */
    return flip_sign(r < 0 ? 0 - magnitude : magnitude, BITS_OF(x));
}
OVERLOADS_1(sinpi)

DEFINE_1(cospi, sin_near_zero(REAL(M_PI) * (0.5f - ABS(within_a_turn(x)))))
DEFINE_1(tanpi, sinpi(x) / cospi(x))

#if IS_FLOAT

HELPER half sin_and_cos(half x, __private half *cosine)
{
    *cosine = cos(x);
    return sin(x);
}
WITH_POINTER_1(half, sincos, sin_and_cos, half, half)

DEFINE_FLOAT_1(native_sin, moderate_sin(x))
DEFINE_FLOAT_1(native_cos, moderate_cos(x))
DEFINE_FLOAT_1(native_tan, moderate_tan(x))
DEFINE_FLOAT_1(half_sin, sin(x))
DEFINE_FLOAT_1(half_cos, cos(x))
DEFINE_FLOAT_1(half_tan, tan(x))

#endif
#endif
