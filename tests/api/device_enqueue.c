/* Device queues, and kernels that enqueue blocks to them. */
#include "support/test.h"

#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
#define PROPERTIES(...) ((cl_queue_properties[]){ CL_QUEUE_PROPERTIES, __VA_ARGS__, 0 })

static cl_command_queue device_queue(struct fixture *t, cl_command_queue_properties flags)
{
    return MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, PROPERTIES(ON_DEVICE | flags));
}

static cl_command_queue default_queue(struct fixture *t)
{
    return QUERY(cl_command_queue, clGetCommandQueueInfo, t->queue, CL_QUEUE_DEVICE_DEFAULT);
}

static cl_kernel build_parent(struct fixture *t, const char *source)
{
    device_queue(t, CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE);
    return build_with(t, source, "-cl-std=CL2.0");
}

TEST(there_is_one_default_queue_while_the_application_holds_it)
{
    EXPECT_EQ(default_queue(t), NULL);
    const cl_queue_properties *properties = PROPERTIES(ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
    cl_command_queue first = CHECKED(clCreateCommandQueueWithProperties, t->context, t->device, properties);
    EXPECT_EQ(CHECKED(clCreateCommandQueueWithProperties, t->context, t->device, properties), first);
    EXPECT_OK(clReleaseCommandQueue(first));
    EXPECT_EQ(default_queue(t), first);
    EXPECT_OK(clReleaseCommandQueue(first));
    EXPECT_EQ(default_queue(t), NULL);

    cl_command_queue other = device_queue(t, 0);
    EXPECT_EQ(default_queue(t), NULL);
    EXPECT_EQ(clSetDefaultDeviceCommandQueue(t->context, t->device, t->queue), CL_INVALID_COMMAND_QUEUE);
    EXPECT_OK(clSetDefaultDeviceCommandQueue(t->context, t->device, other));
    EXPECT_EQ(default_queue(t), other);
}

TEST(device_queues_check_their_properties_and_refuse_the_host)
{
    cl_uint largest = QUERY(cl_uint, clGetDeviceInfo, t->device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
    const cl_queue_properties *bad[] = { PROPERTIES(CL_QUEUE_ON_DEVICE), PROPERTIES(CL_QUEUE_ON_DEVICE_DEFAULT),
                                         PROPERTIES(0, CL_QUEUE_SIZE, 1024),
                                         PROPERTIES(ON_DEVICE, CL_QUEUE_SIZE, largest + 1) };
    FOR(i, COUNT(bad))
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, t->context, t->device, bad[i]);
    cl_command_queue queue =
        MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, PROPERTIES(ON_DEVICE, CL_QUEUE_SIZE, 1024));
    EXPECT_EQ(QUERY(cl_uint, clGetCommandQueueInfo, queue, CL_QUEUE_SIZE), 1024);
    EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
    cl_kernel kernel = build_with(t, "kernel void k(queue_t q) {}", "-cl-std=CL2.0");
    EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof t->queue, &t->queue), CL_INVALID_DEVICE_QUEUE);
}

TEST(a_child_gets_its_captures_range_and_local_memory)
{
    enum { PARENTS = 11, EACH = 12 };
    cl_int out[PARENTS * EACH] = { 0 };
    const char *source = SOURCE(kernel void k(global int *out, queue_t queue) {
        size_t parent = get_global_id(0);
        int8 captured = 1000 * parent;
        enqueue_kernel(
            queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(parent * 12, 12, 4),
            ^(local void *unused, local void *memory) {
              local int *tile = memory;
              tile[get_local_id(0)] = get_global_id(0);
              barrier(CLK_LOCAL_MEM_FENCE);
              out[get_global_id(0)] = captured.s7 + tile[3 - get_local_id(0)];
            },
            1u, 16u);
    });
    run(t, build_with(t, source, "-cl-std=CL2.0"), RANGE(PARENTS), OUT(out),
        VALUE(cl_command_queue, device_queue(t, 0)));
    EXPECT_EACH(out, COUNT(out), 1000 * (cl_int)(i / EACH) + (i ^ 3));
}

TEST(a_parent_completes_after_a_long_line_of_descendants)
{
    cl_int count[] = { 0 };
    const char *source = SOURCE(
        void next(global int *count) {
            if (++*count < 30000)
                enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
                  next(count);
                });
        } kernel void k(global int *count) { next(count); });
    run(t, build_parent(t, source), RANGE(1), INOUT(count));
    EXPECT_EQ(count[0], 30000);
}

TEST(events_order_children_and_time_them)
{
    cl_ulong out[3] = { 0 };
    const char *source = SOURCE(kernel void k(global ulong * out) {
        queue_t queue = get_default_queue();
        clk_event_t user = create_user_event(), marker, middle;
        enqueue_marker(queue, 1, &user, &marker);
        enqueue_kernel(queue, 0, ndrange_1D(1), 1, &marker, &middle, ^{
          *out = *out * 10 + 2;
        });
        enqueue_kernel(queue, 0, ndrange_1D(1), 1, &middle, NULL, ^{
          *out = *out * 10 + 3;
        });
        enqueue_kernel(queue, 0, ndrange_1D(1), ^{
          *out = is_valid_event(user) && !is_valid_event(CLK_NULL_EVENT);
          set_user_event_status(user, CL_COMPLETE);
          release_event(user);
        });
        capture_event_profiling_info(middle, CLK_PROFILING_COMMAND_EXEC_TIME, out + 1);
        release_event(marker);
        release_event(middle);
    });
    run(t, build_parent(t, source), RANGE(1), OUT(out));
    EXPECT_EQ(out[0], 123);
    EXPECT(0 < out[1] && out[1] <= out[2]);
}

TEST(a_failed_child_fails_its_parent)
{
    cl_kernel kernel = build_parent(t, SOURCE(kernel void k(void) {
                                        clk_event_t user = create_user_event();
                                        enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 1, &user, NULL,
                                                       ^{
                                                       });
                                        set_user_event_status(user, -1);
                                        release_event(user);
                                    }));
    cl_event event;
    EXPECT_OK(enqueue(t, kernel, RANGE(1), &event));
    OWN(t, event);
    EXPECT_EQ(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

TEST(a_bad_enqueue_returns_an_error_and_runs_nothing)
{
    cl_int out[6] = { 0 };
    const char *source = SOURCE(kernel void k(global int *out, queue_t queue) {
        void (^block)(void) = ^{
          out[5] = 1;
        };
        clk_event_t none = CLK_NULL_EVENT;
        size_t too_many = get_kernel_work_group_size(block) + 1;
        out[0] = enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), block);
        out[1] = enqueue_kernel(queue, 0, ndrange_1D(too_many, too_many), block);
        out[2] = enqueue_kernel(queue, 0, ndrange_1D(1), 1, &none, NULL, block);
        out[3] = enqueue_kernel(
            queue, 0, ndrange_1D(1),
            ^(local void *p) {
              out[5] = 1;
            },
            0u);
        out[4] = enqueue_kernel(
            queue, 0, ndrange_1D(1),
            ^(local void *p) {
              out[5] = 1;
            },
            UINT_MAX);
    });
    run(t, build_with(t, source, "-cl-std=CL2.0"), RANGE(1), OUT(out), VALUE(cl_command_queue, device_queue(t, 0)));
    enum { ENQUEUE_FAILURE = -101 };
    EXPECT_EACH(out, COUNT(out), i < 5 ? ENQUEUE_FAILURE : 0);
}
