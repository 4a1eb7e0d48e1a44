/* Relational functions, select and shuffle. */
#include "support/test.h"

#include <math.h>

/* Each holds in half, float and double alike. The kernel makes a denormal of DENORMAL. */
#define DENORMAL 7
static const float values[] = { 0, -0.f, 1, -2, INFINITY, -INFINITY, NAN, DENORMAL };
enum { VALUES = COUNT(values), PAIRS = VALUES * VALUES };

#define TESTS(X)                                \
    X(isequal(x, y), x == y)                    \
    X(isnotequal(x, y), x != y)                 \
    X(isgreater(x, y), x > y)                   \
    X(isgreaterequal(x, y), x >= y)             \
    X(isless(x, y), x < y)                      \
    X(islessequal(x, y), x <= y)                \
    X(islessgreater(x, y), islessgreater(x, y)) \
    X(isordered(x, y), !isunordered(x, y))      \
    X(isunordered(x, y), isunordered(x, y))     \
    X(isfinite(x), isfinite(x))                 \
    X(isinf(x), isinf(x))                       \
    X(isnan(x), isnan(x))                       \
    X(isnormal(x), isnormal(x))                 \
    X(signbit(x), signbit(x))

#define CALL(call, holds) #call,
static const char *const calls[] = { TESTS(CALL) };

static float host_value(size_t i)
{
    return values[i] == DENORMAL ? 0x1p-140f : values[i];
}

static void check_tests(struct fixture *t, const char *type, const char *smallest)
{
    const char *scalars = "", *vectors = "";
    FOR(f, COUNT(calls)) {
        scalars = text(t, "%s out[%zu][i].x = %s;", scalars, f, calls[f]);
        vectors = text(t, "%s out[%zu][i].y = %s.y;", vectors, f, calls[f]);
    }
    const char *source = text(t,
                              "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef %s T; typedef %s2 T2;\n"
                              "T value(float x) { return x == %d ? %s / 4 : x; }\n"
                              "kernel void k(global float *in, global int2 (*out)[%d]) {\n"
                              "size_t i = get_global_id(0); T a = value(in[i / %d]), b = value(in[i %% %d]);\n"
                              "{ T x = a, y = b; %s } { T2 x = (T2)(b, a), y = (T2)(a, b); %s } }",
                              type, type, DENORMAL, smallest, PAIRS, VALUES, VALUES, scalars, vectors);
    cl_int2 out[COUNT(calls)][PAIRS] = { 0 };
    run(t, build(t, source), RANGE(PAIRS), IN(values), OUT(out));
    FOR(i, PAIRS) {
        float x = host_value(i / VALUES), y = host_value(i % VALUES);
#define HOLDS(call, holds) (holds),
        const bool want[] = { TESTS(HOLDS) };
        FOR(f, COUNT(calls)) {
            trying("%s on %s with %g and %g", calls[f], type, x, y);
            EXPECT_EQ(out[f][i].x, want[f]);
            EXPECT_EQ(out[f][i].y, -want[f]);
        }
    }
}

TEST(true_is_one_in_a_scalar_and_minus_one_in_a_vector)
{
    check_tests(t, "half", "HALF_MIN");
    check_tests(t, "float", "FLT_MIN");
    check_tests(t, "double", "DBL_MIN");
}

TEST(vectors_heed_the_top_bit_and_scalar_select_heeds_any)
{
    cl_int in[] = { 0, 1, -1, CL_INT_MIN, CL_INT_MAX }, out[COUNT(in)][5] = { 0 };
    run(t, build(t, SOURCE(kernel void k(global int *in, global int (*out)[5]) {
                     int i = get_global_id(0), c = in[i];
                     out[i][0] = select(10.f, 20.f, c);
                     out[i][1] = select((double3)10, (double3)20, (ulong3)(0, 0, (long)c)).z;
                     out[i][2] = any((int8)((int4)1, 1, 1, 1, c));
                     out[i][3] = all((int3)(-1, -1, c));
                     out[i][4] = bitselect(3.f, -5.f, as_float(c & INT_MIN));
                 })),
        RANGE(COUNT(in)), IN(in), OUT(out));
    FOR(item, COUNT(in)) {
        bool top = in[item] < 0;
        const cl_int want[] = { in[item] ? 20 : 10, top ? 20 : 10, top, top, top ? -3 : 3 };
        EXPECT_EACH(out[item], COUNT(want), want[i]);
    }
}

TEST(shuffles_use_only_the_low_bits_of_the_mask)
{
    enum { ITEMS = 21 };
    cl_uint masks[ITEMS * 4];
    cl_float one[ITEMS * 4] = { 0 }, two[ITEMS * 4] = { 0 };
    FOR(i, COUNT(masks))
        masks[i] = hash(i);
    run(t, build(t, SOURCE(kernel void k(global uint4 * masks, global float4 * one, global float4 * two) {
                     size_t i = get_global_id(0);
                     float8 x = (float8)(0, 1, 2, 3, 4, 5, 6, 7) + 100.f * i;
                     one[i] = shuffle(x.s01, masks[i]);
                     two[i] = shuffle2(x, x + 8, masks[i]);
                 })),
        RANGE(ITEMS), IN(masks), OUT(one), OUT(two));
    EXPECT_EACH(one, COUNT(one), 100 * (cl_uint)(i / 4) + masks[i] % 2);
    EXPECT_EACH(two, COUNT(two), 100 * (cl_uint)(i / 4) + masks[i] % 16);
}
