#include "support/reals.h"
#include "support/test.h"

TEST(bad_divisors_leave_other_lanes_and_components_correct)
{
    enum { N = 253 };
    const char *source = "kernel void k(global int *out, global const int *a, global const int *b) {"
                         "    size_t i = get_global_id(0);"
                         "    global int *o = out + i * 6;"
                         "    o[0] = a[i] / b[i];"
                         "    o[1] = a[i] % b[i];"
                         "    o[2] = (uint)a[i] / (uint)b[i];"
                         "    o[3] = (long)a[i] * 0x100000000L / b[i] >> 16;"
                         "    vstore2((int2)(a[i]) / (int2)(b[i], b[i] * b[i] + 1), 2, o);"
                         "}";
    cl_int a[N], b[N];
    FOR(i, N) {
        a[i] = i % 3 ? (cl_int)hash(i) : CL_INT_MIN;
        b[i] = (int)(i % 7) - 3;
    }
    FOR(unoptimized, 2) {
        cl_int out[N][6] = { 0 };
        run(t, build_with(t, source, unoptimized ? "-cl-opt-disable" : ""), RANGE(N), OUT(out), IN(a), IN(b));
        FOR(i, N) {
            trying("%d / %d", a[i], b[i]);
            EXPECT_EQ(out[i][5], a[i] / (b[i] * b[i] + 1));
            if (b[i] == 0 || (a[i] == CL_INT_MIN && b[i] == -1))
                continue;
            cl_int want[] = { a[i] / b[i], a[i] % b[i], (cl_uint)a[i] / (cl_uint)b[i], a[i] * 0x100000000L / b[i] >> 16,
                              a[i] / b[i] };
            EXPECT_BYTES(out[i], want, sizeof want);
        }
    }
}

TEST(division_by_an_argument_is_exact_and_survives_zero)
{
    cl_kernel k =
        build(t, "kernel void k(global int4 *out, global const int *x, int by) {"
                 "    int v = x[get_global_id(0)];"
                 "    out[get_global_id(0)] = (int4)(v / by, v % by, (int)((uint)v / by), (int)((uint)v % by));"
                 "}");
    cl_int x[40] = { 0, 1, -1, CL_INT_MAX, CL_INT_MIN + 1 },
           divisors[] = { 0, 1, -1, 7, -16, 641, CL_INT_MAX, CL_INT_MIN };
    for (size_t i = 5; i < COUNT(x); i++)
        x[i] = hash(i);
    FOR(d, COUNT(divisors)) {
        cl_int out[COUNT(x)][4] = { 0 }, by = divisors[d];
        run(t, k, RANGE(COUNT(x)), OUT(out), IN(x), VALUE(cl_int, by));
        for (size_t i = 0; i < COUNT(x) && by != 0; i++) {
            trying("%d / %d", x[i], by);
            cl_int want[] = { x[i] / by, x[i] % by, (cl_uint)x[i] / by, (cl_uint)x[i] % by };
            EXPECT_BYTES(out[i], want, sizeof want);
        }
    }
}

/* Dividends of every length, and many on either side of a multiple, where an estimated quotient goes wrong. */
static cl_ulong dividend_for(cl_ulong divisor, size_t i)
{
    cl_ulong any = i % 16 ? scramble(i) >> hash(i) % 64 : CL_ULONG_MAX >> i / 16 % 2;
    return i % 3 ? any - any % divisor + i % 5 - 2 : any + i / 32 % 2;
}

TEST(shared_divisor_is_exact_on_either_side_of_each_multiple)
{
    enum { ITEMS = 512, DIVISORS = 200 };
    const char *types[] = { "uchar", "short", "ushort", "int", "uint" };
    cl_uint divisors[DIVISORS], wrong[ITEMS];
    FOR(d, DIVISORS)
        divisors[d] = d < 50 ? d + 1 : hash(d) >> d % 32;
    FOR(type, COUNT(types)) {
        trying("%s", types[type]);
        cl_kernel k = build(
            t, text(t,
                    "typedef %s T;"
                    "kernel void k(global uint *wrong, global const uint *divisors, int count) {"
                    "    uint i = get_global_id(0), any = i < 6 ? ~0u >> i / 3 : i * 0x9e3779b9u;"
                    "    wrong[i] = 0;"
                    "    for (int d = 0; d < count; d++) {"
                    "        T y = divisors[d];"
                    "        if (y == 0 || (long)y == -1) continue;"
                    "        T x = (T)any / y * y + i %% 3 - 1, q = x / y, r = x %% y;"
                    "        wrong[i] += (long)q * y + r != x || abs(r) >= abs(y) || (long)r * (x < 0 ? -1 : 1) < 0;"
                    "    }"
                    "}",
                    types[type]));
        run(t, k, RANGE(ITEMS), OUT(wrong), IN(divisors), VALUE(cl_int, DIVISORS));
        EXPECT_EACH(wrong, ITEMS, 0);
    }
}

TEST(division_of_64_bits_is_exact)
{
    enum { N = 4096 };
    const char *source = "kernel void k(global ulong4 *out, global const ulong *xs, global const ulong *ys) {"
                         "    size_t i = get_global_id(0);"
                         "    ulong x = xs[i], y = BY;"
                         "    out[i] = (ulong4)(x / y, x % y, (long)x / (long)y, (long)x % (long)y);"
                         "}";
    const cl_ulong constants[] = { 0 /* none */, 3, 1000003, 0x100000001, 0xffffffff00000001, -10, 1UL << 63 };
    static cl_ulong x[N], y[N], out[N][4];
    FOR(c, COUNT(constants)) {
        FOR(i, N) {
            cl_ulong any = (scramble(~i) | 1UL << 63) >> hash(~i) % 64;
            y[i] = constants[c] ? constants[c] : i % 7 ? any : -any;
            x[i] = dividend_for(y[i], i);
        }
        const char *options = constants[c] ? text(t, "-DBY=%luUL", constants[c]) : "-DBY=ys[i]";
        run(t, build_with(t, source, options), RANGE(N), OUT(out), IN(x), IN(y));
        FOR(i, N) {
            trying("%lu / %lu", x[i], y[i]);
            cl_long a = x[i], b = y[i];
            if (a != CL_LONG_MIN || b != -1)
                EXPECT_BYTES(out[i], ((cl_ulong[]){ x[i] / y[i], x[i] % y[i], a / b, a % b }), sizeof out[i]);
        }
    }
}
