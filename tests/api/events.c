#include "support/commands.h"

#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

TEST(in_order_queue_holds_later_commands_back)
{
    atomic_int runs = 0;
    cl_event gate = user_event(t);
    count_after(t, t->queue, gate, &runs);
    cl_event second = count_after(t, t->queue, NULL, &runs);
    EXPECT(stays_unfinished(second));
    EXPECT_EQ(status_of(second), CL_QUEUED);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &second));
    EXPECT_EQ(runs, 2);
}

TEST(commands_run_without_a_flush_or_a_wait)
{
    atomic_int runs = 0;
    cl_event event = count_after(t, t->queue, NULL, &runs);
    EXPECT(EVENTUALLY(status_of(event) == CL_COMPLETE));
    EXPECT_EQ(runs, 1);
}

TEST(marker_waits_for_older_commands_and_only_a_barrier_stops_newer_ones)
{
    atomic_int runs = 0;
    cl_command_queue queue = new_queue(t, OUT_OF_ORDER);
    cl_event gate = user_event(t), marker;
    count_after(t, queue, gate, &runs);
    EXPECT_OK(clEnqueueMarker(queue, &marker));
    cl_event overtaker = count_after(t, queue, NULL, &runs);
    EXPECT_OK(clEnqueueBarrier(queue));
    cl_event held = count_after(t, queue, NULL, &runs);
    EXPECT_OK(clWaitForEvents(1, &overtaker));
    EXPECT(stays_unfinished(OWN(t, marker)) && stays_unfinished(held));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(queue));
    EXPECT_EQ(runs, 3);
    EXPECT_EQ(status_of(marker), CL_COMPLETE);
}

TEST(barrier_with_a_wait_list_waits_for_nothing_else)
{
    atomic_int runs = 0;
    cl_command_queue queue = new_queue(t, OUT_OF_ORDER);
    cl_event unrelated = user_event(t), listed = user_event(t);
    count_after(t, queue, unrelated, &runs);
    EXPECT_OK(clEnqueueWaitForEvents(queue, 1, &listed));
    cl_event after = count_after(t, queue, NULL, &runs);
    EXPECT(stays_unfinished(after));
    EXPECT_OK(clSetUserEventStatus(listed, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &after));
    EXPECT_EQ(runs, 1);
    EXPECT_OK(clSetUserEventStatus(unrelated, CL_COMPLETE));
    EXPECT_OK(clFinish(queue));
}

static void note_status(cl_event event, cl_int status, void *noted)
{
    (void)event;
    *(atomic_int *)noted = status;
}

TEST(failure_follows_wait_lists_but_leaves_the_queue_working)
{
    atomic_int runs = 0, noted = 1;
    cl_event gate = user_event(t), first = count_after(t, t->queue, gate, &runs);
    cl_event second = count_after(t, new_queue(t, 0), first, &runs), unrelated = count_after(t, t->queue, NULL, &runs);
    EXPECT_OK(clSetEventCallback(second, CL_COMPLETE, note_status, &noted));
    EXPECT_OK(clSetUserEventStatus(gate, -1234));
    EXPECT_EQ(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_OK(clWaitForEvents(1, &unrelated));
    EXPECT_EQ(runs, 1);
    EXPECT(EVENTUALLY(noted < 0));

    cl_int word;
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, buffer(t, 4, NULL), CL_TRUE, 0, 4, &word, 1, &gate, NULL),
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void append_status(cl_event event, cl_int status, void *digits)
{
    (void)event;
    *(atomic_int *)digits = *(atomic_int *)digits * 10 + status + 1;
}

TEST(callbacks_run_in_the_order_of_their_statuses_or_at_once_if_late)
{
    atomic_int runs = 0, digits = 0, late = -1;
    cl_event gate = user_event(t), event = count_after(t, t->queue, gate, &runs);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        EXPECT_OK(clSetEventCallback(event, status, append_status, &digits));
    EXPECT_EQ(digits, 0);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT(EVENTUALLY(digits == 321));
    EXPECT_OK(clSetEventCallback(event, CL_RUNNING, note_status, &late));
    EXPECT_EQ(late, CL_RUNNING);
}

static void wait_for_flag(void *flag)
{
    EXPECT(EVENTUALLY(*(atomic_int *)flag));
}

TEST(waiting_thread_runs_no_command_that_it_does_not_wait_for)
{
    cl_command_queue queue = new_queue(t, OUT_OF_ORDER);
    FOR(round, 20) {
        atomic_int flag = 0, runs = 0;
        cl_event quick = count_after(t, queue, NULL, &runs);
        call_after(t, queue, quick, wait_for_flag, &flag);
        EXPECT_OK(clWaitForEvents(1, &quick));
        flag = 1;
        EXPECT_OK(clFinish(queue));
    }
}

TEST(commands_outlive_their_queue_kernel_and_buffer)
{
    cl_int x = 20;
    cl_command_queue queue = CHECKED(clCreateCommandQueue, t->context, t->device, 0);
    cl_kernel kernel = CHECKED(clCloneKernel, build(t, "kernel void k(global int *x) { *x += 1; }"));
    cl_mem mem = CHECKED(clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, sizeof x, &x);
    cl_event gate = user_event(t), event;
    SET_ARG(kernel, 0, cl_mem, mem);
    EXPECT_OK(clEnqueueTask(queue, kernel, 1, &gate, &event));
    release_mem(mem), release_kernel(kernel), release_queue(queue);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &event));
    EXPECT_EQ(x, 21);
    EXPECT_EQ(QUERY(cl_command_type, clGetEventInfo, OWN(t, event), CL_EVENT_COMMAND_TYPE), CL_COMMAND_TASK);
}

