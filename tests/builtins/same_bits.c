/* A math function gives the same bits however a kernel is made into code, also on the paths that call SLEEF and where
 * OpenCL leaves the result open. Only which NaN it gives may differ. */
#include "support/reals.h"
#include "support/test.h"

#include <math.h>

enum { SAMPLES = 4096 };

static const char *const for_every_type[] = {
    "sin(x)",     "cos(x)",     "tan(x)",     "exp(x)",           "log(x)",       "log2(x)",      "log10(x)",
    "log1p(x)",   "pow(x, y)",  "cbrt(x)",    "tgamma(x)",        "lgamma(x)",    "rsqrt(x)",     "erf(x)",
    "fmin(x, y)", "fmax(x, y)", "fmax(x, 0)", "fmin((real)0, x)", "maxmag(x, y)", "mad(x, y, y)",
};

static const char *const for_float[] = {
    "native_sin(x)",   "native_cos(x)",   "native_tan(x)",     "native_exp(x)",
    "native_exp10(x)", "native_log(x)",   "native_powr(x, y)", "native_divide(x, y)",
    "native_recip(x)", "native_rsqrt(x)", "native_sqrt(x)",    "half_sin(x)",
    "half_exp(x)",     "half_log(x)",     "half_powr(x, y)",   "half_rsqrt(x)",
};

static const struct form {
    const char *name, *attribute, *suffix, *loop;
    size_t items;
} forms[] = {
    { "as the driver chooses", "", "", "size_t i = get_global_id(0);", SAMPLES },
    { "in one work-item's loop", "", "", "for (int i = 0; i < SAMPLES; i++)", 1 },
    { "on pairs in four lanes", "__attribute__((intel_reqd_sub_group_size(4)))", "2", "size_t i = get_global_id(0);",
      SAMPLES / 2 },
    { "in 32 lanes", "__attribute__((intel_reqd_sub_group_size(32)))", "", "size_t i = get_global_id(0);", SAMPLES },
};

static char *results(struct fixture *t, const char *call, const struct real_type *type, const struct form *form,
                     const char *xs, const char *ys)
{
    const char *source = text(t,
                              "typedef %s%s real; %s kernel void k(global real *out, global real *xs, global real *ys)"
                              "{ %s { real x = xs[i], y = ys[i]; out[i] = %s; } }",
                              type->name, form->suffix, form->attribute, form->loop, call);
    size_t size = SAMPLES * type->size;
    char *out = allocate(t, size);
    run(t, build_with(t, source, text(t, "-DSAMPLES=%d", SAMPLES)), RANGE(form->items), OUT_N(out, size),
        IN_N(xs, size), IN_N(ys, size));
    return out;
}

static void expect_same_bits(struct fixture *t, const char *call, const struct real_type *type)
{
    char *xs = allocate(t, SAMPLES * type->size), *ys = allocate(t, SAMPLES * type->size);
    FOR(i, SAMPLES) {
        bool is_edge = i < EDGE_COUNT * EDGE_COUNT;
        store_real(type, xs, i, sample_real(type, is_edge ? i / EDGE_COUNT : i));
        store_real(type, ys, i, sample_real(type, is_edge ? i % EDGE_COUNT : scramble(i)));
    }
    const char *first = results(t, call, type, forms, xs, ys);
    for (const struct form *form = forms + 1; form < forms + COUNT(forms); form++) {
        trying("%s in %s, %s", call, type->name, form->name);
        const char *other = results(t, call, type, form, xs, ys);
        FOR(i, SAMPLES) {
            double got = load_real(type, other, i), want = load_real(type, first, i);
            EXPECT_THAT(isnan(want) ? isnan(got) : got == want && signbit(got) == signbit(want),
                        "x = %a, y = %a: %a, not %a", (double)load_real(type, xs, i), (double)load_real(type, ys, i),
                        got, want);
        }
    }
}

TEST(precise_functions_give_the_same_bits_in_every_form)
{
    FOR(i, COUNT(for_every_type)) {
        expect_same_bits(t, for_every_type[i], &real_types[FLOAT]);
        expect_same_bits(t, for_every_type[i], &real_types[DOUBLE]);
    }
}

TEST(so_do_native_and_half_functions)
{
    FOR(i, COUNT(for_float))
        expect_same_bits(t, for_float[i], &real_types[FLOAT]);
}

TEST(fmin_and_fmax_of_two_zeros_give_the_first)
{
    cl_uint bits[][4] = { { 0, 1u << 31 }, { 1u << 31, 0 } };
    run(t,
        build(t, "kernel void k(global float4 *p) { p += get_global_id(0); p->zw = (float2)(fmin(p->x, p->y), "
                 "fmax(p->x, p->y)); }"),
        RANGE(2), INOUT(bits));
    FOR(i, 2)
        EXPECT(bits[i][2] == bits[i][0] && bits[i][3] == bits[i][0]);
}
