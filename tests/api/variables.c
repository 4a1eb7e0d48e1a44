/* The host's access to program-scope variables. */
#include "support/commands.h"
#include "support/programs.h"

#define READ(...) EXTENSION(clEnqueueReadGlobalVariableINTEL)(t->queue, __VA_ARGS__)
#define WRITE(...) EXTENSION(clEnqueueWriteGlobalVariableINTEL)(t->queue, __VA_ARGS__)

static const char source[] = "global int numbers[3] = { 1, 2, 3 }; constant int fixed = 4;" STORES("numbers[1]++");

TEST(host_and_kernels_share_a_variable)
{
    cl_program program = built(t, program_from(t, source), "-cl-std=CL3.0");
    cl_int numbers[3];
    EXPECT_OK(READ(program, "numbers", CL_TRUE, sizeof numbers, 0, numbers, 0, NULL, NULL));
    EXPECT_EACH(numbers, 3, i + 1);
    EXPECT_OK(WRITE(program, "numbers", CL_TRUE, sizeof(cl_int), sizeof(cl_int), &(cl_int){ 50 }, 0, NULL, NULL));
    EXPECT_EQ(result_of(t, program), 50);
    EXPECT_OK(READ(program, "numbers", CL_TRUE, sizeof(cl_int), sizeof(cl_int), numbers, 0, NULL, NULL));
    EXPECT_EQ(numbers[0], 51);
}

TEST(read_outlasts_its_program)
{
    cl_program program =
        built(t, CHECKED(clCreateProgramWithSource, t->context, 1, (const char *[]){ source }, NULL), "-cl-std=CL3.0");
    cl_event gate = MAKE(t, clCreateUserEvent, t->context), read;
    cl_int last = 0;
    EXPECT_OK(READ(program, "numbers", CL_FALSE, sizeof last, 2 * sizeof last, &last, 1, &gate, &read));
    EXPECT_EQ(QUERY(cl_command_type, clGetEventInfo, OWN(t, read), CL_EVENT_COMMAND_TYPE),
              CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL);
    EXPECT_OK(clReleaseProgram(program));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(t->queue));
    EXPECT_EQ(last, 3);
}

TEST(mistakes_get_their_errors)
{
    cl_program program = program_from(t, source);
    cl_int x;
    EXPECT_EQ(READ(program, "numbers", CL_TRUE, sizeof x, 0, &x, 0, NULL, NULL), CL_INVALID_PROGRAM_EXECUTABLE);
    built(t, program, "-cl-std=CL3.0");
    EXPECT_EQ(READ(NULL, "numbers", CL_TRUE, sizeof x, 0, &x, 0, NULL, NULL), CL_INVALID_PROGRAM);
    EXPECT_EQ(READ(program, NULL, CL_TRUE, sizeof x, 0, &x, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(READ(program, "numbers", CL_TRUE, sizeof x, 0, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(READ(program, "numbers", CL_TRUE, sizeof x, 9, &x, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(READ(program, "", CL_TRUE, sizeof x, 0, &x, 0, NULL, NULL), CL_INVALID_ARG_VALUE);
    EXPECT_EQ(WRITE(program, "fixed", CL_TRUE, sizeof x, 0, &x, 0, NULL, NULL), CL_INVALID_ARG_VALUE);
}
