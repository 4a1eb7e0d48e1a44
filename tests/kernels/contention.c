/* Work-items of one vector compete for one address. */
#include "support/test.h"

enum { ITEMS = 600, GROUP = 50 };

TEST(each_item_draws_a_different_ticket)
{
    cl_kernel k = build(t, "kernel void k(global uint *next, global uint *holders) {"
                           "    if (get_global_id(0) % 3) holders[atomic_inc(next)]++;"
                           "}");
    cl_uint next[1] = { 0 }, holders[ITEMS] = { 0 };
    run(t, k, GROUPED(ITEMS, GROUP), INOUT(next), INOUT(holders));
    EXPECT_EQ(next[0], ITEMS / 3 * 2);
    EXPECT_EACH(holders, ITEMS, i < next[0]);
}

TEST(local_histogram_counts_colliding_lanes)
{
    cl_kernel k = build(t, "kernel void k(global uint *bins, global const uint *x) {"
                           "    local uint mine[5];"
                           "    uint l = get_local_id(0);"
                           "    if (l < 5) mine[l] = 0;"
                           "    barrier(CLK_LOCAL_MEM_FENCE);"
                           "    atomic_add(&mine[x[get_global_id(0)] % 5], l);"
                           "    barrier(CLK_LOCAL_MEM_FENCE);"
                           "    if (l < 5) atomic_add(&bins[l], mine[l]);"
                           "}");
    cl_uint x[ITEMS], bins[5] = { 0 }, want[5] = { 0 };
    FOR(i, ITEMS) {
        x[i] = hash(i);
        want[x[i] % 5] += i % GROUP;
    }
    run(t, k, GROUPED(ITEMS, GROUP), INOUT(bins), IN(x));
    EXPECT_EACH(bins, 5, want[i]);
}

TEST(compare_and_swap_loop_loses_no_update)
{
    cl_kernel k = build(t, "kernel void k(volatile global uint *sum) {"
                           "    uint old;"
                           "    do old = *sum;"
                           "    while (atomic_cmpxchg(sum, old, as_uint(as_float(old) + get_global_id(0))) != old);"
                           "}");
    cl_float sum[1] = { 0 };
    run(t, k, GROUPED(ITEMS, GROUP), INOUT(sum));
    EXPECT_NEAR(sum[0], ITEMS * (ITEMS - 1) / 2.0, 0);
}

/* In lockstep, the lane that holds the lock would wait for those that spin on it. */
TEST(spin_locks_make_progress)
{
    const char *critical_sections[] = {
        "while (atomic_cmpxchg(lock, 0, 1) != 0); *count += 1; atomic_xchg(lock, 0);",
        "for (int done = 0; !done;) if ((done = !atomic_xchg(lock, 1))) { *count += 1; atomic_xchg(lock, 0); }",
        "uint ticket = atomic_inc(lock); while (atomic_add(count, 0) != ticket); atomic_inc(count);",
    };
    FOR(c, COUNT(critical_sections)) {
        cl_uint lock[1] = { 0 }, count[1] = { 0 };
        trying("%s", critical_sections[c]);
        cl_kernel k = build(
            t, text(t, "kernel void k(global uint *lock, volatile global uint *count) { %s }", critical_sections[c]));
        run(t, k, GROUPED(2 * GROUP, GROUP), INOUT(lock), INOUT(count));
        EXPECT_EQ(count[0], 2 * GROUP);
    }
}
