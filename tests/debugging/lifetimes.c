/* Checked mode: variables, memory and objects that are used after their end. */
#include "faults.h"

#include <sys/mman.h>

#define ENDED "a variable that has ended"
#define COPIES "b[i] = a[i];"

// clang-format off
PAIR(scalar_of_an_inner_block, "int *p; { int x = i; p = &x; a[i] = *p; }\nif (bad) *p = 1;", ENDED, "program.cl:5:", "'x'")
PAIR(array_of_an_inner_block, "int x[2] = { 1 }, *p = x; { int y[2] = { i }; if (bad) p = y; } a[i] = p[l & 1];", ENDED, "'y'")
PAIR_WITH(parameter_of_a_helper, "int *pick(int own, int *other, int bad) { return bad ? &own : other; }",
          "a[i] = *pick(1, &l, bad);", ENDED, "'own'")
PAIR(variable_of_another_work_item, "local ulong all[32]; int x = i; all[l] = (ulong)&x;" BARRIER
     "a[i] = *(private int *)all[l ^ bad];" BARRIER, "another launch or work-item")
// clang-format on

TEST(local_memory_of_an_earlier_launch)
{
    cl_kernel kernel = build_pair(t, "",
                                  "global ulong *kept = (global ulong *)a + i / 32; t[l] = 1;\n"
                                  "if (l == 0 && !bad) *kept = (ulong)t; barrier(CLK_GLOBAL_MEM_FENCE);\n"
                                  "b[i] = ((int *)*kept)[l];");
    EXPECT_PAIR(t, kernel, ENDED, "program.cl:6:");
}

static cl_int *shared_zeros(struct fixture *t)
{
    return memset(clSVMAlloc(t->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 256, 0), 0, 256);
}

TEST(freed_shared_memory)
{
    cl_kernel kernel = build_pair(t, "", COPIES);
    cl_int *shared = shared_zeros(t), copy[64];
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, shared));
    expect_clean(t, kernel, PAIR_RANGE);
    clSVMFree(t->context, shared);
    EXPECT(shared_zeros(t) != shared);
    EXPECT_FAULT(t, kernel, PAIR_RANGE, "read of freed shared memory", "argument 0 'a'");
    forget_reports();
    EXPECT(clEnqueueSVMMemcpy(t->queue, CL_TRUE, copy, shared, 256, 0, NULL, NULL) < 0);
    EXPECT_REPORT("read of freed shared memory in clEnqueueSVMMemcpy");
    forget_reports();
    clSVMFree(t->context, shared);
    EXPECT_REPORT("clSVMFree frees shared memory that has been freed before");
}

TEST(freed_shared_memory_behind_a_stored_pointer)
{
    cl_kernel kernel = build_pair(t, "", "(*(global int *global *)a)[i] = 1;");
    cl_int *shared = shared_zeros(t);
    SET_ARG(kernel, 0, cl_mem, buffer(t, sizeof shared, &shared));
    expect_clean(t, kernel, PAIR_RANGE);
    clSVMFree(t->context, shared);
    EXPECT_FAULT(t, kernel, PAIR_RANGE, "write of freed shared memory");
}

TEST(free_that_does_not_wait)
{
    listen_for_reports(t);
    void *waited = shared_zeros(t), *hasty = shared_zeros(t);
    EXPECT_OK(clEnqueueSVMMemFill(t->queue, waited, "", 1, 256, 0, NULL, NULL));
    EXPECT_OK(clEnqueueSVMFree(t->queue, 1, &waited, NULL, NULL, 0, NULL, NULL));
    EXPECT_OK(clFinish(t->queue));
    EXPECT_TEXT(reports.text, "");
    EXPECT_OK(clEnqueueSVMMemFill(t->queue, hasty, "", 1, 256, 0, NULL, NULL));
    clSVMFree(t->context, hasty);
    clFinish(t->queue);
    EXPECT_REPORT("clEnqueueSVMMemFill");
}

