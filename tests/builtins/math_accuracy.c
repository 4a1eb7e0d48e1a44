/* Each math function in each precision, against the C library's long double functions and OpenCL's error limits. */
#include "support/reals.h"
#include "support/test.h"

#include <limits.h>
#include <math.h>

#ifndef SAMPLES
#define SAMPLES 8192
#endif

typedef long double exact;

struct function {
    const char *call; /* OpenCL C, in x, y and the integer n; `part` and `count` take second results */
    exact (*reference)(exact x, exact y, int n);
    double limits[REAL_TYPE_COUNT]; /* in ulp, for half, float and double; 0 leaves that type out */
};

static bool is_odd(exact n)
{
    return fabsl(fmodl(n, 2)) == 1;
}

static exact sinpi_of(exact x)
{
    exact n = rintl(x);
    return n == x && isfinite(x) ? copysignl(0, x) : sinl(M_PIl * (x - n)) * (is_odd(n) ? -1 : 1);
}

static exact cospi_of(exact x)
{
    return sinpi_of(0.5L - fabsl(remainderl(x, 2))) + 0;
}

static exact powr_of(exact x, exact y)
{
    return isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static exact rootn_of(exact x, int n)
{
    exact root = powl(fabsl(x), 1.0L / n);
    if (isnormal(root) && n)
        root *= 1 + logl(fabsl(x)) * fmal(-1.0L / n, n, 1) / n; /* makes up for the rounding of 1 / n */
    return n % 2 ? copysignl(root, x) : !n || x < 0 ? NAN : root;
}

static exact quotient_of(exact x, exact y)
{
    if (isnan(remainderl(x, y)))
        return 0;
    exact rest = fmodl(fabsl(x), 128 * fabsl(y)), quotient = rintl((rest - remainderl(rest, y)) / fabsl(y));
    return fmodl(quotient, 128) * copysignl(1, x) * copysignl(1, y) + 0;
}

static exact gamma_sign_of(exact x)
{
    int sign;
    lgammal_r(x, &sign);
    return x > 0 || floorl(x) < x ? sign : 0;
}

static exact direction_of(exact x, exact y)
{
    if (isinf(x) || isinf(y))
        return direction_of(isinf(x) ? copysignl(1, x) : 0 * x, isinf(y) ? 1 : 0 * y);
    return x == 0 && y == 0 ? x : x / hypotl(x, y);
}

/* F(name, call, reference, limits). Adding 0 hides the sign of a zero where OpenCL leaves it open. */
#define UNARY(F, name, ...) F(name, name(x), name##l(x), __VA_ARGS__)
#define BINARY(F, name, ...) F(name, name(x, y), name##l(x, y), __VA_ARGS__)
#define ROUNDED 0.5, 0.5, 0.5
/* clang-format off */
#define FOR_FUNCTIONS(F) \
    UNARY(F, exp, 2, 3, 3) UNARY(F, exp2, 2, 3, 3) UNARY(F, exp10, 2, 3, 3) UNARY(F, expm1, 2, 3, 3) \
    UNARY(F, log, 2, 3, 3) UNARY(F, log2, 2, 3, 3) UNARY(F, log10, 2, 3, 3) UNARY(F, log1p, 2, 2, 2) \
    UNARY(F, sin, 2, 4, 4) UNARY(F, cos, 2, 4, 4) UNARY(F, tan, 2, 5, 5) \
    UNARY(F, asin, 2, 4, 4) UNARY(F, acos, 2, 4, 4) UNARY(F, atan, 2, 5, 5) BINARY(F, atan2, 2, 6, 6) \
    UNARY(F, sinh, 2, 4, 4) UNARY(F, cosh, 2, 4, 4) UNARY(F, tanh, 2, 5, 5) \
    UNARY(F, asinh, 2, 4, 4) UNARY(F, acosh, 2, 4, 4) UNARY(F, atanh, 2, 5, 5) \
    UNARY(F, erf, 4, 16, 16) UNARY(F, erfc, 4, 16, 16) UNARY(F, tgamma, 4, 16, 16) \
    UNARY(F, cbrt, 2, 2, 2) UNARY(F, sqrt, ROUNDED) BINARY(F, hypot, 2, 4, 4) BINARY(F, pow, 4, 16, 16) \
    UNARY(F, ceil, ROUNDED) UNARY(F, floor, ROUNDED) UNARY(F, rint, ROUNDED) UNARY(F, round, ROUNDED) \
    UNARY(F, trunc, ROUNDED) UNARY(F, fabs, ROUNDED) UNARY(F, logb, ROUNDED) BINARY(F, copysign, ROUNDED) \
    BINARY(F, fdim, ROUNDED) BINARY(F, fmod, ROUNDED) BINARY(F, remainder, ROUNDED) \
    F(sincos, (sincos(x, &part), part), cosl(x), 2, 4, 4) \
    F(sinpi, sinpi(x), sinpi_of(x), 2, 4, 4) \
    F(cospi, cospi(x), cospi_of(x), 2, 4, 4) \
    F(tanpi, tanpi(x), sinpi_of(x) / cospi_of(x), 2, 6, 6) \
    F(asinpi, asinpi(x), asinl(x) / M_PIl, 2, 5, 5) \
    F(acospi, acospi(x), acosl(x) / M_PIl, 2, 5, 5) \
    F(atanpi, atanpi(x), atanl(x) / M_PIl, 2, 5, 5) \
    F(atan2pi, atan2pi(x, y), atan2l(x, y) / M_PIl, 2, 6, 6) \
    F(lgamma, lgamma(fabs(x) + 3), lgammal(fabsl(x) + 3), 16, 16, 16) \
    F(lgamma_r, (lgamma_r(x, &count), count), gamma_sign_of(x), ROUNDED) \
    F(rsqrt, rsqrt(x), 1 / sqrtl(x), 1, 2, 2) \
    F(powr, powr(x, y), powr_of(x, y), 4, 16, 16) \
    F(pown, pown(x, n), powl(x, n), 4, 16, 16) \
    F(rootn, rootn(x, n), rootn_of(x, n), 4, 16, 16) \
    F(ldexp, ldexp(x, n), ldexpl(x, n < -9999 ? -9999 : n), ROUNDED) \
    F(ilogb, ilogb(x), isnan(x) ? INT_MAX : x == 0 ? INT_MIN : ilogbl(x), ROUNDED) \
    F(frexp, frexp(x, &count), frexpl(x, &n), ROUNDED) \
    F(frexp_exponent, (frexp(x, &count), count), isnormal(x) ? ilogbl(x) + 1 : 0, ROUNDED) \
    F(modf, modf(x, &part), modfl(x, &y), ROUNDED) \
    F(fract, fract(x, &part), x == 0 || isinf(x) ? copysignl(0, x) : x - floorl(x), 1, 1, 1) \
    F(remquo, (remquo(x, y, &count), count), quotient_of(x, y), ROUNDED) \
    F(fmax, fmax(x, y) + 0, fmaxl(x, y) + 0, ROUNDED) \
    F(fmin, fmin(x, y) + 0, fminl(x, y) + 0, ROUNDED) \
    F(maxmag, maxmag(x, y) + 0, fmaxmagl(x, y) + 0, ROUNDED) \
    F(minmag, minmag(x, y) + 0, fminmagl(x, y) + 0, ROUNDED) \
    F(clamp, clamp(x, y, fabs(y)) + 0, fminl(fmaxl(x, y), fabsl(y)) + 0, ROUNDED) \
    F(sign, sign(x), isnan(x) ? 0 : x == 0 ? x : copysignl(1, x), ROUNDED) \
    F(degrees, degrees(x), x * 180 / M_PIl, 2, 2, 2) \
    F(radians, radians(x), x * M_PIl / 180, 2, 2, 2) \
    F(length, length((real3)(x, y, x)), sqrtl(2 * x * x + y * y), 1.75, 4.25, 8.5) \
    F(normalize, normalize((real2)(x, y)).x, direction_of(x, y), 3, 4, 6.5) \
    F(half_exp, half_exp(x), expl(x), 0, 8192) \
    F(half_log, half_log(x), logl(x), 0, 8192) \
    F(half_sin, half_sin(x), sinl(x), 0, 8192) \
    F(half_rsqrt, half_rsqrt(x), 1 / sqrtl(x), 0, 8192)
/* clang-format on */

static int sample_integer(size_t i)
{
    static const int edges[] = { 0, 1, -1, 2, -2, 3, -3, 15, 16, INT_MAX, INT_MIN, (1 << 24) + 1 };
    uint64_t any = scramble(~i);
    return i < EDGE_COUNT * EDGE_COUNT ? edges[i % COUNT(edges)] : (int32_t)any >> (any >> 32 & 1 ? 26 : any >> 59);
}

struct inputs {
    _Alignas(double) char x[SAMPLES * sizeof(double)], y[SAMPLES * sizeof(double)];
    cl_int n[SAMPLES];
};

/* Every pair of edge cases, then scattered values. Some of y make x^y nearly as large or small as it can be. */
static void make_inputs(struct inputs *in, const struct real_type *type)
{
    FOR(i, SAMPLES) {
        bool is_edge = i < EDGE_COUNT * EDGE_COUNT;
        exact x = sample_real(type, is_edge ? i / EDGE_COUNT : i);
        exact y = sample_real(type, is_edge ? i % EDGE_COUNT : scramble(i));
        if (!is_edge && i % 3 == 0)
            y = (int)(hash(i) % 201 - 100) / 99.0L * type->max_exponent / log2l(fabsl(x));
        store_real(type, in->x, i, x);
        store_real(type, in->y, i, y);
        in->n[i] = sample_integer(i);
    }
}

static struct inputs inputs[REAL_TYPE_COUNT];

__attribute__((constructor)) static void make_all_inputs(void)
{
    FOR(type, REAL_TYPE_COUNT)
        make_inputs(&inputs[type], &real_types[type]);
}

/* clang-format off */
static const char source[] = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" SOURCE(
    typedef %1$s real; typedef %1$s2 real2; typedef %1$s3 real3;
    kernel void k(global real *out, global const real *xs, global const real *ys, global const int *ns) {
        size_t i = get_global_id(0);
        real x = xs[i], y = ys[i], part;
        int n = ns[i], count;
        out[i] = %2$s;
    });
