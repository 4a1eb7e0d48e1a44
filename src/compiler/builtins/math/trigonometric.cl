/* Sine, cosine and tangent. An angle is brought near zero by subtracting quarter turns, with pi / 2 given in
 * three parts (Cody and Waite). That is exact enough only with FMA and for moderate angles; SLEEF takes the others.
 * The sine and the cosine of one angle share all but their last steps, which the optimizer finds. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/trigonometric.cl"
#include "compiler/builtins/math/precisions.h"
#else

/* The parts are positive, so that taking none of them from -0 leaves -0. */
#define QUARTER_TURN_HIGH BY_PRECISION(0x1.921fb4p0f, 0x1.921fb54442d18p0)
#define QUARTER_TURN_MIDDLE BY_PRECISION(0x1.4442dp-24f, 0x1.1a62633145c06p-54)
#define QUARTER_TURN_LOW BY_PRECISION(0x1.84698ap-48f, 0x1.c1cd129024e09p-107)

/* Quarter turns, of which only the two low bits count, and the sine and cosine of the rest, which is within pi / 4. */
#define angle JOIN(angle_of_, real)
struct angle {
    word quarters;
    real sine, cosine;
};

/* `rounded` is ROUNDER plus the quarter turns. */
INLINE struct angle make_angle(real rounded, real rest)
{
    real square = rest * rest;
#if IS_FLOAT
    real sine = rest * POLYNOMIAL(square, 1, -0x1.555544p-3f, 0x1.1106cap-7f, -0x1.991e08p-13f);
    real cosine = POLYNOMIAL(square, 1, -0x1.ffffaep-2f, 0x1.553d96p-5f, -0x1.642612p-10f);
#else
    real sine = rest * POLYNOMIAL(square, 1, -0x1.5555555555548p-3, 0x1.111111110f75ep-7, -0x1.a01a019bf2523p-13,
                                  0x1.71de355f3628cp-19, -0x1.ae5e549c421c1p-26, 0x1.5d8e42349fe6dp-33);
    real cosine = POLYNOMIAL(square, 1, -0x1.fffffffffff96p-2, 0x1.555555554f068p-5, -0x1.6c16c16407002p-10,
                             0x1.a019f819c9de4p-16, -0x1.27df44f5d2571p-22, 0x1.1b8b4cb412f28p-29);
#endif
    return (struct angle){ BITS_OF(rounded), sine, cosine };
}

INLINE bool is_hard_angle(real x)
{
    return !__charcl_has_fma() | (ABS(x) > BY_PRECISION(0x1p17f, 0x1p30));
}

INLINE struct angle from_radians(real x)
{
    real rounded = x * REAL(M_2_PI) + ROUNDER, n = rounded - ROUNDER;
    return make_angle(rounded, x - n * QUARTER_TURN_HIGH - n * QUARTER_TURN_MIDDLE - n * QUARTER_TURN_LOW);
}

/* The subtractions are exact. */
INLINE struct angle from_half_turns(real x)
{
    x -= 2 * RINT(0.5f * x);
    real rounded = 2 * x + ROUNDER;
    return make_angle(rounded, (x - 0.5f * (rounded - ROUNDER)) * REAL(M_PI));
}

/* Moves a bit of the quarter turns to the sign's place. */
#define AS_SIGN(quarters, bit) ((quarters) << (8 * sizeof(real) - 1 - (bit)))

INLINE real sine_of(struct angle a)
{
    return flip_sign(a.quarters & 1 ? a.cosine : a.sine, AS_SIGN(a.quarters, 1));
}

INLINE real cosine_of(struct angle a)
{
    return flip_sign(a.quarters & 1 ? a.sine : a.cosine, AS_SIGN(a.quarters + 1, 1));
}

INLINE real tangent_of(struct angle a)
{
    return flip_sign((a.quarters & 1 ? a.cosine : a.sine) / (a.quarters & 1 ? a.sine : a.cosine), AS_SIGN(a.quarters, 0));
}

#define DEFINE_IN_RADIANS(name, of_angle)        \
    BUILTIN real name(real x)                    \
    {                                            \
        real result = of_angle(from_radians(x)); \
        if (UNLIKELY(is_hard_angle(x)))          \
            result = SLEEF_1(name, u35, x);      \
        return result;                           \
    }                                            \
    OVERLOADS_1(name)
DEFINE_IN_RADIANS(sin, sine_of)
DEFINE_IN_RADIANS(cos, cosine_of)
DEFINE_IN_RADIANS(tan, tangent_of)

/* Adding 0 makes a zero positive. */
DEFINE_1(sinpi, flip_sign(sine_of(from_half_turns(ABS(x))) + 0, BITS_OF(x)))
DEFINE_1(cospi, cosine_of(from_half_turns(ABS(x))) + 0)

BUILTIN real tanpi(real x)
{
    real result = sinpi(x) / cospi(x);
    return ABS(x - RINT(x)) == 0.25f ? COPYSIGN(REAL(1), result) : result;
}
OVERLOADS_1(tanpi)

HELPER real sin_and_cos(real x, __private real *cosine)
{
    *cosine = cos(x);
    return sin(x);
}
WITH_POINTER_1(real, sincos, sin_and_cos, real, real)

#if IS_FLOAT

HELPER half sin_and_cos(half x, __private half *cosine)
{
    *cosine = cos(x);
    return sin(x);
}
WITH_POINTER_1(half, sincos, sin_and_cos, half, half)

/* A huge angle gives a wrong sine, but one that is at most 1. */
DEFINE_FLOAT_1(native_sin, within(sine_of(from_radians(x)), 1.0f))
DEFINE_FLOAT_1(native_cos, within(cosine_of(from_radians(x)), 1.0f))
DEFINE_FLOAT_1(native_tan, tangent_of(from_radians(x)))
DEFINE_FLOAT_1(half_sin, sin(x))
DEFINE_FLOAT_1(half_cos, cos(x))
DEFINE_FLOAT_1(half_tan, tan(x))

#endif
#endif