static void nap(void *unused)
{
    (void)unused;
    usleep(2000);
}

TEST(profiling_times_are_ordered_and_on_the_host_timer)
{
    cl_ulong before, after, device_time, times[5];
    EXPECT_OK(clGetHostTimer(t->device, &before));
    cl_event event = call_after(t, new_queue(t, CL_QUEUE_PROFILING_ENABLE), NULL, nap, NULL);
    EXPECT_OK(clWaitForEvents(1, &event));
    EXPECT_OK(clGetDeviceAndHostTimer(t->device, &device_time, &after));
    FOR(i, 5) {
        times[i] = QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED + i);
        EXPECT(times[i] >= (i ? times[i - 1] : before) && times[i] <= device_time);
    }
    EXPECT(times[3] - times[2] >= 2000000);

    cl_event untimed = call_after(t, t->queue, NULL, nap, NULL);
    EXPECT_OK(clFinish(t->queue));
    EXPECT_EQ(clGetEventProfilingInfo(untimed, CL_PROFILING_COMMAND_END, 8, times, NULL),
              CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST(bad_events_and_wait_lists_are_refused)
{
    cl_context other = MAKE(t, clCreateContext, NULL, 1, &t->device, NULL, NULL);
    cl_event own = user_event(t), foreign = MAKE(t, clCreateUserEvent, other), not_event = (cl_event)t->queue;
    EXPECT_EQ(clEnqueueMarkerWithWaitList(t->queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_EQ(clEnqueueMarkerWithWaitList(t->queue, 0, &own, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_EQ(clEnqueueMarkerWithWaitList(t->queue, 1, &not_event, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_EQ(clEnqueueBarrierWithWaitList(t->queue, 1, &foreign, NULL), CL_INVALID_CONTEXT);
    EXPECT_EQ(clWaitForEvents(2, (cl_event[]){ own, foreign }), CL_INVALID_CONTEXT);
    EXPECT_EQ(clSetEventCallback(own, CL_QUEUED, note_status, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(clSetUserEventStatus(own, CL_RUNNING), CL_INVALID_VALUE);
    EXPECT_OK(clSetUserEventStatus(own, CL_COMPLETE));
    EXPECT_EQ(clSetUserEventStatus(own, -1), CL_INVALID_OPERATION);
    EXPECT_EQ(status_of(own), CL_COMPLETE);
}

TEST(queue_properties_are_checked_reported_and_changeable)
{
    cl_queue_properties given[] = { CL_QUEUE_PROPERTIES, OUT_OF_ORDER, 0 }, reported[3], old;
    cl_command_queue queue = MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, given);
    EXPECT_OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof reported, reported, NULL));
    EXPECT_BYTES(reported, given, sizeof given);
    EXPECT_OK(clSetCommandQueueProperty(queue, OUT_OF_ORDER, CL_FALSE, &old));
    EXPECT_EQ(old, OUT_OF_ORDER);
    EXPECT_EQ(QUERY(cl_bitfield, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES), 0);

    const cl_queue_properties bad[][5] = {
        { CL_QUEUE_PROPERTIES, 1 << 20 },
        { CL_QUEUE_SIZE, 1024 },
        { 0x7777, 1 },
        { CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0 },
    };
    FOR(i, COUNT(bad))
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, t->context, t->device, bad[i]);
}

struct native_block {
    cl_int addend;
    cl_int *words;
};

static void add_natively(void *block)
{
    const struct native_block *args = block;
    args->words[1] += args->addend;
}

TEST(native_kernel_gets_a_copy_of_its_block_with_buffer_addresses)
{
    cl_mem mem = buffer(t, 8, (cl_int[]){ 1, 2 });
    cl_event gate = user_event(t);
    struct native_block block = { 40 };
    const void *place = &block.words, *outside = &block + 1;
    EXPECT_EQ(clEnqueueNativeKernel(t->queue, add_natively, &block, sizeof block, 1, &mem, &outside, 0, NULL, NULL),
              CL_INVALID_VALUE);
    EXPECT_OK(clEnqueueNativeKernel(t->queue, add_natively, &block, sizeof block, 1, &mem, &place, 1, &gate, NULL));
    block.addend = 0;
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_BYTES(read_buffer(t, mem, 8), ((cl_int[]){ 1, 42 }), 8);
}
