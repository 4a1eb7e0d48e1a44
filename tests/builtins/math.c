/* What math functions promise besides their error limits. */
#include "support/reals.h"
#include "support/test.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 4096 };

/* Evaluates an expression in x, y and z for each of the SAMPLES elements. T is the type, and V(N) casts to a vector. */
static void *evaluate(struct fixture *t, const struct real_type *type, const char *options, const char *expression,
                      const void *x, const void *y, const void *z)
{
    trying("%s in %s", expression, type->name);
    const char *source = text(t,
                              "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                              "#define V(N) (%1$s##N)\n"
                              "typedef %1$s T; kernel void k(global T *out, global T *xs, global T *ys, global T *zs)"
                              "{ size_t i = get_global_id(0); T x = xs[i], y = ys[i], z = zs[i]; out[i] = %2$s; }",
                              type->name, expression);
    size_t size = SAMPLES * type->size;
    char *out = allocate(t, size);
    run(t, build_with(t, source, options), RANGE(SAMPLES), OUT_N(out, size), IN_N((const char *)x, size),
        IN_N((const char *)y, size), IN_N((const char *)z, size));
    return out;
}

static void *samples(struct fixture *t, const struct real_type *type, size_t stride)
{
    void *array = allocate(t, SAMPLES * type->size);
    FOR(i, SAMPLES)
        store_real(type, array, i, sample_real(type, i < SAMPLES / 2 ? i / stride % EDGE_COUNT : i * stride));
    return array;
}

static void *ramp(struct fixture *t, const struct real_type *type, long double first, long double last)
{
    void *array = allocate(t, SAMPLES * type->size);
    FOR(i, SAMPLES)
        store_real(type, array, i, first + (last - first) * i / (SAMPLES - 1));
    return array;
}

static void expect_true_in_each_type(struct fixture *t, const char *condition, long double first, long double last)
{
    for (const struct real_type *type = real_types; type < real_types + REAL_TYPE_COUNT; type++) {
        void *x = ramp(t, type, first, last), *out = evaluate(t, type, "", condition, x, x, x);
        FOR(i, SAMPLES)
            EXPECT_THAT(load_real(type, out, i) == 1, "false for x = %La", load_real(type, x, i));
    }
}

TEST(fma_rounds_once)
{
    for (const struct real_type *type = real_types; type < real_types + REAL_TYPE_COUNT; type++) {
        void *x = samples(t, type, 1), *y = samples(t, type, EDGE_COUNT + 1), *z = samples(t, type, 7);
        for (size_t i = 0; i < SAMPLES; i += 3) /* these leave only the product's rounding error */
            store_real(type, z, i, -load_real(type, x, i) * load_real(type, y, i));
        void *out = evaluate(t, type, "", "fma(x, y, z)", x, y, z), *want = allocate(t, type->size);
        FOR(i, SAMPLES) {
            long double a = load_real(type, x, i), b = load_real(type, y, i), c = load_real(type, z, i);
            store_real(type, want, 0, type->size == 8 ? fma(a, b, c) : type->size == 4 ? fmaf(a, b, c) : fmal(a, b, c));
            EXPECT_THAT(!ulp_error(type, load_real(type, out, i), load_real(type, want, 0)), "%La %La %La", a, b, c);
        }
    }
}

TEST(nextafter_takes_one_step)
{
    const struct real_type *type = &real_types[FLOAT];
    float *x = samples(t, type, 1), *y = samples(t, type, EDGE_COUNT + 1);
    float *out = evaluate(t, type, "", "nextafter(x, y)", x, y, y);
    FOR(i, SAMPLES)
        EXPECT_THAT(!ulp_error(type, out[i], nextafterf(x[i], y[i])), "%a toward %a gave %a", x[i], y[i], out[i]);
}

TEST(powers_overflow_no_earlier_than_they_must)
{
    const struct real_type *type = &real_types[DOUBLE];
    const char *finite[] = { "pow(x, y)", "powr(x, y)", "-pow(-x, y)" };
    double *x = ramp(t, type, 0x1.ffffffffff000p1023, 0x1.fffffffffffffp1023), *one = ramp(t, type, 1, 1);
    FOR(e, COUNT(finite)) {
        double *out = evaluate(t, type, "", finite[e], x, one, one);
        FOR(i, SAMPLES)
            EXPECT_THAT(isfinite(out[i]) && ulp_error(type, out[i], x[i]) <= 16, "%a gave %a", x[i], out[i]);
    }
    double *past = evaluate(t, type, "", "pow(2 * y, 1024 * y)", x, one, one);
    EXPECT(isinf(past[0]));
}

