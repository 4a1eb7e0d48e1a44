#include "support/commands.h"

enum { ITEMS = 8, BYTES = ITEMS * sizeof(cl_int) };

static const char step_source[] =
    "kernel void k(global int *x, int add) { int i = get_global_id(0); x[i] = x[i] * 2 + add; }";

static cl_command_buffer_khr new_command_buffer(struct fixture *t, cl_command_buffer_flags_khr flags)
{
    cl_properties properties[] = { CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0 };
    return defer(t, release_command_buffer, CHECKED(EXTENSION(clCreateCommandBufferKHR), 1, &t->queue, properties));
}

static cl_mutable_command_khr record_launch(cl_command_buffer_khr commands, cl_kernel kernel, size_t items)
{
    cl_mutable_command_khr handle;
    EXPECT_OK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, &items, NULL, 0, NULL, NULL,
                                                   &handle));
    return handle;
}

static void finalize(cl_command_buffer_khr commands)
{
    EXPECT_OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
}

static cl_int replay_after(cl_command_buffer_khr commands, cl_event after)
{
    return EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, after != NULL, after ? &after : NULL, NULL);
}

/* Applies one update or two. */
static cl_int update(cl_command_buffer_khr commands, const cl_mutable_dispatch_config_khr *first,
                     const cl_mutable_dispatch_config_khr *second)
{
    cl_command_buffer_update_type_khr types[] = { CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR,
                                                  CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR };
    return EXTENSION(clUpdateMutableCommandsKHR)(commands, second ? 2 : 1, types, (const void *[]){ first, second });
}

static cl_kernel step_kernel(struct fixture *t, cl_mem mem, cl_int add)
{
    cl_kernel kernel = build(t, step_source);
    SET_ARG(kernel, 0, cl_mem, mem);
    SET_ARG(kernel, 1, cl_int, add);
    return kernel;
}

TEST(replay_runs_what_was_recorded_in_order_each_time)
{
    cl_mem x = buffer(t, BYTES, NULL), copy = buffer(t, BYTES, NULL);
    cl_kernel kernel = step_kernel(t, x, 1);
    cl_command_buffer_khr commands = new_command_buffer(t, 0);
    cl_sync_point_khr filled;
    EXPECT_OK(
        EXTENSION(clCommandFillBufferKHR)(commands, NULL, NULL, x, &(cl_int){ 5 }, 4, 0, 4, 0, NULL, &filled, NULL));
    EXPECT_OK(EXTENSION(clCommandBarrierWithWaitListKHR)(commands, NULL, NULL, 1, &filled, NULL, NULL));
    record_launch(commands, kernel, ITEMS);
    SET_ARG(kernel, 1, cl_int, 10);
    record_launch(commands, kernel, ITEMS);
    EXPECT_OK(EXTENSION(clCommandCopyBufferKHR)(commands, NULL, NULL, x, copy, 0, 0, BYTES, 0, NULL, NULL, NULL));
    finalize(commands);
    SET_ARG(kernel, 1, cl_int, 999);
    FOR(i, 2)
        EXPECT_OK(replay_after(commands, NULL));
    cl_int *result = read_buffer(t, copy, BYTES);
    EXPECT_EACH(result, ITEMS, i ? 12 * 4 + 12 : 5 * 4 + 12);
}

#define RECORD(function, ...) EXPECT_OK(EXTENSION(function)(commands, NULL, NULL, __VA_ARGS__, 0, NULL, NULL, NULL))
#define AT(x, y) ((size_t[]){ x, y, 0 })
#define BOX(width, height) ((size_t[]){ width, height, 1 })

TEST(recorded_transfers_pass_pixels_through_images_and_rectangles)
{
    cl_image_format format = { CL_R, CL_UNSIGNED_INT8 };
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, 4, 2 };
    cl_mem from = buffer(t, 4, "abcd"), rows = buffer(t, 8, NULL), to = buffer(t, 10, "----------"), images[2];
    FOR(i, 2)
        images[i] = MAKE(t, clCreateImageWithProperties, t->context, NULL, 0, &format, &desc, NULL);
    cl_command_buffer_khr commands = new_command_buffer(t, 0);
    RECORD(clCommandCopyBufferToImageKHR, from, images[0], 0, AT(0, 0), BOX(2, 2));
    RECORD(clCommandFillImageKHR, images[1], (cl_uint[4]){ '.' }, AT(0, 0), BOX(4, 2));
    RECORD(clCommandCopyImageKHR, images[0], images[1], AT(0, 0), AT(1, 0), BOX(2, 2));
    RECORD(clCommandCopyImageToBufferKHR, images[1], rows, AT(0, 0), BOX(4, 2), 0);
    RECORD(clCommandCopyBufferRectKHR, rows, to, AT(0, 0), AT(1, 0), BOX(3, 2), 4, 0, 5, 0);
    finalize(commands);
    EXPECT_OK(replay_after(commands, NULL));
    EXPECT_BYTES(read_buffer(t, to, 10), "-.ab--.cd-", 10);
}

TEST(recorded_transfers_of_shared_memory_wait_for_the_replay)
{
    char from[] = "abcd", to[] = "------";
    cl_command_buffer_khr commands = new_command_buffer(t, 0);
    RECORD(clCommandSVMMemFillKHR, from + 1, "x", 1, 2);
    RECORD(clCommandSVMMemcpyKHR, to + 1, from, 4);
    finalize(commands);
    EXPECT_TEXT(from, "abcd");
    EXPECT_OK(replay_after(commands, NULL));
    EXPECT_OK(clFinish(t->queue));
    EXPECT_TEXT(to, "-axxd-");
}

