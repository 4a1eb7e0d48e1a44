/* Functions that are not inlined. Each is `noinline` or large, and is called more than once. */
#include "support/programs.h"
#include "support/twin.h"

#define global

// clang-format off
TWIN_FUNCTIONS(callees_run_only_for_the_lanes_that_call_them,
static uint stir(uint x)
{
    x = (x ^ x >> 16) * 0x7feb352du, x = (x ^ x >> 15) * 0x846ca68bu, x = (x ^ x >> 14) * 3u + 1;
    return x = (x ^ x >> 13) * 5u + 2, x = (x ^ x >> 12) * 7u + 3, x = (x ^ x >> 11) * 9u + 4, x ^ x >> 10;
}
static __attribute__((noinline)) uint visit(global uint *out, global const uint *in, int at, uint x)
{
    if (x % 5 == 0)
        return stir(x);
    for (uint k = x & 3; k > 0; k--)
        x += in[at + k] / (x & 7 | 1);
    out[at] += x;
    return stir(x) + (uint)get_local_id(0);
})
TWIN_TEST_WITH_CALLS(callees_run_only_for_the_lanes_that_call_them, {
    uint x = visit(out, in, i, in[i]);
    if (x & 2 && i < n)
        x += visit(out, in, i, x);
    while (x % 3 == 1)
        x = visit(out, in, i, x) >> 1;
    out[i] ^= x;
})

TWIN_FUNCTIONS(masks_may_be_arguments,
static __attribute__((noinline)) uint climb(uint x, bool is_odd)
{
    for (int k = 0; k < 3; k++)
        x = ((is_odd & (x > 99)) ? x * 3 + 1 : x / 2) ^ x << 3, x = (x ^ x >> 5) * 7 + 1, x = (x ^ x >> 7) * 9 + 2;
    return x = (x ^ x >> 13) * 5u + 2, x = (x ^ x >> 12) * 7u + 3, x = (x ^ x >> 11) * 9u + 4, x ^ x >> 10;
})
TWIN_TEST_WITH_CALLS(masks_may_be_arguments, { out[i] = climb(climb(in[i], in[i] & 1), i % 3 == 0); })

TWIN_FUNCTIONS(arguments_and_results_may_have_any_shapes,
static __attribute__((noinline)) uint4 fetch(global const uint *in, int at, uchar by, float scale)
{
    uint4 v = { in[at] * 3 + 1, in[at + 1] ^ by, in[at + 2] >> (by & 7), (uint)(scale * 3) };
    v = (v ^ v >> 5) * 7 + 1, v = (v ^ v >> 7) * 9 + 2, v = (v ^ v >> 9) * 11 + 3;
    return v * v.yzwx + (uint)at;
})
TWIN_TEST_WITH_CALLS(arguments_and_results_may_have_any_shapes, {
    uint4 same = fetch(in, n, 3, 2), v = fetch(in, i, 1, 1) + fetch(in + 1, 2 * i, i, n);
    v += fetch(in + i, same.x % 4, n, i) + fetch(in, clamp(i - 3, 0, n), 0, 0) + fetch(in, get_local_id(1), 5, 1);
    v += fetch(in, in[i] % 50, v.x, 1) + fetch(in, n + 20 - i, 1, 1) + fetch(in, 3 * i, 1, i) + fetch(in, 5 * i, 1, 1);
    out[i] = v.x + 3 * v.y + 5 * v.z + 7 * v.w + same.y;
})
// clang-format on
#undef global

enum { DEPTH = 11, ITEMS = 44, GROUP = 22 };

static uint32_t tree_on_host(unsigned depth, uint32_t x)
{
    return depth ? tree_on_host(depth - 1, tree_on_host(depth - 1, x) + depth) : hash(x);
}

