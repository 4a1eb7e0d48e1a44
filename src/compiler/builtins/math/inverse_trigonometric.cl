/* Inverse trigonometric functions, in radians and in half-turns. */
#ifndef real
#define THIS_FILE "compiler/builtins/math/inverse_trigonometric.cl"
#include "compiler/builtins/math/precisions.h"
#else

/* For 0 <= q <= 1. */
INLINE real atan_near_zero(real q)
{
    real square = q * q;
#if IS_FLOAT
    real series = POLYNOMIAL(square, -0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f, 0x1.b4dfdcp-4f, -0x1.3553f4p-4f,
                             0x1.61f756p-5f, -0x1.0c23fep-6f, 0x1.7ec1c4p-9f);
#else
    real series = POLYNOMIAL(square, -0x1.555555555544cp-2, 0x1.999999998411p-3, -0x1.2492491fa2135p-3,
                             0x1.c71c709e19f69p-4, -0x1.745d02310534cp-4, 0x1.3b12b2e8e297ap-4, -0x1.11089d02db4dcp-4,
                             0x1.e17817358f69cp-5, -0x1.ad32ba4d37fb5p-5, 0x1.7ee3f62a61598p-5, -0x1.4f4521c1d627bp-5,
                             0x1.1715daf026ea7p-5, -0x1.a726a8e58bcccp-6, 0x1.162c3d59f84d9p-6, -0x1.2cf76b88f2299p-7,
                             0x1.f96cc6354eaffp-9, -0x1.312a3e3d38569p-10, 0x1.d3bb0fa2396d4p-13,
                             -0x1.53e5c7cb93c2ap-16);
#endif
    return q * square * series + q;
}

/* The angle of the point (x, y), in units of which `half_turn` make pi. */
INLINE real angle_of(real y, real x, real half_turn)
{
    real rise = ABS(y), run = ABS(x);
    bool steep = rise > run;
    real angle = atan_near_zero((steep ? run : rise) / (steep ? rise : run)) * (half_turn / REAL(M_PI));
    angle = rise != run ? angle : run == 0 ? 0 : half_turn / 4; /* this also covers two zeros or infinities */
    real quarter_turn_low = half_turn == 1 ? 0 : BY_PRECISION(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54);
    angle = steep ? half_turn / 2 - (angle - quarter_turn_low) : angle;
    angle = has_sign_bit(x) ? half_turn - angle : angle;
    return flip_sign(angle, BITS_OF(y));
}

DEFINE_1(atan, angle_of(x, REAL(1), REAL(M_PI)))
DEFINE_1(atanpi, angle_of(x, REAL(1), REAL(1)))
DEFINE_2(atan2, angle_of(x, y, REAL(M_PI)))
DEFINE_2(atan2pi, angle_of(x, y, REAL(1)))

/* asin(a) for 0 <= a <= 1/2. Above that it is acos(a) / 2, which is asin(sqrt((1 - a) / 2)). */
INLINE real folded_asin(real a, real half_turn)
{
    real square = a <= 0.5f ? a * a : 0.5f - 0.5f * a, root = SQRT(square), s = a <= 0.5f ? a : root;
#if IS_FLOAT
    real series = POLYNOMIAL(square, 0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f);
#else
    real series = POLYNOMIAL(square, 0x1.555555555539p-3, 0x1.333333336e80fp-4, 0x1.6db6db427a4f8p-5,
                             0x1.f1c72c38fb343p-6, 0x1.6e89f4401976bp-6, 0x1.1c6be1a687d01p-6, 0x1.c6fdc1aa9b7b9p-7,
                             0x1.8ec2fca652b48p-7, 0x1.abcf5cd4b4418p-8, 0x1.3ff4a99305a64p-6, -0x1.09d328379037ap-6,
                             0x1.056d6c82a6f97p-5);
#endif
    return (s * square * series + s) * (half_turn / REAL(M_PI));
}

INLINE real arcsine(real x, real half_turn)
{
    real folded = folded_asin(ABS(x), half_turn), steep = half_turn / 2 - 2 * folded;
    return flip_sign(ABS(x) <= 0.5f ? folded : steep, BITS_OF(x));
}

INLINE real arccosine(real x, real half_turn)
{
    real folded = flip_sign(folded_asin(ABS(x), half_turn), BITS_OF(x));
    real level = half_turn / 2 - folded, steep = 2 * folded + (x < 0 ? half_turn : 0);
    return ABS(x) <= 0.5f ? level : steep;
}

DEFINE_1(asin, arcsine(x, REAL(M_PI)))
DEFINE_1(asinpi, arcsine(x, REAL(1)))
DEFINE_1(acos, arccosine(x, REAL(M_PI)))
DEFINE_1(acospi, arccosine(x, REAL(1)))

#endif
