/* Checked mode: kernels that touch what is mapped, and commands that nothing orders. */
#include "faults.h"

#define RACE "data race between two commands"

static void *map(struct fixture *t, cl_mem mem, cl_map_flags flags, size_t offset, size_t size)
{
    return CHECKED(clEnqueueMapBuffer, t->queue, mem, CL_TRUE, flags, offset, size, 0, NULL, NULL);
}

static cl_mem give_buffer(struct fixture *t, cl_kernel kernel)
{
    cl_mem mem = buffer(t, 512, NULL);
    SET_ARG(kernel, 0, cl_mem, mem);
    return mem;
}

TEST(what_is_mapped_for_writing_is_not_read)
{
    cl_kernel kernel = build_pair(t, "", "b[i] = a[i + bad];");
    cl_mem mem = give_buffer(t, kernel);
    void *mapped = map(t, mem, CL_MAP_WRITE, 256, 256);
    EXPECT_PAIR(t, kernel, "read of memory that is mapped for writing", "offset 256 of global argument 0",
                "program.cl:4");
    EXPECT_OK(clEnqueueUnmapMemObject(t->queue, mem, mapped, 0, NULL, NULL));
    expect_clean(t, kernel, PAIR_RANGE);
}

TEST(what_is_mapped_for_reading_is_not_written)
{
    cl_kernel kernel = build_pair(t, "", "b[i] = a[i]; if (bad) a[i] = 1;");
    map(t, give_buffer(t, kernel), CL_MAP_READ, 0, 512);
    EXPECT_PAIR(t, kernel, "write of memory that is mapped for reading");
}

TEST(only_coarse_shared_memory_needs_an_unmap)
{
    cl_kernel kernel = build_pair(t, "", "(bad ? b : a)[i] = 1;");
    FOR(i, 2) {
        void *shared = clSVMAlloc(t->context, i ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER, 256, 0);
        EXPECT_OK(clEnqueueSVMMap(t->queue, CL_TRUE, CL_MAP_WRITE, shared, 256, 0, NULL, NULL));
        EXPECT_OK(clSetKernelArgSVMPointer(kernel, i, shared));
    }
    EXPECT_PAIR(t, kernel, "mapped for writing", "'b'");
}

/* A kernel that writes the even words of a buffer's first half, and then a fill. */
struct two {
    cl_kernel kernel;
    cl_mem mem;
    cl_command_queue first, second;
};

static struct two prepare(struct fixture *t, cl_command_queue_properties flags)
{
    cl_kernel kernel = build_pair(t, "", "if (i % 2 == 0) a[i] = 1;");
    cl_command_queue first = MAKE(t, clCreateCommandQueue, t->context, t->device, flags);
    return (struct two){ kernel, give_buffer(t, kernel), first, flags ? first : t->queue };
}

static cl_event launch(struct fixture *t, const struct two *two, cl_event after)
{
    cl_event event;
    EXPECT_OK(clEnqueueNDRangeKernel(two->first, two->kernel, 1, NULL, &(size_t){ 64 }, &(size_t){ 32 }, after != NULL,
                                     after ? &after : NULL, &event));
    return OWN(t, event);
}

static void fill(const struct two *two, size_t offset, cl_event after)
{
    EXPECT_OK(clEnqueueFillBuffer(two->second, two->mem, "", 1, offset, 4, after != NULL, after ? &after : NULL, NULL));
}

static void finish(const struct two *two)
{
    EXPECT_OK(clFinish(two->second));
    EXPECT_OK(clFinish(two->first));
}

TEST(race_is_the_same_whichever_ran_first)
{
    const char *said[2];
    FOR(is_held_back, 2) {
        struct two two = prepare(t, 0);
        cl_event gate = MAKE(t, clCreateUserEvent, t->context);
        launch(t, &two, is_held_back ? gate : NULL);
        usleep(is_held_back ? 0 : 200000);
        fill(&two, 8, NULL); /* a brief command runs at once */
        EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
        finish(&two);
        EXPECT_REPORT(RACE, "clEnqueueNDRangeKernel of kernel 'k' writes offset 8 of global argument 0 'a'",
                      "program.cl:4:", "clEnqueueFillBuffer writes offset 8 of a buffer of 512 bytes");
        said[is_held_back] = text(t, "%s", reports.text);
    }
    EXPECT_TEXT(said[0], said[1]);
}

TEST(bytes_between_those_of_a_kernel_are_free)
{
    struct two two = prepare(t, 0);
    launch(t, &two, NULL);
    fill(&two, 4, NULL);
    fill(&two, 256, NULL);
    finish(&two);
    EXPECT_TEXT(reports.text, "");
}

static void open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

TEST(each_way_to_order_two_queues_counts)
{
    struct two two = prepare(t, 0);
    fill(&two, 0, launch(t, &two, NULL));
    finish(&two);

    cl_event event = launch(t, &two, NULL), marker;
    while (QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        usleep(100);
    fill(&two, 0, NULL);
    finish(&two);

    launch(t, &two, NULL);
    EXPECT_OK(clEnqueueMarker(two.first, &marker));
    EXPECT_OK(clEnqueueWaitForEvents(two.second, 1, (cl_event[]){ OWN(t, marker) }));
    fill(&two, 0, NULL);
    finish(&two);

    cl_event gate = MAKE(t, clCreateUserEvent, t->context);
    fill(&two, 0, gate);
    EXPECT_OK(clSetEventCallback(launch(t, &two, NULL), CL_COMPLETE, open_gate, gate));
    finish(&two);
    EXPECT_TEXT(reports.text, "");
}

TEST(out_of_order_queue_orders_by_barriers_but_not_markers)
{
    struct two two = prepare(t, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    FOR(is_marker, 2) {
        EXPECT_TEXT(reports.text, "");
        launch(t, &two, NULL);
        EXPECT_OK((is_marker ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(two.first, 0, NULL, NULL));
        fill(&two, 0, NULL);
        finish(&two);
    }
    EXPECT_REPORT(RACE);
}

TEST(order_holds_over_more_commands_than_are_remembered)
{
    struct two two = prepare(t, 0);
    cl_event event = launch(t, &two, NULL);
    FOR(i, 3000)
        fill(&two, 0, i ? NULL : event);
    finish(&two);
    EXPECT_TEXT(reports.text, "");
    fill(&two, 0, NULL);
    launch(t, &two, NULL);
    finish(&two);
    EXPECT_REPORT(RACE);
}
