/* A forked child gets results or errors, whatever the parent's threads were doing. */
#include "support/commands.h"
#include "support/host.h"
#include "support/programs.h"
#include <pthread.h>

static void open_before_forks(struct fixture *t)
{
    SKIP_IF_SANITIZED(); /* they cannot follow a child that starts threads */
    open_device_with_empty_cache(t);
}

PROCESS_TEST(parent_child_and_grandchild_all_carry_on)
{
    open_before_forks(t);
    expect_working(t, 1);
    IN_CHILD(expect_working(t, 2); IN_CHILD(open_device(t); expect_working(t, 3)));
    expect_working(t, 4);
}

static void hold_a_worker(void *flags)
{
    atomic_int *started = flags, *may_end = started + 1;
    *started = 1;
    EXPECT(EVENTUALLY(*may_end));
}

static void expect_refusals(struct fixture *t, cl_command_queue busy, cl_event running)
{
    EXPECT_EQ(clFinish(busy), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(clEnqueueBarrier(busy), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(clWaitForEvents(1, &running), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_EQ(clEnqueueMarkerWithWaitList(t->queue, 1, &running, NULL), CL_OUT_OF_RESOURCES);
}

PROCESS_TEST(child_is_refused_only_the_queues_that_were_busy)
{
    open_before_forks(t);
    atomic_int flags[2] = { 0 };
    cl_command_queue busy = new_queue(t, 0);
    cl_event running = call_after(t, busy, NULL, hold_a_worker, flags);
    EXPECT(EVENTUALLY(flags[0]));
    IN_CHILD(expect_refusals(t, busy, running); expect_working(t, 1));
    flags[1] = 1;
    EXPECT_OK(clFinish(busy));
}

PROCESS_TEST(child_runs_a_kernel_that_a_worker_was_compiling)
{
    open_before_forks(t);
    cl_command_queue busy = new_queue(t, 0);
    FOR(i, 3) {
        cl_event event;
        cl_program program = built(t, program_from(t, STORES("rint(X * cos(*out * 0.f))")), text(t, "-DX=%zu", i));
        cl_kernel kernel = MAKE(t, clCreateKernel, program, "k");
        SET_ARG(kernel, 0, cl_mem, buffer(t, sizeof(cl_int), NULL));
        EXPECT_OK(clEnqueueTask(busy, kernel, 0, NULL, &event));
        EXPECT(EVENTUALLY(status_of(event) <= CL_RUNNING));
        IN_CHILD(EXPECT_EQ(result_of(t, program), i));
        EXPECT_OK(clWaitForEvents(1, (cl_event[]){ OWN(t, event) }));
    }
}

struct bustle {
    struct fixture *t;
    cl_program program;
    atomic_bool ends;
};

static void *use_shared_objects(void *data)
{
    struct bustle *bustle = data;
    cl_context context = bustle->t->context;
    do {
        clSVMFree(context, clSVMAlloc(context, 0, 64, 0));
        release_kernel(CHECKED(clCreateKernel, bustle->program, "k"));
    } while (!bustle->ends);
    return NULL;
}

PROCESS_TEST(child_uses_objects_that_another_thread_was_using)
{
    open_before_forks(t);
    pthread_t thread;
    struct bustle bustle = { t, built(t, program_from(t, STORES("1")), "") };
    EXPECT_EQ(pthread_create(&thread, NULL, use_shared_objects, &bustle), 0);
    FOR(i, 30)
        IN_CHILD(bustle.ends = true; use_shared_objects(&bustle));
    bustle.ends = true;
    pthread_join(thread, NULL);
}
