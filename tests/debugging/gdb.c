/* With -g, gdb stops in kernels and shows their variables. Each test runs this program again, under gdb. */
#include "support/programs.h"

#define SUBJECT "DEBUGGED_KERNEL"

static const char self[] = TESTS_BUILD_DIR "/debugging/gdb";
static const char source[] = "constant int primes[] = { 2, 3, 5 };\n"
                             "int calls = 7;\n"
                             "float twice(float x) {\n"
                             "    float y = 2 * x;\n"
                             "    return y;\n"
                             "}\n"
                             "kernel void mirror(global float *a, int n) {\n"
                             "    local float tile[4];\n"
                             "    int i = get_local_id(0), own[2] = { i, primes[i % 3] };\n"
                             "    tile[i] = twice(a[i]);\n"
                             "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "    float2 pair = (float2)(tile[3 - i], own[1] + calls);\n"
                             "    a[i] = pair.x + n;\n"
                             "}\n"
                             "kernel void crashes(global float *a, int n) {\n"
                             "    size_t far = get_global_id(0) == 2 ? 1ul << 50 : 0;\n"
                             "    a[far] = n;\n"
                             "}\n"
                             "kernel void sums(global float *a, int n) {\n"
                             "    float total = sub_group_reduce_add(1.0f * n);\n"
                             "    a[get_global_id(0)] = total;\n"
                             "}\n";

/* Without gdb, this shows that debuggable code gives the right answer. */
TEST(subject)
{
    const char *name = getenv(SUBJECT) ? getenv(SUBJECT) : "mirror", *path = scratch_path(t, "mirror.cl");
    write_file(path, source, strlen(source));
    cl_program program = built(t, program_from(t, source), text(t, "-cl-std=CL3.0 -g -s \"%s\"", path));
    cl_float a[] = { 1, 2, 3, 4 };
    run(t, MAKE(t, clCreateKernel, program, name), GROUPED(4, 4), INOUT(a), VALUE(cl_int, 10));
    EXPECT_EACH(a, 4, 18 - 2.0f * i);
}

static const char *debug(struct fixture *t, const char *kernel, const char *commands)
{
    const char *output, *script = scratch_path(t, "commands");
    commands = text(t, "set breakpoint pending on\n%s\nkill\n", commands);
    write_file(script, commands, strlen(commands));
    setenv(SUBJECT, kernel, 1);
    setenv("TMPDIR", scratch_path(t, ""), 1); /* a killed subject cannot clean up */
    int status = RUN_PROGRAM(t, &output, "gdb", "-batch", "-nx", "-iex", "set debuginfod enabled off", "-x", script,
                             "--args", self, "subject");
    EXPECT_THAT(status == 0, "%s", output);
    return output;
}

PROCESS_TEST(gdb_stops_at_lines_and_prints_variables)
{
    const char *output = debug(t, "mirror",
                               "break mirror.cl:5 if x == 2\n run\n print y\n up\n print own\n delete\n"
                               "break mirror.cl:12 if get_global_id[0] == 2\n continue\n print i\n print tile\n next\n"
                               "print pair\n print n\n print a[3]\n print primes\n print calls");
    EXPECT_CONTAINS(output, "twice (x=2) at ");
    EXPECT_CONTAINS(output, "return y;\n$1 = 4\n");
    EXPECT_CONTAINS(output, "tile[i] = twice(a[i]);\n$2 = {1, 3}\n");
    EXPECT_CONTAINS(output, "$3 = 2\n$4 = {2, 4, 6, 8}\n");
    EXPECT_CONTAINS(output, "a[i] = pair.x + n;\n$5 = {4, 12}\n$6 = 10\n$7 = 4\n$8 = {2, 3, 5}\n$9 = 7\n");
}

PROCESS_TEST(gdb_steps_from_a_barrier_to_the_next_work_item)
{
    const char *output = debug(t, "mirror", "tbreak mirror.cl:10\n run\n next\n print i");
    EXPECT_CONTAINS(output, "tile[i] = twice(a[i]);\n$1 = 1\n");
}

PROCESS_TEST(gdb_shows_the_line_of_a_crash)
{
    const char *output = debug(t, "crashes", "break crashes\n run\n print n\n delete\n continue\n print get_global_id");
    EXPECT_CONTAINS(output, "$1 = 10\n");
    EXPECT_CONTAINS(output, "a[far] = n;\n$2 = {2, 0, 0}\n");
}

PROCESS_TEST(gdb_sees_a_sub_groups_last_lane)
{
    const char *output = debug(t, "sums", "break mirror.cl:21\n run\n print total\n print get_local_id[0]");
    EXPECT_CONTAINS(output, "$1 = 40\n$2 = 3\n");
}