TEST(landmarks_are_exact)
{
    const char *conditions[] = {
        "cos(x) == 1 && cospi(x) == 1 && cosh(x) == 1 && exp(x) == 1 && exp2(x) == 1 && exp10(x) == 1",
        "sin(x + (T)M_PI_2) == 1 && cos(x + (T)M_PI) == -1 && sinpi(x + (T)0.5) == 1 && tanpi(x + (T)0.25) == 1",
        "4 * atan(x + 1) == (T)M_PI && acos(x - 1) == (T)M_PI && acospi(x - 1) == 1 && asinpi(x + 1) == (T)0.5",
        "tanh(x + (T)INFINITY) == 1 && erf(x + (T)INFINITY) == 1",
        "pow(x + 1, (T)NAN) == 1 && pow(x + 2, (T)10) == 1024",
        "log2(x + 8) == 3 && log10(x + 1000) == 3 && exp2(x + 5) == 32 && pown(x + 10, 3) == 1000",
    };
    FOR(i, COUNT(conditions))
        expect_true_in_each_type(t, conditions[i], 0, 0);
}

TEST(sine_and_cosine_stay_within_one)
{
    expect_true_in_each_type(t, "cos(x) <= 1 && sin(x + (T)M_PI_2) <= 1 && cos(x + (T)M_PI) >= -1", -1e-3, 1e-3);
    expect_true_in_each_type(t, "cos(x) <= 1", -1e-7, 1e-7);
}

/* The specification allows 5 ulp, but programs that compare with their host's atan allow less. */
TEST(arctangent_of_a_steep_slope_is_within_one_ulp)
{
    const struct real_type *type = &real_types[FLOAT];
    float *x = ramp(t, type, 1.6, 10), *out = evaluate(t, type, "", "atan(x)", x, x, x);
    FOR(i, SAMPLES)
        EXPECT_THAT(fabsl(out[i] - atanl(x[i])) < FLT_EPSILON, "atan(%a) gave %a", x[i], out[i]);
}

TEST(fract_stays_under_one)
{
    expect_true_in_each_type(t, "fract(x, &y) < 1 && fract(x * x * x, &y) < 1", -1e-5, 1e-5);
}

/* A wrong lane or a dropped component of a generated overload shows here. */
TEST(vector_overloads_match_the_scalar_one)
{
    const char *conditions[] = {
        "exp(V(3)(x, 1, x + 1)).z == exp(x + 1) && atan2(V(2)(1, x), V(2)(x, 2)).y == atan2(x, (T)2)",
        "ldexp(V(4)(0, 0, 0, x), 2).w == 4 * x && fmax(V(2)(0, x), (T)2).y == fmax(x, (T)2)",
        "({ int8 n; frexp(V(8)(V(4)1, 1, x, 1, 1), &n).s5 * exp2((T)n.s5) == x && n.s7 == 1; })",
        "({ int2 n; remquo(V(2)(1, x), V(2)(1, 1), &n).y == x - rint(x) && n.y == rint(x); })",
        "all(cross(V(4)(x, 0, 0, 7), V(4)(0, 2, 0, 7)) == V(4)(0, 0, 2 * x, 0))",
        "dot(V(4)(x), V(4)(0, 0, 0, 2)) == 2 * x",
        "mix(V(2)0, V(2)(0, x), (T)0.5).y == x / 2 && step(x, V(2)(9, 0)).x == 1 && smoothstep(-x, x, V(2)0).y == 0.5f",
    };
    FOR(i, COUNT(conditions))
        expect_true_in_each_type(t, conditions[i], 0.5, 4);
}

TEST(relaxed_and_native_functions_are_near)
{
    static const struct {
        const char *call;
        double (*reference)(double);
        double first, last, relative, absolute;
    } cases[] = {
        { "sin(x)", sin, -100, 100, 0, 0x1p-11 },
        { "cos(x)", cos, -100, 100, 0, 0x1p-11 },
        { "tan(x)", tan, -1.5, 1.5, 0x1p-11 },
        { "pow(x, 1 / 3.0f)", cbrt, 0, 1e6, 0x1p-11 },
        { "powr(2.0f, x)", exp2, -120, 120, 0x1p-11 },
        { "native_powr(x, 0.5f)", sqrt, 0, 1e6, 0x1p-16 },
        { "native_exp(x)", exp, -200, 80, 0x1p-16, 0x1p-126 },
        { "native_exp10(x)", exp10, -30, 30, 0x1p-16 },
        { "native_log10(x)", log10, 1e-3, 1e3, 0x1p-16 },
        { "1 / native_rsqrt(x)", sqrt, 1e-3, 1e3, 0x1p-11 },
    };
    const struct real_type *type = &real_types[FLOAT];
    FOR(c, COUNT(cases)) {
        float *x = ramp(t, type, cases[c].first, cases[c].last);
        float *out = evaluate(t, type, "-cl-fast-relaxed-math", cases[c].call, x, x, x);
        FOR(i, SAMPLES) {
            double want = cases[c].reference(x[i]);
            EXPECT_NEAR(out[i], want, fabs(want) * cases[c].relative + cases[c].absolute);
        }
    }
}
