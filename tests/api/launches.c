/* Kernel objects, their arguments, and how ranges are checked and cut up. */
#include "support/commands.h"

/* Each counts a work-item's visit. The second can tell groups apart, so it is run one group at a time. */
#define VISIT(amount)                                                                                      \
    "kernel void k(global uint *visits) {"                                                                 \
    "    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1)," \
    "           z = get_global_id(2) - get_global_offset(2);"                                              \
    "    visits[(z * get_global_size(1) + y) * get_global_size(0) + x] += " amount "; }"
static const char *const visitors[] = {
    VISIT("1"),
    VISIT("x == get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0) &&"
          "y == get_group_id(1) * get_enqueued_local_size(1) + get_local_id(1) &&"
          "z == get_group_id(2) * get_enqueued_local_size(2) + get_local_id(2)"),
};

static void visit_ranges(struct fixture *t)
{
    static const struct range ranges[] = {
        { { 1 } },
        { { 100003 }, .offset = { 7 } },
        { { 1000 }, { 64 } },
        { { 1, 5003 } },
        { { 3, 1, 2001 } },
        { { 1031, 3 }, .offset = { 1, 2 } },
        { { 67, 301 }, { 16, 8 } },
        { { 37, 11, 13 }, { 5, 4, 3 }, { 1, 1ull << 40, 3 } },
        { { 130, 70, 9 } },
    };
    FOR(v, COUNT(visitors)) {
        cl_kernel kernel = build_with(t, visitors[v], "-cl-std=CL3.0");
        FOR(r, COUNT(ranges)) {
            trying("kernel %zu on range %zu", v, r);
            size_t items = 1;
            FOR(d, 3)
                items *= ranges[r].global[d] ? ranges[r].global[d] : 1;
            cl_uint *visits = allocate(t, items * sizeof *visits);
            FOR(round, 3) /* later rounds know what the kernel costs */
                run(t, kernel, ranges[r], INOUT_N(visits, items));
            EXPECT_EACH(visits, items, 3);
        }
    }
}

TEST(every_work_item_runs_once)
{
    visit_ranges(t);
}

PROCESS_TEST(every_work_item_runs_once_on_many_workers)
{
    setenv("CHARCL_THREADS", "23", 1);
    open_device(t);
    visit_ranges(t);
}

PROCESS_TEST(groups_of_one_launch_run_at_the_same_time)
{
    setenv("CHARCL_THREADS", "8", 1);
    open_device(t);
    const char *source = SOURCE(kernel void k(global volatile int *arrived, global int *seen) {
        atomic_inc(arrived);
        for (long patience = 1L << 36; patience && *arrived < 8; patience--) {
        }
        seen[get_group_id(0)] = *arrived;
    });
    FOR(round, 4) {
        cl_kernel kernel = build(t, source); /* anew, since one that has proved brief gets fewer threads */
        /* Unless this thread waits, a worker starts the launch. */
        atomic_int arrived = 0, seen[8] = { 0 };
        cl_event event;
        EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, &arrived));
        EXPECT_OK(clSetKernelArgSVMPointer(kernel, 1, seen));
        EXPECT_OK(enqueue(t, kernel, GROUPED(8, 1), &event));
        EXPECT(round % 2 || EVENTUALLY(status_of(event) == CL_COMPLETE));
        EXPECT_OK(clFinish(t->queue));
        release_event(event);
        FOR(i, 8)
            EXPECT_EQ(seen[i], 8);
    }
}

TEST(suggested_local_size_is_the_one_used_and_divides_the_range)
{
    cl_kernel kernel =
        build(t, "kernel void k(global ulong *size) { for (int d = 0; d < 2; d++) size[d] = get_local_size(d); }");
    static const size_t sizes[][2] = { { 1 << 16, 1 }, { 1920, 108 }, { 10007, 3 }, { 3, 1000 }, { 7, 7 } };
    FOR(i, COUNT(sizes)) {
        size_t used[2] = { 0 }, suggested[2];
        run(t, kernel, RANGE(sizes[i][0], sizes[i][1]), OUT(used));
        SET_ARG(kernel, 0, cl_mem, NULL);
        EXPECT_OK(EXTENSION(clGetKernelSuggestedLocalWorkSize)(t->queue, kernel, 2, NULL, sizes[i], suggested));
        EXPECT_BYTES(suggested, used, sizeof used);
        EXPECT(sizes[i][0] % used[0] == 0 && sizes[i][1] % used[1] == 0);
    }
}