/* clang-format on */

static void check(struct fixture *t, const struct function *function, const struct real_type *type, double limit)
{
    trying("%s in %s", function->call, type->name);
    const struct inputs *in = &inputs[type - real_types];
    size_t size = SAMPLES * type->size;
    char *out = allocate(t, size);
    run(t, build(t, text(t, source, type->name, function->call)), RANGE(SAMPLES), OUT_N(out, size), IN_N(in->x, size),
        IN_N(in->y, size), IN_N(in->n, SAMPLES));
    FOR(i, SAMPLES) {
        exact x = load_real(type, in->x, i), y = load_real(type, in->y, i), got = load_real(type, out, i);
        exact want = function->reference(x, y, in->n[i]);
        double error = ulp_error(type, got, want);
        EXPECT_THAT(error <= limit, "x = %a, y = %a, n = %d: got %a, not %a: off by %g ulp", (double)x, (double)y,
                    in->n[i], (double)got, (double)want, error);
    }
}

#define DEFINE_CHECK(name, call, expression, ...)                                      \
    static exact reference_##name(exact x, exact y, int n)                             \
    {                                                                                  \
        (void)y, (void)n;                                                              \
        return expression;                                                             \
    }                                                                                  \
    TEST(name##_is_within_its_limit)                                                   \
    {                                                                                  \
        const struct function function = { #call, reference_##name, { __VA_ARGS__ } }; \
        FOR(type, REAL_TYPE_COUNT)                                                     \
            if (function.limits[type])                                                 \
                check(t, &function, &real_types[type], function.limits[type]);         \
    }
FOR_FUNCTIONS(DEFINE_CHECK)
