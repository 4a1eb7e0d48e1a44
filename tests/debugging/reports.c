/* Checked mode: what reports say, where they go, and what becomes of the command and the process. */
#include "faults.h"

#define OVERRUN "a[i + bad] = 1;"

PROCESS_TEST(fault_is_reported_once_and_fails_every_launch)
{
    open_device(t);
    keep_stderr(t);
    cl_kernel kernel = build_pair(t, "", "\t  " OVERRUN " // \033[2J\r");
    EXPECT_PAIR(t, kernel, "out of bounds");
    EXPECT_EQ(outcome(t, kernel, PAIR_RANGE), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(reports.count, 0);
    EXPECT_CONTAINS(kept_stderr(t), "charcl: write out of bounds in kernel 'k'\n"
                                    "  work-item 63 (local id 31 in group 1) writes 4 bytes at offset 256 of "
                                    "global argument 0 'a', whose size is 256\n"
                                    "    program.cl:4: " OVERRUN " //  [2J\ncharcl: CL_");
    SET_ARG(kernel, 3, cl_int, 0);
    expect_clean(t, kernel, PAIR_RANGE);
}

TEST(each_place_gets_its_report)
{
    cl_kernel kernel = build_pair(t, "", "a[i + 64] = 1;\nb[i + 64] = 1;");
    EXPECT(outcome(t, kernel, PAIR_RANGE) < 0);
    EXPECT_EQ(reports.count, 2);
}

TEST(work_item_is_named_in_all_dimensions)
{
    cl_kernel kernel = build_pair(t, "", "if (i == 13 && get_global_id(1) == 5) a[64] = 1;");
    EXPECT_FAULT(t, kernel, NDRANGE({ 8, 6 }, { 4, 2 }, { 10 }), "work-item (13, 5) (local id (3, 1) in group (0, 2))");
}

TEST(header_and_debug_build_keep_their_lines)
{
    static const char header[] = "\nvoid put(global int *p) { p[1] = 0; }";
    write_file(scratch_path(t, "put.h"), header, strlen(header));
    listen_for_reports(t);
    cl_kernel kernel = build_with(t, "#include \"put.h\"\nkernel void k(global int *a) {\nput(a); }",
                                  text(t, "-g -s main.cl -I \"%s\"", scratch_path(t, "")));
    SET_ARG(kernel, 0, cl_mem, buffer(t, 4, NULL));
    EXPECT_FAULT(t, kernel, RANGE(1), "put.h:2: void put(", "called from main.cl:3: put(a); }\n");
    EXPECT(!strstr(reports.text, "main.cl:2"));
}

PROCESS_TEST(binary_without_lines_is_checked)
{
    static const char cc[] = TESTS_BUILD_DIR "/../bin/charcl-cc";
    static const char source[] = "kernel void k(global int *out) { out[1] = 1; }";
    const char *output, *path = scratch_path(t, "k.cl"), *binary_path = scratch_path(t, "k.bin");
    write_file(path, source, strlen(source));
    setenv("CHARCL_CHECK", "0", 1);
    EXPECT_EQ(RUN_PROGRAM(t, &output, cc, path, "-o", binary_path), 0);
    setenv("CHARCL_CHECK", "1", 1);

    size_t size;
    const char *binary = read_file(t, binary_path, &size);
    open_device(t);
    listen_for_reports(t);
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, program_from_binary(t, binary, size), ""), "k");
    SET_ARG(kernel, 0, cl_mem, buffer(t, 4, NULL));
    EXPECT_FAULT(t, kernel, RANGE(1), "offset 4 of global argument 0 'out'", "no source line");
}

/* For the next test, which chooses by the environment whether this one's kernel is faulty. */
TEST(host_that_ignores_errors)
{
    cl_kernel kernel = build_pair(t, "", OVERRUN);
    SET_ARG(kernel, 3, cl_int, getenv("FAULTY") != NULL);
    EXPECT_EQ(outcome(t, kernel, PAIR_RANGE) < 0, getenv("FAULTY") != NULL);
}

PROCESS_TEST(exit_code_tells_of_faults)
{
    const char *output, *self = TESTS_BUILD_DIR "/debugging/reports";
    setenv("CHARCL_CHECK_EXITCODE", "42", 1);
    EXPECT_EQ(RUN_PROGRAM(t, &output, self, "host_that*"), 0);
    setenv("FAULTY", "1", 1);
    EXPECT_EQ(RUN_PROGRAM(t, &output, self, "host_that*"), 42);
    EXPECT_CONTAINS(output, "PASSED");
    unsetenv("CHARCL_CHECK_EXITCODE");
    EXPECT_EQ(RUN_PROGRAM(t, &output, self, "host_that*"), 0);
}

PROCESS_TEST(api_errors_are_explained)
{
    open_device(t);
    keep_stderr(t);
    cl_kernel kernel = build(t, "kernel void k(global int *out, long count) {}");
    cl_mem mem = buffer(t, 8, NULL);
    SET_ARG(kernel, 0, cl_mem, mem);
    EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){ 0 }), CL_INVALID_ARG_SIZE);
    EXPECT_EQ(enqueue(t, kernel, RANGE(1), NULL), CL_INVALID_KERNEL_ARGS);
    EXPECT_EQ(enqueue(t, kernel, GROUPED(10, 4), NULL), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 4, 8, &(cl_long){ 0 }, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(clFinish((cl_command_queue)mem), CL_INVALID_COMMAND_QUEUE);
    failed_build(t, program_from(t, STORES("missing")), "", CL_BUILD_PROGRAM_FAILURE);

    const char *said = kept_stderr(t);
    EXPECT_CONTAINS(said,
                    "CL_INVALID_ARG_SIZE: argument 1 'count' of kernel 'k' takes 8 bytes, not 4 (in clSetKernelArg)");
    EXPECT_CONTAINS(said, "CL_INVALID_KERNEL_ARGS: argument 1 'count' of kernel 'k' has not been set");
    EXPECT_CONTAINS(said, "the local size 4 does not divide the global size 10");
    EXPECT_CONTAINS(said, "8 bytes at offset 4 do not fit in a buffer of 8");
    EXPECT_CONTAINS(said, "CL_INVALID_COMMAND_QUEUE: a queue is null, released");
    EXPECT_CONTAINS(said, "undeclared identifier 'missing'");
}