TEST(host_memory_that_has_been_unmapped)
{
    size_t page = getpagesize();
    cl_kernel kernel = build_pair(t, "", text(t, "b[i] = a[bad * %zu + i];", page / sizeof(cl_int)));
    char *host = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SET_ARG(kernel, 0, cl_mem, MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, 2 * page, host));
    EXPECT(mprotect(host + page, page, PROT_NONE) == 0); /* as good as unmapped, and nothing else can move in */
    EXPECT_PAIR(t, kernel, "read of host memory that is no longer mapped", "argument 0 'a'");
    forget_reports();
    EXPECT(clEnqueueReadBuffer(t->queue, buffer(t, 8, NULL), CL_TRUE, 0, 8, host + page - 4, 0, NULL, NULL) < 0);
    EXPECT_REPORT("write of host memory that is unmapped or protected in clEnqueueReadBuffer");
    munmap(host, 2 * page);
}

/* Whether an earlier command still holds it makes no difference. */
TEST(argument_that_has_been_released)
{
    cl_kernel kernel = build_pair(t, "", "a[i] = 1;");
    cl_mem mem = CHECKED(clCreateBuffer, t->context, 0, 256, NULL);
    cl_event gate = MAKE(t, clCreateUserEvent, t->context);
    SET_ARG(kernel, 0, cl_mem, mem);
    EXPECT_OK(clEnqueueBarrierWithWaitList(t->queue, 1, &gate, NULL));
    EXPECT_OK(enqueue(t, kernel, PAIR_RANGE, NULL));
    EXPECT_OK(clReleaseMemObject(mem));
    EXPECT_EQ(enqueue(t, kernel, PAIR_RANGE, NULL), CL_INVALID_KERNEL_ARGS);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(t->queue));
    EXPECT_EQ(enqueue(t, kernel, PAIR_RANGE, NULL), CL_INVALID_KERNEL_ARGS);
    EXPECT_REPORT("released memory object in clEnqueueNDRangeKernel", "argument 0 'a' of kernel 'k'");
}

PROCESS_TEST(released_handles_are_refused_in_the_entry_points_name)
{
    open_device(t);
    keep_stderr(t);
    cl_mem mem = CHECKED(clCreateBuffer, t->context, 0, 4, NULL);
    cl_command_queue queue = CHECKED(clCreateCommandQueue, t->context, t->device, 0);
    cl_event event, holder;
    EXPECT_OK(clEnqueueMarker(t->queue, &event));
    EXPECT_OK(clEnqueueMarker(queue, &holder));
    OWN(t, holder);
    EXPECT_OK(clReleaseMemObject(mem) | clReleaseCommandQueue(queue) | clReleaseEvent(event));
    EXPECT_TEXT(kept_stderr(t), "");
    EXPECT(buffer(t, 4, NULL) != mem);
    EXPECT_EQ(clEnqueueFillBuffer(t->queue, mem, "", 1, 0, 4, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(clReleaseMemObject(mem), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(clFlush(queue), CL_INVALID_COMMAND_QUEUE);
    EXPECT_EQ(clEnqueueBarrierWithWaitList(t->queue, 1, &event, NULL), CL_INVALID_EVENT_WAIT_LIST);
    const char *said = kept_stderr(t);
    EXPECT_CONTAINS(said, "use of a released memory object in clEnqueueFillBuffer");
    EXPECT_CONTAINS(said, "use of a released memory object in clReleaseMemObject");
    EXPECT_CONTAINS(said, "use of a released queue in clFlush");
    EXPECT_CONTAINS(said, "use of a released event in clEnqueueBarrierWithWaitList");
}

TEST(released_program_serves_only_once_a_query_has_returned_it)
{
    cl_program program = CHECKED(clCreateProgramWithSource, t->context, 1, (const char *[]){ STORES("1") }, NULL);
    cl_kernel kernel = MAKE(t, clCreateKernel, built(t, program, ""), "k");
    EXPECT_OK(clReleaseProgram(program));
    EXPECT_REFUSED(CL_INVALID_PROGRAM, clCreateKernel, program, "k");
    MAKE(t, clCreateKernel, QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), "k");
}
