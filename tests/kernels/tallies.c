/* Buffers that a kernel only adds to get every addition, whether or not threads sum them up apart. */
#include "support/test.h"

enum { ITEMS = 1 << 16, BINS = 37, WIDE = (1 << 20) / sizeof(cl_uint) + 5 };

TEST(additions_reach_buffers_of_every_size_and_word)
{
    cl_kernel k = build(t, "kernel void k(global uint *counts, global ulong *totals, global int *debts,"
                           "              global uint *wide, global uint *all, global uint *last) {"
                           "    uint i = get_global_id(0), bin = i * i % 37;"
                           "    atomic_inc(&counts[bin]);"
                           "    if (i % 3) atom_add(&totals[bin], (ulong)i << 30);"
                           "    barrier(CLK_LOCAL_MEM_FENCE);"
                           "    for (uint pass = 0; pass < i % 4; pass++) atomic_sub(debts + 36 - bin, 2);"
                           "    atomic_inc(&wide[4 * i + 8]), atomic_add(all, 3), atomic_dec(&last[i % 2]);"
                           "}");
    static cl_uint wide[WIDE];
    cl_uint counts[BINS] = { 7 }, want_counts[BINS] = { 7 }, all[1] = { 1 }, last[2] = { 0 };
    cl_ulong totals[BINS] = { 0 }, want_totals[BINS] = { 0 };
    cl_int debts[BINS] = { 0 }, want_debts[BINS] = { 0 };
    FOR(i, ITEMS) {
        size_t bin = (cl_uint)(i * i) % BINS;
        want_counts[bin]++;
        want_totals[bin] += i % 3 ? (cl_ulong)i << 30 : 0;
        want_debts[BINS - 1 - bin] -= 2 * (cl_int)(i % 4);
    }
    run(t, k, GROUPED(ITEMS, 64), INOUT(counts), INOUT(totals), INOUT(debts), INOUT(wide), INOUT(all), INOUT(last));
    EXPECT_EACH(counts, BINS, want_counts[i]);
    EXPECT_EACH(totals, BINS, want_totals[i]);
    EXPECT_EACH(debts, BINS, want_debts[i]);
    EXPECT_EACH(wide, WIDE, i >= 8 && i % 4 == 0);
    EXPECT_EQ(all[0], 1 + 3 * ITEMS);
    EXPECT_EACH(last, 2, (cl_uint) - (ITEMS / 2));
}

TEST(a_buffer_that_is_also_read_shows_the_additions_at_once)
{
    const char *readers[] = { "atomic_add(&counts[i % 37], 0)", "atomic_add(&same[i % 37], 0)" };
    FOR(r, COUNT(readers)) {
        trying("%s", readers[r]);
        cl_kernel k = build(t, text(t,
                                    "kernel void k(global uint *counts, global uint *same, global uint *seen) {"
                                    "    uint i = get_global_id(0);"
                                    "    atomic_inc(&counts[i %% 37]);"
                                    "    seen[i] = %s > 0;"
                                    "}",
                                    readers[r]));
        static cl_uint seen[ITEMS];
        cl_mem counts = buffer(t, BINS * sizeof(cl_uint), NULL), other = r ? counts : buffer(t, 4, NULL);
        run(t, k, RANGE(ITEMS), VALUE(cl_mem, counts), VALUE(cl_mem, other), OUT(seen));
        EXPECT_EACH(seen, ITEMS, 1);
    }
}
