/* -cl-denorms-are-zero. This runs in every mode, and all must give the same bits. */
#include "support/programs.h"

#include <math.h>

#define FLUSH "-cl-denorms-are-zero"

enum { ITEMS = 4099, TINY = 0x1234, ONE = 0x3f800000, RESULTS = 11 };

static const char source[] = SOURCE(kernel void k(global uint *out, global const float *in, int one, uint tiny) {
    size_t i = get_global_id(0);
    float x = in[i], known = as_float(tiny);
    float results[] = { x * 4,
                        x * one,
                        x / one,
                        x - (one - 1),
                        fma(known, 2.0f, known),
                        known * 0x1p100f,
                        x > 0 ? 1 : 0,
                        fmax(x, known),
                        min(known, x),
                        x,
                        x < one ? x : one };
    for (int r = 0; r < 11; r++)
        out[r * get_global_size(0) + i] = as_uint(results[r]);
});

static cl_uint *results_of(struct fixture *t, cl_kernel kernel, size_t items)
{
    cl_uint *in = allocate(t, items * sizeof *in), *out = allocate(t, RESULTS * items * sizeof *out);
    FOR(i, items)
        in[i] = TINY;
    run(t, kernel, RANGE(items), OUT_N(out, RESULTS * items), IN_N(in, items), VALUE(cl_int, 1), VALUE(cl_uint, TINY));
    return out;
}

static void expect_flushed(struct fixture *t, cl_kernel kernel)
{
    for (size_t items = 1; items <= ITEMS; items += ITEMS - 1) {
        const cl_uint *out = results_of(t, kernel, items);
        EXPECT_EACH(out, RESULTS * items, i / items < 9 ? 0 : TINY);
    }
}

TEST(arithmetic_takes_denormals_for_zero_and_copies_keep_them)
{
    expect_flushed(t, build_with(t, source, FLUSH));
}

TEST(other_kernels_and_the_host_keep_their_denormals)
{
    results_of(t, build_with(t, source, FLUSH), ITEMS);
    const cl_uint *out = results_of(t, build(t, source), ITEMS);
    EXPECT_EACH(out, ITEMS, 4 * TINY);
    EXPECT_EQ(out[6 * ITEMS], ONE);
    volatile float least = 0x1p-149f;
    EXPECT(least * 2 > 0);
}

TEST(the_option_holds_through_binaries_and_links)
{
    size_t size;
    const unsigned char *binary = binary_of(t, built(t, program_from(t, source), FLUSH), &size);
    cl_program programs[] = { built(t, program_from_binary(t, binary, size), NULL),
                              LINKED(t, NULL, compiled(t, program_from(t, source), FLUSH)),
                              LINKED(t, FLUSH, compiled(t, program_from(t, source), NULL)) };
    FOR(i, COUNT(programs))
        expect_flushed(t, MAKE(t, clCreateKernel, programs[i], "k"));
}

TEST(doubles_are_flushed_too)
{
    cl_double x[64];
    FOR(i, COUNT(x))
        x[i] = 0x1p-1000;
    run(t, build_with(t, "kernel void k(global double *x) { x[get_global_id(0)] *= 0x1p-40; }", FLUSH), RANGE(64),
        INOUT(x));
    EXPECT_EACH(x, 64, 0);
}

TEST(built_ins_stay_accurate_where_only_their_steps_are_denormal)
{
    const cl_float x[] = { 0x1.89b514p+32f, 0x1.0d7126p-123f, 0x1.85e938p-64f, 0x1.44277p-55f };
    cl_float out[2] = { 0 };
    const char *calls = "kernel void k(global float2 *out, global float4 *x)"
                        "{ *out = (float2)(fmod(x->s0, x->s1), hypot(x->s2, x->s3)); }";
    run(t, build_with(t, calls, FLUSH), RANGE(1), OUT(out), IN(x));
    EXPECT(out[0] == fmodf(x[0], x[1]));
    EXPECT_NEAR(out[1] / hypot(x[2], x[3]), 1, 0x1p-22);
}
