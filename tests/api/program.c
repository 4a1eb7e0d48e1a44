/* Creating and building programs from source, and asking about them. */
#include "support/programs.h"

#include <pthread.h>

#define BUILD_INFO(type, program, name) QUERY(type, clGetProgramBuildInfo, program, t->device, name)

TEST(source_is_joined_from_pieces_and_given_back)
{
    const char *pieces[] = { "kernel void k(glo#", "\xef\xbb\xbf"
                                                   "bal int *out) { *out = 7; }\0" };
    size_t lengths[] = { 17, 31 };
    cl_program program = MAKE(t, clCreateProgramWithSource, t->context, 2, pieces, lengths);
    EXPECT_TEXT(QUERY_TEXT(t, clGetProgramInfo, program, CL_PROGRAM_SOURCE),
                "kernel void k(global int *out) { *out = 7; }");
    EXPECT_EQ(result_of(t, built(t, program, NULL)), 7);
}

TEST(creation_refuses_bad_arguments)
{
    const char *source = "", *none = NULL;
    EXPECT_REFUSED(CL_INVALID_CONTEXT, clCreateProgramWithSource, NULL, 1, &source, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource, t->context, 0, &source, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithSource, t->context, 1, &none, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, t->context, 1, &t->device, "k");
}

TEST(queries_follow_the_build)
{
    size_t count;
    cl_program program = program_from(t, "global int a[5]; kernel void one() {} void f() {} kernel void two() {}");
    EXPECT_EQ(BUILD_INFO(cl_build_status, program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
    EXPECT_EQ(BUILD_INFO(cl_uint, program, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_NONE);
    EXPECT_EQ(QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
    EXPECT_EQ(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL),
              CL_INVALID_PROGRAM_EXECUTABLE);

    built(t, program, "-cl-std=CL2.0 ");
    EXPECT_EQ(BUILD_INFO(cl_build_status, program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
    EXPECT_EQ(BUILD_INFO(cl_uint, program, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    EXPECT_EQ(BUILD_INFO(size_t, program, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE), 20);
    EXPECT_TEXT(QUERY_TEXT(t, clGetProgramBuildInfo, program, t->device, CL_PROGRAM_BUILD_OPTIONS), "-cl-std=CL2.0 ");
    EXPECT_TEXT(build_log(t, program), "");
    EXPECT_EQ(QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2);
    EXPECT_TEXT(QUERY_TEXT(t, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "one;two");
    EXPECT_EQ(QUERY(cl_context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT), t->context);
    EXPECT_EQ(QUERY(cl_device_id, clGetProgramInfo, program, CL_PROGRAM_DEVICES), t->device);
}

TEST(log_names_the_line_of_an_error_or_a_warning)
{
    cl_program program = program_from(t, "\n" STORES("missing"));
    EXPECT_CONTAINS(failed_build(t, program, "", CL_BUILD_PROGRAM_FAILURE),
                    "program.cl:2:41: error: use of undeclared");
    EXPECT_EQ(BUILD_INFO(cl_build_status, program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
    EXPECT_CONTAINS(build_log(t, built(t, program, "-Dmissing=1.5f")), "program.cl:2:41: warning");
}

static void count_if_done(cl_program program, void *calls)
{
    cl_device_id device = QUERY(cl_device_id, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    *(int *)calls +=
        QUERY(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS) != CL_BUILD_IN_PROGRESS;
}

TEST(callback_follows_each_build_whatever_its_outcome)
{
    int calls = 0;
    cl_program program = program_from(t, STORES("X"));
    EXPECT_EQ(clBuildProgram(program, 0, NULL, "", count_if_done, &calls), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_OK(clBuildProgram(program, 0, NULL, "-DX", count_if_done, &calls));
    EXPECT_OK(clCompileProgram(program, 0, NULL, "-DX", 0, NULL, NULL, count_if_done, &calls));
    MAKE(t, clLinkProgram, t->context, 0, NULL, "", 1, &program, count_if_done, &calls);
    EXPECT_EQ(calls, 4);
    EXPECT_EQ(clBuildProgram(program, 0, NULL, "", NULL, &calls), CL_INVALID_VALUE);
}

TEST(rebuild_waits_until_no_kernel_is_attached)
{
    cl_program program = built(t, program_from(t, STORES("X")), "-DX=1");
    cl_kernel kernel = CHECKED(clCreateKernel, program, "k");
    EXPECT_EQ(clBuildProgram(program, 0, NULL, "-DX=2", NULL, NULL), CL_INVALID_OPERATION);
    EXPECT_EQ(result_of(t, program), 1);
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_EQ(result_of(t, built(t, program, "-DX=2")), 2);
}

TEST(kernels_of_a_program_share_its_variables)
{
    const char *source = SOURCE(
        constant int table[] = { 5, 6 }; global int count = 10; global int *pointer = &count;
        constant int *global second = table + 1; kernel void add() {
            static global int calls;
            *pointer += ++calls;
        } kernel void k(global int *out) { *out = count * 100 + *second * 10 + (second == table + 1); });
    cl_program program = built(t, program_from(t, source), "-cl-std=CL2.0");
    cl_kernel add = MAKE(t, clCreateKernel, program, "add");
    EXPECT_OK(enqueue(t, add, RANGE(1), NULL));
    EXPECT_OK(enqueue(t, add, RANGE(1, 1), NULL));
    EXPECT_EQ(result_of(t, program), 1361);
    EXPECT_EQ(build_result(t, source, "-cl-std=CL2.0"), 1061);
}

TEST(functions_and_kernels_may_have_the_names_of_the_c_library)
{
    cl_int data[100] = { [50] = 3 };
    const char *source = SOURCE(
        typedef struct { int x[50]; } half_of;
        inline int exit(int x) { return x + 1; } kernel void memcpy(global half_of * p, int i) {
            p[0] = p[i];
            p->x[1] = exit(1);
        });
    run(t, MAKE(t, clCreateKernel, built(t, program_from(t, source), ""), "memcpy"), RANGE(1), INOUT(data),
        VALUE(cl_int, 1));
    EXPECT_EQ(data[0], 3);
    EXPECT_EQ(data[1], 2);
}

TEST(inline_function_is_defined_though_it_is_noinline)
{
    const char *source = "inline __attribute__((noinline)) int twice(int x) { return 2 * x; }" STORES("twice(21)");
    EXPECT_EQ(build_result(t, source, ""), 42);
    EXPECT_EQ(build_result(t, source, "-cl-std=CLC++"), 42);
}

TEST(nan_is_a_constant_expression)
{
    EXPECT_EQ(build_result(t, "constant float odd[] = { NAN };" STORES("as_int(odd[0])"), ""), CL_INT_MAX);
}

/* Pins the way in which frontend/clang.cpp keeps Clang from using SPIR-V's types. */
TEST(opaque_types_are_plain_pointers)
{
    const char *source = SOURCE(kernel void k(global int *out) {
        clk_event_t events[2] = { CLK_NULL_EVENT, CLK_NULL_EVENT };
        queue_t queue = CLK_NULL_QUEUE;
        *out = sizeof events + sizeof queue + (events[*out & 1] == CLK_NULL_EVENT);
    });
    EXPECT_EQ(build_result(t, source, "-cl-std=CL2.0"), 25);
}

TEST(cxx_has_templates_and_constructs_its_variables_once)
{
    const char *source = SOURCE(
        int made; template<typename T> struct Twice {
            T value;
            Twice(T x) : value(2 * x + 100 * ++made)
            {
            }
        };
        Twice<int> twice(21); kernel void k(global int *out) { *out = [] { return twice.value; }(); });
    const char *dialects[] = { "-cl-std=CLC++", "-cl-std=CLC++2021" };
    FOR(i, COUNT(dialects)) {
        cl_program program = built(t, program_from(t, source), dialects[i]);
        EXPECT(QUERY(cl_bool, clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
        EXPECT_TEXT(QUERY_TEXT(t, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
        EXPECT_EQ(result_of(t, program), 142);
        EXPECT_EQ(result_of(t, program), 142);
    }
}

static void *build_many(void *t)
{
    FOR(i, 3)
        EXPECT_EQ(build_result(t, STORES("X"), text(t, "-DX=%d", thread_id() + (int)i)), thread_id() + i);
    return NULL;
}

TEST(threads_with_small_stacks_build_at_once)
{
    pthread_t threads[4];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    FOR(i, COUNT(threads))
        EXPECT_OK(pthread_create(&threads[i], &small, build_many, t));
    FOR(i, COUNT(threads))
        pthread_join(threads[i], NULL);
}

/* Such a program is kept in parts, which must still share its variables, in a later build too. */
TEST(each_of_very_many_kernels_has_all_that_it_needs)
{
    enum { KERNELS = 600 };
    char *source = allocate(t, KERNELS * 100), *end = source;
    end = stpcpy(end, "constant int table[] = { 5, 7 }; global int unused = 9, calls; int count() { return ++calls; }");
    FOR(i, KERNELS)
        end += sprintf(end, "kernel void k%zu(global int *x) { *x = %zu000 + table[*x] * 10 + count(); }", i, i + 1);
    FOR(build, 2) {
        cl_program program = built(t, program_from(t, source), "-cl-std=CL3.0");
        FOR(call, 4) {
            size_t index = call * (KERNELS - 1) / 3;
            cl_int x[] = { 1 };
            run(t, MAKE(t, clCreateKernel, program, text(t, "k%zu", index)), RANGE(1), INOUT(x));
            EXPECT_EQ(x[0], (index + 1) * 1000 + 70 + call + 1);
        }
    }
}
