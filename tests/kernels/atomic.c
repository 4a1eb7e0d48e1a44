/* Atomic functions under contention: between lanes, and between the threads that run groups. */
#include "support/test.h"

enum { GROUP = 60, GROUPS = 50, ITEMS = GROUP * GROUPS };

TEST(each_increment_gets_its_own_ticket)
{
    cl_int next[] = { 0 };
    static cl_int taken[ITEMS];
    run(t, build(t, "kernel void k(global int *next, global int *taken) { taken[atomic_inc(next)] += 1; }"),
        GROUPED(ITEMS, GROUP), INOUT(next), INOUT(taken));
    EXPECT_EQ(next[0], ITEMS);
    EXPECT_EACH(taken, ITEMS, 1);
}

TEST(lanes_that_share_a_local_counter_all_count)
{
    enum { BINS = 5 };
    cl_uint counts[2 * BINS] = { 0 }, want[2 * BINS] = { 0 };
    const char *source = SOURCE(kernel void k(global uint * counts) {
        local uint even[5], odd[5];
        uint i = get_global_id(0), l = get_local_id(0);
        if (l < 5)
            even[l] = odd[l] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_inc(&even[i * i % 5]);
        atomic_add(i % 3 ? &odd[i % 5] : &even[i / 3 % 5], i);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < 5)
            atomic_add(&counts[l], even[l]), atomic_add(&counts[5 + l], odd[l]);
    });
    run(t, build(t, source), GROUPED(ITEMS, GROUP), INOUT(counts));
    FOR(i, ITEMS) {
        want[i * i % BINS]++;
        want[i % 3 ? BINS + i % BINS : i / 3 % BINS] += i;
    }
    EXPECT_EACH(counts, COUNT(want), want[i]);
}

TEST(legacy_atomics_heed_sign_and_width)
{
    cl_int out[8] = { [4] = -1 };
    cl_long wide[2] = { 0 };
    const char *source = SOURCE(kernel void k(global int *out, global long *wide) {
        int i = get_global_id(0);
        atomic_min(&out[0], 7 - i);
        atomic_max((global uint *)&out[1], 7u - i);
        atomic_sub(&out[2], 3);
        atomic_or(&out[3], 1 << i % 9);
        atomic_and(&out[4], ~(1 << i % 9));
        atomic_xor(&out[5], i % 1000 == 5);
        if (atomic_cmpxchg(&out[6], 0, 9) == 0)
            atomic_dec(&out[7]);
        atom_add(&wide[0], 1L << 33);
        atom_min(&wide[1], -((long)i << 33));
    });
    run(t, build(t, source), GROUPED(ITEMS, GROUP), INOUT(out), INOUT(wide));
    const cl_int want[] = { 8 - ITEMS, -1, -3 * ITEMS, 511, ~511, 1, 9, -1 };
    EXPECT_EACH(out, COUNT(want), want[i]);
    EXPECT_EQ(wide[0], (cl_long)ITEMS << 33);
    EXPECT_EQ(wide[1], -((cl_long)(ITEMS - 1) << 33));
}

TEST(float_atomics_lose_no_update)
{
    cl_float floats[3] = { 0 };
    cl_double doubles[1] = { 0 };
    const char *source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" SOURCE(
        kernel void k(global atomic_float * floats, global atomic_double * doubles) {
            local atomic_half count;
            if (get_local_id(0) == 0)
                atomic_store(&count, 0.h);
            barrier(CLK_LOCAL_MEM_FENCE);
            float i = get_global_id(0);
            atomic_fetch_add_explicit(&count, 1.h, memory_order_relaxed, memory_scope_work_group);
            atomic_fetch_add(&floats[0], .5f);
            atomic_fetch_min_explicit(&floats[1], 5 - i, memory_order_acq_rel);
            atomic_fetch_max(&floats[2], i - 5);
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_fetch_sub(doubles, (double)atomic_load(&count));
        });
    run(t, build_with(t, source, "-cl-std=CL3.0"), GROUPED(ITEMS, GROUP), INOUT(floats), INOUT(doubles));
    const cl_float want[] = { ITEMS * .5f, 6 - ITEMS, ITEMS - 6 };
    EXPECT_EACH(floats, COUNT(want), want[i]);
    EXPECT_EACH(doubles, 1, -ITEMS * GROUP);
}

TEST(a_failed_exchange_reports_what_it_found)
{
    cl_ulong total[] = { 0 };
    cl_int flag[] = { 0 }, winners[] = { 0 };
    const char *source =
        SOURCE(kernel void k(global atomic_ulong * total, global atomic_flag * flag, global int *winners) {
            ulong seen = 0;
            while (!atomic_compare_exchange_weak(total, &seen, seen + get_global_id(0) + 1))
                atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
            if (!atomic_flag_test_and_set(flag))
                *winners += 1;
        });
    run(t, build_with(t, source, "-cl-std=CL2.0"), GROUPED(ITEMS, GROUP), INOUT(total), INOUT(flag), INOUT(winners));
    EXPECT_EQ(total[0], ITEMS * (ITEMS + 1) / 2);
    EXPECT_EQ(winners[0], 1);
}
