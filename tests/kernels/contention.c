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
        "uint ticket = atomic_inc(lock); while (*count != ticket); *count = ticket + 1;",
        "while (atomic_inc(lock) != 0) atomic_dec(lock); *count += 1; atomic_dec(lock);",
        "while (atomic_xchg(lock, 1)); *count += 1; mem_fence(CLK_GLOBAL_MEM_FENCE); *lock = 0;",
        "for (;;) { if (atomic_cmpxchg(lock, 0, 1)) continue; *count += 1; atomic_xchg(lock, 0); break; }",
        "uint o; do o = atomic_or(lock, 0); while (o || atomic_cmpxchg(lock, o, 1) != o); ++*count; *lock = 0;",
        "take(lock); *count += 1; atomic_xchg(lock, 0);",
    };
    FOR(c, COUNT(critical_sections)) {
        cl_uint lock[1] = { 0 }, count[1] = { 0 };
        trying("%s", critical_sections[c]);
        cl_kernel k =
            build(t, text(t,
                          "__attribute__((noinline)) void take(global uint *lock) { while (atomic_xchg(lock, 1)); }"
                          "kernel void k(global uint *lock, volatile global uint *count) { %s }",
                          critical_sections[c]));
        run(t, k, GROUPED(2 * GROUP, GROUP), INOUT(lock), INOUT(count));
        EXPECT_EQ(count[0], 2 * GROUP);
    }
}

TEST(every_operation_on_a_shared_word_counts_each_active_item)
{
    cl_kernel k = build(t, "kernel void k(global uint *u, global int *s, global uint *starts, global const uint *x) {"
                           "    size_t i = get_global_id(0);"
                           "    if (i / 40 % 3 == 1 || x[i] % 4 == 0) return;"
                           "    atomic_min(&u[0], x[i]), atomic_max(&u[1], x[i]), atomic_xor(&u[2], x[i]);"
                           "    atomic_or(&u[3], 1u << x[i] % 29), atomic_and(&u[4], ~(1u << x[i] % 29));"
                           "    atomic_min(&s[0], (int)x[i]), atomic_max(&s[1], (int)x[i]);"
                           "    starts[atomic_sub(&u[5], 1 + x[i] % 3)] = 1 + x[i] % 3;"
                           "}");
    cl_uint x[ITEMS], u[] = { ~0u, 0, 0, 0, ~0u, 3 * ITEMS }, want[] = { ~0u, 0, 0, 0, ~0u, 3 * ITEMS };
    cl_uint starts[3 * ITEMS + 1] = { 0 };
    cl_int s[2] = { 0 }, least = 0, most = 0;
    FOR(i, ITEMS) {
        x[i] = hash(i);
        if (i / 40 % 3 == 1 || x[i] % 4 == 0)
            continue;
        want[0] = x[i] < want[0] ? x[i] : want[0];
        want[1] = x[i] > want[1] ? x[i] : want[1];
        want[2] ^= x[i];
        want[3] |= 1u << x[i] % 29;
        want[4] = ~want[3];
        want[5] -= 1 + x[i] % 3;
        least = (cl_int)x[i] < least ? (cl_int)x[i] : least;
        most = (cl_int)x[i] > most ? (cl_int)x[i] : most;
    }
    run(t, k, GROUPED(ITEMS, GROUP), INOUT(u), INOUT(s), INOUT(starts), IN(x));
    EXPECT_EACH(u, 6, want[i]);
    EXPECT_EACH(s, 2, i ? most : least);
    cl_uint at = 3 * ITEMS; /* the ranges that the work-items took must follow each other */
    while (starts[at])
        at -= starts[at];
    EXPECT_EQ(at, want[5]);
}

TEST(ticket_lock_that_polls_a_volatile_word_makes_progress)
{
    cl_kernel k =
        build(t, "kernel void k(volatile global uint *next, volatile global uint *serving, global uint *sum) {"
                 "    uint ticket = atomic_inc(next);"
                 "    while (*serving != ticket);"
                 "    mem_fence(CLK_GLOBAL_MEM_FENCE);"
                 "    *sum += ticket;"
                 "    atomic_inc(serving);"
                 "}");
    cl_uint next[1] = { 0 }, serving[1] = { 0 }, sum[1] = { 0 };
    run(t, k, GROUPED(GROUP, GROUP), INOUT(next), INOUT(serving), INOUT(sum));
    EXPECT_EQ(sum[0], GROUP * (GROUP - 1) / 2);
}

TEST(lock_in_local_memory_hands_values_to_the_vector_code_after_it)
{
    cl_uint turns[ITEMS];
    cl_kernel k = build(t, SOURCE(kernel void k(global uint * turns) {
                            volatile local uint next, serving, sum;
                            if (get_local_id(0) == 0)
                                next = serving = sum = 0;
                            barrier(CLK_LOCAL_MEM_FENCE);
                            uint ticket = atomic_inc(&next);
                            while (serving != ticket)
                                continue;
                            uint before = sum;
                            sum = before + 3;
                            atomic_inc(&serving);
                            barrier(CLK_LOCAL_MEM_FENCE);
                            turns[get_group_id(0) * get_local_size(0) + ticket] = before + sum;
                        }));
    run(t, k, GROUPED(ITEMS, GROUP), OUT(turns));
    EXPECT_EACH(turns, ITEMS, 3 * (i % GROUP + GROUP));
}

TEST(retries_in_a_loop_give_each_item_what_it_replaced)
{
    cl_uint counters[3] = { 0 }, seen[3 * ITEMS] = { 0 };
    cl_kernel k = build(t, SOURCE(kernel void k(global uint * counters, global uint * seen, int rounds) {
                            for (int round = 0; round < rounds; round++) {
                                uint expected, old = counters[round];
                                do
                                    expected = old, old = atomic_cmpxchg(counters + round, old, old + 1);
                                while (old != expected);
                                seen[round * get_global_size(0) + old] += round + 1;
                            }
                        }));
    run(t, k, GROUPED(ITEMS, GROUP), INOUT(counters), INOUT(seen), VALUE(cl_int, 3));
    EXPECT_EACH(seen, COUNT(seen), i / ITEMS + 1);
}

TEST(items_take_a_lock_in_turn_in_a_loop_with_barriers)
{
    const char *source = SOURCE(kernel void k(global uint * turns) {
        volatile local uint lock, done;
        local uint sum;
        if (get_local_id(0) == 0)
            lock = done = sum = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = UINT_MAX;
        while (done < get_local_size(0)) {
            barrier(CLK_LOCAL_MEM_FENCE);
            bool holds = before == UINT_MAX && !atomic_xchg(&lock, 1);
            if (holds)
                before = sum, sum = before + 1, done++;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (holds)
                lock = 0;
        }
        turns[get_group_id(0) * get_local_size(0) + before]++;
    });
    for (size_t group = 8; group <= 40; group += 32) {
        cl_uint turns[ITEMS] = { 0 };
        run(t, build(t, source), GROUPED(ITEMS, group), INOUT(turns));
        EXPECT_EACH(turns, ITEMS, 1);
    }
}
