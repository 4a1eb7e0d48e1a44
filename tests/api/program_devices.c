/* A program in a context of several devices. */
#include "support/programs.h"

static cl_device_id parts[2];
static cl_command_queue queues[2];

static void open_parts(struct fixture *t)
{
    setenv("CHARCL_THREADS", "2", 1);
    open_device(t);
    EXPECT_OK(clCreateSubDevices(t->device, (cl_device_partition_property[]){ CL_DEVICE_PARTITION_EQUALLY, 1, 0 }, 2,
                                 parts, NULL));
    t->context = MAKE(t, clCreateContext, NULL, 2, parts, NULL, NULL);
    FOR(i, 2)
        queues[i] = MAKE(t, clCreateCommandQueue, t->context, OWN(t, parts[i]), 0);
}

static cl_int result_on(struct fixture *t, size_t part, cl_kernel kernel)
{
    cl_int out[1] = { 0 };
    t->queue = queues[part];
    run(t, kernel, RANGE(1), OUT(out));
    return *out;
}

static cl_program built_for_each(struct fixture *t, const char *source, const char *first, const char *second)
{
    cl_program program = program_from(t, source);
    EXPECT_OK(clBuildProgram(program, 1, &parts[0], first, NULL, NULL));
    EXPECT_OK(clBuildProgram(program, 1, &parts[1], second, NULL, NULL));
    return program;
}

static cl_build_status status_on(cl_program program, size_t part)
{
    return QUERY(cl_build_status, clGetProgramBuildInfo, program, parts[part], CL_PROGRAM_BUILD_STATUS);
}

PROCESS_TEST(each_device_keeps_its_own_build_and_binary)
{
    open_parts(t);
    cl_program program = built_for_each(t, STORES("VALUE"), "-DVALUE=10", "-DVALUE=11");
    size_t sizes[2];
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    const unsigned char *binaries[] = { allocate(t, sizes[0]), allocate(t, sizes[1]) };
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, (void *)binaries, NULL));
    cl_program stored = MAKE(t, clCreateProgramWithBinary, t->context, 2, parts, sizes, binaries, NULL);
    EXPECT_OK(clBuildProgram(stored, 0, NULL, NULL, NULL, NULL));

    cl_kernel kernel = MAKE(t, clCreateKernel, program, "k"), loaded = MAKE(t, clCreateKernel, stored, "k");
    FOR(i, 2) {
        EXPECT_TEXT(QUERY_TEXT(t, clGetProgramBuildInfo, program, parts[i], CL_PROGRAM_BUILD_OPTIONS),
                    text(t, "-DVALUE=%zu", 10 + i));
        EXPECT_EQ(result_on(t, i, kernel), 10 + i);
        EXPECT_EQ(result_on(t, i, loaded), 10 + i);
    }
}

PROCESS_TEST(failed_build_for_one_device_leaves_the_other_running)
{
    open_parts(t);
    cl_program program = built_for_each(t, STORES("VALUE"), "-DVALUE=10", "-DVALUE=11");
    EXPECT_EQ(clBuildProgram(program, 1, &parts[0], NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(status_on(program, 0), CL_BUILD_ERROR);
    EXPECT_EQ(status_on(program, 1), CL_BUILD_SUCCESS);
    EXPECT_TEXT(QUERY_TEXT(t, clGetProgramBuildInfo, program, parts[1], CL_PROGRAM_BUILD_LOG), "");
    cl_kernel kernel = MAKE(t, clCreateKernel, program, "k");
    EXPECT_EQ(clEnqueueTask(queues[0], kernel, 0, NULL, NULL), CL_INVALID_PROGRAM_EXECUTABLE);
    EXPECT_EQ(result_on(t, 1, kernel), 11);
}

PROCESS_TEST(each_device_has_its_own_variables)
{
    open_parts(t);
    cl_program program = program_from(t, "global int calls = 100;" STORES("++calls"));
    EXPECT_OK(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    cl_kernel kernel = MAKE(t, clCreateKernel, program, "k");
    FOR(i, 6)
        EXPECT_EQ(result_on(t, i % 2, kernel), 101 + i / 2);
}

PROCESS_TEST(kernels_must_have_the_same_parameters_but_may_differ_within)
{
    open_parts(t);
    cl_program program = built_for_each(t,
                                        "kernel void typed(global T *x) {}"
                                        "kernel void sized(global int *x) { local T t[8]; t[*x] = 1; *x = t[1]; }",
                                        "-DT=int", "-DT=long");
    EXPECT_REFUSED(CL_INVALID_KERNEL_DEFINITION, clCreateKernel, program, "typed");
    cl_kernel sized;
    cl_uint count;
    EXPECT_OK(clCreateKernelsInProgram(program, 1, &sized, &count));
    EXPECT_EQ(count, 1);
    OWN(t, sized);
    FOR(i, 2)
        EXPECT_EQ(QUERY(cl_ulong, clGetKernelWorkGroupInfo, sized, parts[i], CL_KERNEL_LOCAL_MEM_SIZE), 32 << i);
}

PROCESS_TEST(link_takes_each_devices_objects)
{
    open_parts(t);
    cl_program inputs[] = { program_from(t, "int value(void);" STORES("value()")),
                            program_from(t, "int value(void) { return VALUE; }") };
    FOR(i, 2)
        EXPECT_OK(clCompileProgram(inputs[i], 1, &parts[1], "-DVALUE=11", 0, NULL, NULL, NULL, NULL));
    EXPECT_EQ(status_on(LINKED(t, NULL, inputs[0], inputs[1]), 0), CL_BUILD_NONE);

    EXPECT_OK(clCompileProgram(inputs[0], 1, &parts[0], NULL, 0, NULL, NULL, NULL, NULL));
    EXPECT_REFUSED(CL_INVALID_OPERATION, clLinkProgram, t->context, 0, NULL, NULL, 2, inputs, NULL, NULL);

    EXPECT_OK(clCompileProgram(inputs[1], 1, &parts[0], "-DVALUE=10", 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = MAKE(t, clCreateKernel, LINKED(t, NULL, inputs[0], inputs[1]), "k");
    FOR(i, 2)
        EXPECT_EQ(result_on(t, i, kernel), 10 + i);
}
