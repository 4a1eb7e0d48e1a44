/* What OpenCL C leaves open has one value in every variant, also where the operands are arguments that become
 * constants. */
#include "support/test.h"

enum { ITEMS = 70 };

/* The expression's value in each work-item `i`, with `a` and `b` as arguments. It also decides a branch. */
static const cl_long *values_of(struct fixture *t, const char *expression, cl_int a, cl_int b, const char *options)
{
    static cl_long values[ITEMS], signs[ITEMS];
    trying("%s, of %d and %d", expression, a, b);
    const char *source = text(t,
                              "kernel void k(global long *values, global long *signs, int a, int b) {"
                              "    int i = get_global_id(0); long value = values[i] = %s;"
                              "    if (value < 0) signs[i] = -1; else for (signs[i] = 0; signs[i] < 2;) signs[i]++;"
                              "}",
                              expression);
    run(t, build_with(t, source, options), RANGE(ITEMS), OUT(values), OUT(signs), VALUE(cl_int, a), VALUE(cl_int, b));
    EXPECT_EACH(signs, ITEMS, values[i] < 0 ? -1 : 2);
    return values;
}

#define EXPECT_VALUES(expression, a, b, want)                        \
    do {                                                             \
        const cl_long *values_ = values_of(t, expression, a, b, ""); \
        EXPECT_EACH(values_, ITEMS, want);                           \
    } while (0)

TEST(signed_arithmetic_wraps)
{
    EXPECT_VALUES("a + i", CL_INT_MAX - 5, 0, (cl_int)(CL_INT_MAX - 5 + i));
    EXPECT_VALUES("a + i > a", CL_INT_MAX - 5, 0, i && i <= 5);
    EXPECT_VALUES("a * i / b", 1 << 28, 1 << 28, (cl_int)(i << 28) / (1 << 28));
    EXPECT_VALUES("mad24(a, i, b)", 0x7fffff, CL_INT_MAX, (cl_int)(0x7fffff * i + CL_INT_MAX));
    EXPECT_VALUES("(long)mul24(a, b + i)", 0x7fffff, 250, (cl_int)(0x7fffff * (250 + i)));
    EXPECT_VALUES("-a < 0", CL_INT_MIN, 0, 1);
}

TEST(every_division_has_a_result)
{
    EXPECT_VALUES("a / b + i", 7, 0, 7 + i);
    EXPECT_VALUES("(a + i) % b", 7, 0, 0);
    EXPECT_VALUES("a / b", CL_INT_MIN, -1, CL_INT_MIN);
    EXPECT_VALUES("a % (b - i % 2)", CL_INT_MIN, 0, 0);
    EXPECT_VALUES("((int2)(a, i) / (int2)(b)).y", 1, 0, i);
}

TEST(conversions_saturate)
{
    EXPECT_VALUES("(int)(a * 1e6f * i)", 1000, 0, i > 2 ? CL_INT_MAX : 1000000000 * (cl_long)i);
    EXPECT_VALUES("(int)(a * 1e6f)", -10000, 0, CL_INT_MIN);
    EXPECT_VALUES("(uchar)(float)(a * i - b)", 8, 80, i < 10 ? 0 : i > 41 ? 255 : 8 * i - 80);
    EXPECT_VALUES("convert_short((float)a)", 1 << 20, 0, CL_SHRT_MAX);
    EXPECT_VALUES("(uint)((double)a / b)", 1, 0, CL_UINT_MAX);
    EXPECT_VALUES("(long)((float)a / b)", 0, 0, CL_LONG_MIN);
}

TEST(subscripts_stay_within_their_vector)
{
    EXPECT_VALUES("(int4)(10, 11, 12, 13)[a + i]", 1000, 0, 10 + i % 4);
    EXPECT_VALUES("(int2)(a, b)[i > 3]", 5, 6, 5 + (i > 3));
    EXPECT_VALUES("({ int8 v = a; v[i % 3 == 0] = b; v.s1; })", 5, 6, 5 + (i % 3 == 0));
}