/* The source defines STEP(name, callee, depth) and f0. */
static cl_kernel tree(struct fixture *t, const char *source, const char *kernel)
{
    source = text(t, "uint hash(uint x) { x = (x + 1) * 2654435761u; return x ^ x >> 15; }\n%s\n", source);
    FOR(d, DEPTH)
        source = text(t, "%sSTEP(f%zu, f%zu, %zu)\n", source, d + 1, d, d + 1);
    return build(t, text(t, "%s#define TOP f%d\n%s", source, DEPTH, kernel));
}

TEST(tree_of_calls_runs_between_barriers)
{
    cl_uint out[ITEMS] = { 0 };
    run(t,
        tree(t, "#define STEP(f, g, d) uint f(uint x) { return g(g(x) + d); }\n#define f0 hash",
             SOURCE(kernel void k(global uint * out) {
                 local uint ring[22];
                 ring[get_local_id(0)] = TOP(get_global_id(0));
                 barrier(CLK_LOCAL_MEM_FENCE);
                 out[get_global_id(0)] = TOP(ring[get_local_id(0) ^ 1]);
             })),
        GROUPED(ITEMS, GROUP), OUT(out));
    EXPECT_EACH(out, ITEMS, tree_on_host(DEPTH, tree_on_host(DEPTH, i ^ 1)));
}

TEST(callees_take_private_pointers_and_copies_of_structs)
{
    cl_uint out[ITEMS] = { 0 };
    run(t,
        tree(t,
             "typedef struct { uint x[3], at; } box;\n"
             "#define STEP(f, g, d) __attribute__((noinline)) void f(uint *p, box b) { g(p, b); *p += d; g(p, b); }\n"
             "void f0(uint *p, box b) { b.x[b.at] += *p; *p = hash(b.x[b.at] - 7); }",
             SOURCE(kernel void k(global uint * out) {
                 uint i = get_global_id(0), x = i;
                 if (i % 4)
                     TOP(&x, (box){ { 7, 7, 7 }, i % 3 });
                 out[i] = x;
             })),
        RANGE(ITEMS), OUT(out));
    EXPECT_EACH(out, ITEMS, i % 4 ? tree_on_host(DEPTH, i) : i);
}

TEST(callees_may_take_locks)
{
    cl_uint words[2] = { 0 };
    run(t,
        tree(t,
             "#define STEP(f, g, d) __attribute__((noinline)) void f(volatile global uint *w) { g(w); if (d < 10) "
             "g(w); }\n"
             "void f0(volatile global uint *w) { while (atomic_xchg(w, 1)); w[1]++; atomic_xchg(w, 0); }",
             "kernel void k(global uint *w) { TOP(w); }"),
        RANGE(ITEMS), INOUT(words));
    EXPECT_EQ(words[1], ITEMS << 9);
}

TEST(function_whose_results_go_unused_is_gone)
{
    const char *source = repeated(t, "__attribute__((noinline, const)) uint f(uint x) {",
                                  "x = x * x + get_local_id(0);", 20, "return x; }" STORES("(f(1), f(2), 5)"));
    EXPECT_EQ(build_result(t, source, "-w"), 5);
}

TEST(long_function_is_right_in_pieces)
{
    enum { LINES = 330, PASSES = 2 };
    char *source = "kernel void k(global uint *out, int passes) { uint i = get_global_id(0), x = i, y = 1;"
                   "for (int pass = 0; pass < passes; pass++) {";
    FOR(line, LINES)
        source = text(t, "%s if (x & %d) out[i] = y += x; else x = x * 5 + y; x ^= x >> 7;", source, 1 << line % 9);
    cl_uint out[ITEMS] = { 0 };
    run(t, build(t, text(t, "%s } out[i] += x; }", source)), RANGE(ITEMS), OUT(out), VALUE(cl_int, PASSES));
    FOR(i, ITEMS) {
        cl_uint x = i, y = 1;
        FOR(step, PASSES * LINES) {
            if (x & 1 << step % LINES % 9)
                y += x;
            else
                x = x * 5 + y;
            x ^= x >> 7;
        }
        EXPECT_EQ(out[i], x + y);
    }
}
