/* A host that checks every call's status learns of a kernel that did not run, whether or not it keeps events. */
#include "support/commands.h"

#include "support/host.h"
#include <sys/prctl.h>

/* Its one group would need 128 GiB of private memory for each thread. */
#define GREEDY_BODY "{ uint a[1 << 23]; a[*out] = get_local_id(0); barrier(CLK_GLOBAL_MEM_FENCE); out[1] = a[out[2]]; }"
static const size_t greedy_group = 4096;

static cl_kernel greedy_kernel(struct fixture *t, const char *source)
{
    if (QUERY(cl_ulong, clGetDeviceInfo, t->device, CL_DEVICE_GLOBAL_MEM_SIZE) >> 37)
        skip_test("there is too much memory");
    cl_kernel kernel = build_with(t, source, "-cl-std=CL2.0");
    SET_ARG(kernel, 0, cl_mem, buffer(t, 3 * sizeof(cl_uint), NULL));
    return kernel;
}

static void launch_and_fail(struct fixture *t, cl_event *event)
{
    cl_kernel kernel = greedy_kernel(t, "kernel void k(global uint *out)" GREEDY_BODY);
    EXPECT_OK(enqueue(t, kernel, GROUPED(greedy_group, greedy_group), event));
}

static cl_event marker(struct fixture *t, cl_command_queue queue, cl_event after)
{
    cl_event event;
    EXPECT_OK(clEnqueueMarkerWithWaitList(queue, after != NULL, after ? &after : NULL, &event));
    return OWN(t, event);
}

static void expect_one_error(cl_command_queue queue)
{
    EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
    EXPECT_OK(clFinish(queue));
}

TEST(every_kind_of_blocking_call_tells_once)
{
    cl_int word, error;
    cl_mem mem = buffer(t, sizeof word, NULL);
    launch_and_fail(t, NULL);
    expect_one_error(t->queue);

    launch_and_fail(t, NULL);
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
    launch_and_fail(t, NULL);
    EXPECT(!clEnqueueMapBuffer(t->queue, mem, CL_TRUE, CL_MAP_READ, 0, sizeof word, 0, NULL, NULL, &error));
    EXPECT_EQ(error, CL_OUT_OF_RESOURCES);
    EXPECT_EQ(QUERY(cl_uint, clGetMemObjectInfo, mem, CL_MEM_MAP_COUNT), 0);
    launch_and_fail(t, NULL);
    EXPECT_EQ(clEnqueueSVMMap(t->queue, CL_TRUE, CL_MAP_READ, &word, sizeof word, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
    launch_and_fail(t, NULL);
    EXPECT_EQ(clWaitForEvents(1, (cl_event[]){ marker(t, t->queue, NULL) }), CL_OUT_OF_RESOURCES);
    expect_working(t, 1);
}

TEST(event_tells_only_if_it_is_looked_at)
{
    cl_event older = marker(t, t->queue, NULL), event;
    launch_and_fail(t, &event);
    release_event(event);
    cl_event newer = marker(t, t->queue, NULL);
    EXPECT(EVENTUALLY(status_of(newer) == CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &older));
    expect_one_error(t->queue);

    launch_and_fail(t, &event);
    EXPECT_EQ(clWaitForEvents(1, (cl_event[]){ OWN(t, event) }), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_OK(clFinish(t->queue));

    launch_and_fail(t, &event);
    EXPECT(EVENTUALLY(status_of(event) < 0));
    release_event(event);
    EXPECT_OK(clFinish(t->queue));
}

TEST(looking_at_one_failure_does_not_hide_another)
{
    cl_event first;
    launch_and_fail(t, &first);
    launch_and_fail(t, NULL);
    cl_event last = marker(t, t->queue, NULL);
    EXPECT(EVENTUALLY(status_of(last) == CL_COMPLETE));
    EXPECT_EQ(status_of(OWN(t, first)), CL_OUT_OF_RESOURCES);
    expect_one_error(t->queue);
}

TEST(failure_reaches_the_queues_that_waited_and_no_other)
{
    cl_command_queue direct = new_queue(t, 0), indirect = new_queue(t, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event event;
    launch_and_fail(t, &event);
    marker(t, direct, OWN(t, event));
    marker(t, indirect, marker(t, t->queue, NULL));
    expect_one_error(direct);
    expect_one_error(indirect);
    EXPECT_OK(clFinish(new_queue(t, 0)));
    expect_one_error(t->queue);
}

TEST(failure_of_a_child_kernel_is_its_parents)
{
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0
    };
    MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, on_device);
    cl_kernel kernel =
        greedy_kernel(t, "kernel void k(global uint *out) {"
                         "    enqueue_kernel(get_default_queue(), 0, ndrange_1D(4096, 4096), ^" GREEDY_BODY ");"
                         "}");
    EXPECT_OK(enqueue(t, kernel, RANGE(1), NULL));
    expect_one_error(t->queue);
}

PROCESS_TEST(host_that_may_not_make_code_executable_is_told)
{
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
    SKIP_IF_SANITIZED();
    if (prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0))
        skip_test("needs Linux 6.3");
    open_device(t);
    cl_kernel kernel = build(t, "kernel void k() {}");
    EXPECT_OK(enqueue(t, kernel, RANGE(1), NULL));
    expect_one_error(t->queue);
}