TEST(unset_variables_do_not_remove_code)
{
    EXPECT_VALUES("({ int x; if (a) x = b; x; })", 0, 9, 0);
    EXPECT_VALUES("({ int x[3]; for (int k = 0; k < a; k++) x[k] = b; x[2] * 0 + x[1]; })", 2, 9, 9);
    values_of(t, "({ int x[3]; for (int k = 0; k < a; k++) x[k] = b; x[2]; })", 2, 9, "");
}

TEST(fast_math_keeps_branches_sound)
{
    const cl_long *values =
        values_of(t, "fmin(1.0f / a, 3.0f) + ((float)b / a > i ? 0 : 0.5f)", 0, 1, "-cl-fast-relaxed-math");
    EXPECT_EACH(values, ITEMS, 3);
}

TEST(known_factors_are_fused_like_any_others)
{
    cl_float x[ITEMS], known[ITEMS], loaded[ITEMS];
    cl_int factors[] = { 16777215, 3333331 };
    FOR(i, ITEMS)
        x[i] = -(cl_float)factors[0] * (cl_float)factors[1] + (cl_float)i;
    cl_kernel k = build(t, SOURCE(kernel void k(global float *known, global float *loaded, global const float *x,
                                                global const int *factors, int a, int b) {
                            size_t i = get_global_id(0);
                            known[i] = (float)a * (float)b + x[i];
                            loaded[i] = (float)factors[0] * (float)factors[1] + x[i];
                        }));
    run(t, k, RANGE(ITEMS), OUT(known), OUT(loaded), IN(x), IN(factors), VALUE(cl_int, factors[0]),
        VALUE(cl_int, factors[1]));
    EXPECT_BYTES(known, loaded, sizeof known);
}

TEST(components_are_stored_alone)
{
    static const char *const stores[] = {
        "v[i / 4][i % 4] = i;",
        "if (i % 4 == 1) v[i / 4].xz = (int2)(i - 1, i + 1); else v[i / 4].odd = (int2)(1, 3) + (i & ~3);",
        "local int4 l[16]; l[i / 4][i % 4] = i; barrier(CLK_LOCAL_MEM_FENCE); if (i < 16) v[i] = l[i];",
    };
    FOR(s, COUNT(stores)) {
        cl_int v[64] = { 0 };
        trying("%s", stores[s]);
        run(t, build(t, text(t, "kernel void k(global int4 *v) { int i = get_global_id(0); %s }", stores[s])),
            GROUPED(64, 64), INOUT(v));
        EXPECT_EACH(v, 64, i);
    }
}

TEST(variables_get_the_alignment_that_they_ask_for)
{
    cl_ulong addresses[2 * ITEMS];
    cl_kernel k = build(t, SOURCE(kernel void k(global ulong * addresses) {
                            local char first, shared[3] __attribute__((aligned(1024)));
                            char own[5] __attribute__((aligned(4096)));
                            size_t i = get_global_id(0);
                            first = 1;
                            addresses[2 * i] = (ulong)shared;
                            addresses[2 * i + 1] = (ulong)own;
                        }));
    run(t, k, GROUPED(ITEMS, ITEMS / 2), OUT(addresses));
    FOR(i, COUNT(addresses))
        EXPECT_EQ(addresses[i] % (i % 2 ? 4096 : 1024), 0);
}

TEST(pointer_may_take_any_number_of_steps)
{
    enum { STEPS = 40 };
    const char *steps = "";
    FOR(s, STEPS)
        steps = text(t, "%s p += by[%zu]; sum += p[0] + p[1];", steps, s);
    cl_int x[2 * ITEMS + STEPS + 1], by[STEPS], sums[ITEMS];
    FOR(i, COUNT(x))
        x[i] = (cl_int)i;
    FOR(s, STEPS)
        by[s] = 1;
    cl_kernel k = build(t, text(t,
                                "kernel void k(global int *sums, global const int *p, global const int *by) {"
                                "int i = get_global_id(0), sum = 0; p += 2 * i; %s sums[i] = sum; }",
                                steps));
    run(t, k, RANGE(ITEMS), OUT(sums), IN(x), IN(by));
    EXPECT_EACH(sums, ITEMS, STEPS * (4 * i + STEPS + 2));
}