TEST(bad_ranges_are_refused_and_empty_ones_complete)
{
    cl_kernel kernel = build(t, "kernel void k(global int *x) { *x = 1; }");
    EXPECT_EQ(enqueue(t, kernel, RANGE(1), NULL), CL_INVALID_KERNEL_ARGS);
    SET_ARG(kernel, 0, cl_mem, NULL);
    size_t huge = (size_t)1 << 32;
    EXPECT_EQ(enqueue(t, kernel, GROUPED(10, 3), NULL), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(enqueue(t, kernel, GROUPED(8192, 8192), NULL), CL_INVALID_WORK_ITEM_SIZE);
    EXPECT_EQ(enqueue(t, kernel, NDRANGE({ 128, 128 }, { 128, 128 }), NULL), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(enqueue(t, kernel, NDRANGE({ 2 }, .offset = { SIZE_MAX }), NULL), CL_INVALID_GLOBAL_OFFSET);
    EXPECT_EQ(enqueue(t, kernel, RANGE(huge, huge), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    EXPECT_EQ(clEnqueueNDRangeKernel(t->queue, kernel, 4, NULL, NULL, NULL, 0, NULL, NULL), CL_INVALID_WORK_DIMENSION);
    EXPECT_EQ(clEnqueueNDRangeKernel(t->queue, kernel, 1, NULL, &huge, &(size_t){ 0 }, 0, NULL, NULL),
              CL_INVALID_WORK_GROUP_SIZE);

    cl_event event;
    EXPECT_OK(clEnqueueNDRangeKernel(t->queue, kernel, 2, NULL, (size_t[]){ 5, 0 }, NULL, 0, NULL, &event));
    EXPECT_OK(clWaitForEvents(1, (cl_event[]){ OWN(t, event) }));
}

TEST(required_size_is_reported_enforced_and_the_default)
{
    cl_kernel kernel = build(t, "__attribute__((reqd_work_group_size(6, 2, 1)))"
                                "kernel void k(global int *x) { *x = get_local_size(0) * get_local_size(1); }");
    cl_int size[1] = { 0 };
    run(t, kernel, RANGE(48, 8), OUT(size));
    EXPECT_EQ(*size, 12);
    EXPECT_EQ(QUERY(size_t, clGetKernelWorkGroupInfo, kernel, t->device, CL_KERNEL_WORK_GROUP_SIZE), 12);
    EXPECT_EQ(enqueue(t, kernel, NDRANGE({ 48, 8 }, { 12, 1 }), NULL), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(commands_and_clones_keep_the_arguments_they_were_made_with)
{
    cl_kernel kernel = build(t, "kernel void k(global int *x, int at) { x[at] = at + 1; }");
    cl_mem x = buffer(t, 4 * 100, NULL);
    cl_event gate = user_event(t);
    SET_ARG(kernel, 0, cl_mem, x);
    SET_ARG(kernel, 1, cl_int, 99);
    cl_kernel clone = MAKE(t, clCloneKernel, kernel);
    FOR(i, 99) {
        SET_ARG(kernel, 1, cl_int, i);
        EXPECT_OK(clEnqueueTask(t->queue, kernel, 1, &gate, NULL));
    }
    EXPECT_OK(clEnqueueTask(t->queue, clone, 0, NULL, NULL));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int *result = read_buffer(t, x, 4 * 100);
    EXPECT_EACH(result, 100, i + 1);
}

static const char every_kind[] = "kernel void k(const global float *restrict buffer, local int *scratch, short3 value,"
                                 "              read_only image2d_t image, sampler_t sampler) {}";

TEST(bad_arguments_are_refused)
{
    cl_kernel kernel = build(t, every_kind);
    cl_mem plain = buffer(t, 4, NULL);
    cl_mem image =
        MAKE(t, clCreateImage2D, t->context, CL_MEM_WRITE_ONLY, &(cl_image_format){ CL_R, CL_FLOAT }, 1, 1, 0, NULL);
    EXPECT_EQ(clSetKernelArg(kernel, 5, sizeof plain, &plain), CL_INVALID_ARG_INDEX);
    EXPECT_EQ(clSetKernelArg(kernel, 0, 4, &plain), CL_INVALID_ARG_SIZE);
    EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof image, &image), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof plain, &plain), CL_INVALID_ARG_VALUE);
    EXPECT_EQ(clSetKernelArg(kernel, 2, 6, &plain), CL_INVALID_ARG_SIZE);
    EXPECT_EQ(clSetKernelArg(kernel, 2, 8, NULL), CL_INVALID_ARG_VALUE);
    EXPECT_EQ(clSetKernelArgSVMPointer(kernel, 2, kernel), CL_INVALID_ARG_VALUE);
    EXPECT_EQ(clSetKernelArg(kernel, 3, sizeof plain, &plain), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(clSetKernelArg(kernel, 3, sizeof image, &image), CL_INVALID_ARG_VALUE);
    EXPECT_EQ(clSetKernelArg(kernel, 4, sizeof plain, &plain), CL_INVALID_SAMPLER);
    EXPECT_EQ(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, &plain), CL_INVALID_VALUE);
}

TEST(argument_info_needs_no_option)
{
    cl_kernel kernel = build(t, every_kind);
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_NAME), "value");
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float*");
    EXPECT_EQ(QUERY(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
              CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    EXPECT_EQ(QUERY(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
              CL_KERNEL_ARG_ADDRESS_LOCAL);
    EXPECT_EQ(QUERY(cl_uint, clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_ACCESS_QUALIFIER),
              CL_KERNEL_ARG_ACCESS_READ_ONLY);
}

TEST(local_arguments_are_aligned_apart_and_limited)
{
    cl_kernel kernel =
        build(t, SOURCE(kernel void k(global int *out, local char *a, local char *none, local long16 *b) {
                  a[0] = 1, b[0] = 2;
                  barrier(CLK_LOCAL_MEM_FENCE);
                  out[0] = a[0] + b[0].s0, out[1] = (size_t)b % 128;
              }));
    cl_int out[2] = { -1, -1 };
    size_t most = QUERY(cl_ulong, clGetDeviceInfo, t->device, CL_DEVICE_LOCAL_MEM_SIZE);
    run(t, kernel, RANGE(1), OUT(out), LOCAL(1), LOCAL(0), LOCAL(most - 1));
    EXPECT(out[0] == 3 && out[1] == 0);
    EXPECT_EQ(QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), most);
    const size_t too_much[] = { most, SIZE_MAX };
    FOR(i, COUNT(too_much)) {
        EXPECT_OK(clSetKernelArg(kernel, 3, too_much[i], NULL));
        EXPECT_EQ(enqueue(t, kernel, RANGE(1), NULL), CL_OUT_OF_RESOURCES);
    }
}

TEST(sub_group_queries_match_what_the_kernel_sees)
{
    cl_kernel kernel = build_with(
        t, "kernel void k(global ulong *x) { x[0] = get_max_sub_group_size(); x[1] = get_num_sub_groups(); }",
        "-cl-std=CL3.0");
    size_t local[] = { 13, 3 }, seen[2] = { 0 };
    run(t, kernel, NDRANGE({ 13, 3 }, { 13, 3 }), OUT(seen));
    EXPECT_EQ(QUERY(size_t, clGetKernelSubGroupInfo, kernel, t->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                    sizeof local, local),
              seen[0]);
    EXPECT_EQ(QUERY(size_t, clGetKernelSubGroupInfo, kernel, t->device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                    sizeof local, local),
              seen[1]);
    EXPECT_EQ(QUERY(size_t, clGetKernelSubGroupInfo, kernel, t->device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                    sizeof(size_t), &local[1]),
              3 * seen[0]);
}