TEST(queries_give_the_queue_and_the_state)
{
    __auto_type query = EXTENSION(clGetCommandBufferInfoKHR);
    cl_command_buffer_khr commands = new_command_buffer(t, 0);
    EXPECT_EQ(QUERY(cl_command_queue, query, commands, CL_COMMAND_BUFFER_QUEUES_KHR), t->queue);
    EXPECT_EQ(QUERY(cl_uint, query, commands, CL_COMMAND_BUFFER_STATE_KHR), CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    finalize(commands);
    EXPECT_EQ(QUERY(cl_uint, query, commands, CL_COMMAND_BUFFER_STATE_KHR), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    EXPECT_EQ(query(commands, 0, 0, NULL, NULL), CL_INVALID_VALUE);
}

TEST(update_reaches_later_replays_but_not_pending_ones)
{
    cl_mem x = buffer(t, BYTES, NULL);
    cl_command_buffer_khr commands = new_command_buffer(t, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr handle = record_launch(commands, step_kernel(t, x, 1), ITEMS);
    finalize(commands);
    cl_event gate = user_event(t);
    EXPECT_OK(replay_after(commands, gate));
    cl_mutable_dispatch_config_khr config = { handle, .num_args = 1,
                                              .arg_list = &(cl_mutable_dispatch_arg_khr){ 1, 4, &(cl_int){ 100 } },
                                              .global_work_offset = &(size_t){ 2 },
                                              .global_work_size = &(size_t){ 3 } };
    EXPECT_OK(update(commands, &config, NULL));
    EXPECT_EQ(QUERY(size_t, EXTENSION(clGetMutableCommandInfoKHR), handle, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR),
              3);
    EXPECT_OK(replay_after(commands, NULL));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int *result = read_buffer(t, x, BYTES);
    EXPECT_EACH(result, ITEMS, i >= 2 && i < 5 ? 102 : 1);
}

TEST(refused_update_changes_nothing)
{
    cl_mem x = buffer(t, BYTES, NULL);
    cl_command_buffer_khr commands = new_command_buffer(t, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr handle = record_launch(commands, step_kernel(t, x, 1), ITEMS);
    finalize(commands);
    cl_mutable_dispatch_config_khr good = { handle, .global_work_size = &(size_t){ 1 } };
    cl_mutable_dispatch_config_khr bad = { handle, .num_args = 1,
                                           .arg_list = &(cl_mutable_dispatch_arg_khr){ 1, 2, &x } };
    EXPECT_EQ(update(commands, &good, &bad), CL_INVALID_ARG_SIZE);
    EXPECT_OK(replay_after(commands, NULL));
    cl_int *result = read_buffer(t, x, BYTES);
    EXPECT_EACH(result, ITEMS, 1);
}

TEST(arguments_may_be_given_after_finalizing)
{
    cl_mem x = buffer(t, BYTES, NULL);
    cl_command_buffer_khr commands = new_command_buffer(t, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr handle = record_launch(commands, build(t, step_source), ITEMS);
    finalize(commands);
    EXPECT_EQ(replay_after(commands, NULL), CL_INVALID_OPERATION);
    cl_mutable_dispatch_arg_khr args[] = { { 0, sizeof x, &x }, { 1, 4, &(cl_int){ 7 } } };
    EXPECT_OK(update(commands, &(cl_mutable_dispatch_config_khr){ handle, .num_args = 2, .arg_list = args }, NULL));
    EXPECT_OK(replay_after(commands, NULL));
    cl_int *result = read_buffer(t, x, BYTES);
    EXPECT_EACH(result, ITEMS, 7);
}

TEST(replay_waits_for_the_children_of_its_kernels)
{
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0
    };
    MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, on_device);
    cl_kernel parent = build_with(t,
                                  "kernel void k(global int *x) { enqueue_kernel(get_default_queue(),"
                                  " CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(8), ^{ x[get_global_id(0)] += 3; }); }",
                                  "-cl-std=CL2.0");
    cl_mem x = buffer(t, BYTES, NULL);
    SET_ARG(parent, 0, cl_mem, x);
    cl_command_buffer_khr commands = new_command_buffer(t, 0);
    record_launch(commands, parent, 1);
    record_launch(commands, step_kernel(t, x, 1), ITEMS);
    record_launch(commands, parent, 1);
    finalize(commands);
    EXPECT_OK(replay_after(commands, NULL));
    cl_int *result = read_buffer(t, x, BYTES);
    EXPECT_EACH(result, ITEMS, 3 * 2 + 1 + 3);
}

TEST(calls_in_the_wrong_state_are_refused)
{
    __auto_type barrier = EXTENSION(clCommandBarrierWithWaitListKHR);
    cl_command_buffer_khr commands = new_command_buffer(t, 0);
    EXPECT_EQ(replay_after(commands, NULL), CL_INVALID_OPERATION);
    EXPECT_EQ(barrier(commands, NULL, NULL, 1, &(cl_sync_point_khr){ 1 }, NULL, NULL),
              CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    EXPECT_EQ(barrier(commands, t->queue, NULL, 0, NULL, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
    finalize(commands);
    EXPECT_EQ(barrier(commands, NULL, NULL, 0, NULL, NULL, NULL), CL_INVALID_OPERATION);
    EXPECT_EQ(EXTENSION(clFinalizeCommandBufferKHR)(commands), CL_INVALID_OPERATION);
    EXPECT_EQ(update(commands, &(cl_mutable_dispatch_config_khr){ 0 }, NULL), CL_INVALID_OPERATION);
}
