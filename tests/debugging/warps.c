/* CHARCL_WARP: kernels that trust runs of work-items to move in step. */
#include "faults.h"

/* Sums each run of `W`, and mirrors it in place in global memory, without a barrier. */
#define IN_STEP                                                                                     \
    "t[l] = b[i]; for (int step = W / 2; step; step /= 2) if (l % W < step) t[l] += t[l + step];\n" \
    "a[i] = t[l - l % W]; b[i] = b[i ^ (W - 1)];"

static void expect_in_step(struct fixture *t, unsigned warp, const char *checks)
{
    setenv("CHARCL_CHECK", checks, 1);
    setenv("CHARCL_WARP", text(t, "%u", warp), 1);
    open_device(t);
    cl_kernel kernel = build_with(t,
                                  "kernel void k(global int *a, global int *b, global int *size) { local int t[128];"
                                  "int i = get_global_linear_id(), l = get_local_linear_id();" IN_STEP
                                  "if (i == 0) *size = get_max_sub_group_size(); }",
                                  text(t, "-cl-std=CL3.0 -DW=%u", warp));
    EXPECT_EQ(QUERY(size_t, clGetKernelWorkGroupInfo, kernel, t->device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
              warp);
    struct range ranges[] = { GROUPED(256, 128), NDRANGE({ 8, 32 }, { 8, 16 }) };
    FOR(r, COUNT(ranges)) {
        cl_int sums[256] = { 0 }, numbers[256], size[1] = { 0 };
        FOR(i, COUNT(numbers))
            numbers[i] = i;
        run(t, kernel, ranges[r], OUT(sums), INOUT(numbers), OUT(size));
        EXPECT_EACH(sums, 256, (i - i % warp) * warp + warp * (warp - 1) / 2);
        EXPECT_EACH(numbers, 256, i ^ (warp - 1));
        EXPECT_EQ(*size, warp);
    }
}

PROCESS_TEST(runs_of_32_move_in_step)
{
    expect_in_step(t, 32, "0");
}

PROCESS_TEST(runs_of_64_move_in_step_in_tuned_code)
{
    setenv("CHARCL_SPECIALIZE", "always", 1);
    expect_in_step(t, 64, "0");
}

PROCESS_TEST(checks_take_the_steps_for_order)
{
    expect_in_step(t, 64, "1");
}

PROCESS_TEST(steps_order_neither_one_store_nor_two_warps)
{
    setenv("CHARCL_WARP", "32", 1);
    open_device(t);
    EXPECT_PAIR(t, build_pair(t, "", "t[l] = 0; t[l >> bad] += l;"), "data race in local memory");
    EXPECT(!strstr(reports.text, "CHARCL_WARP"));
    cl_kernel kernel = build_pair(t, "", "a[i] = 1; b[i] = a[i ^ (bad ? 32 : 1)];");
    expect_clean(t, kernel, GROUPED(64, 64));
    SET_ARG(kernel, 3, cl_int, 1);
    EXPECT_FAULT(t, kernel, GROUPED(64, 64), "data race in global memory", "CHARCL_WARP=64");
}

PROCESS_TEST(store_that_is_read_back_may_collide)
{
    setenv("CHARCL_WARP", "32", 1);
    open_device(t);
    cl_kernel kernel =
        build_pair(t, "",
                   "volatile local int *bin = t + l % 3; t[l] = 0; int tagged;"
                   "if (bad) *bin += l; else do *bin = tagged = l << 8 | (*bin & 255) + 1; while (*bin != tagged);"
                   "a[i] = *bin & 255;");
    cl_mem counts = buffer(t, 256, NULL);
    SET_ARG(kernel, 0, cl_mem, counts);
    expect_clean(t, kernel, PAIR_RANGE);
    cl_int *after = read_buffer(t, counts, 256);
    EXPECT_EACH(after, 64, i % 32 % 3 == 2 ? 10 : 11);
    EXPECT_PAIR(t, kernel, "data race in local memory");
}

TEST(race_within_a_warp_names_the_setting)
{
    EXPECT_PAIR(t, build_pair(t, "", "t[l] = 1; a[i] = t[l ^ bad];"), "data race", "CHARCL_WARP=32");
    EXPECT_PAIR(t, build_pair(t, "", "a[i % (64 - 32 * bad)] += 1;"), "nothing orders the two groups");
    EXPECT(!strstr(reports.text, "CHARCL_WARP"));
}
