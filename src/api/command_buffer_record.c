/* Recording commands. Each is described by the same function as its clEnqueue* twin. */
#include "api/command_buffer.h"
#include "api/kernel.h"
#include "api/transfer.h"
#include "core/device_queue.h"

static cl_int check_recording(cl_command_buffer_khr buffer, cl_command_queue queue, cl_uint num_waits,
                              const cl_sync_point_khr *waits)
{
    REQUIRE(is_command_buffer(buffer), CL_INVALID_COMMAND_BUFFER_KHR);
    REQUIRE(!queue, CL_INVALID_COMMAND_QUEUE);
    REQUIRE(buffer->state == CL_COMMAND_BUFFER_STATE_RECORDING_KHR, CL_INVALID_OPERATION);
    REQUIRE(!num_waits == !waits, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    pthread_mutex_lock(&buffer->lock);
    size_t count = buffer->recording->count;
    pthread_mutex_unlock(&buffer->lock);
    for (cl_uint i = 0; i < num_waits; i++)
        REQUIRE(waits[i] >= 1 && waits[i] <= count, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    return CL_SUCCESS;
}

/* A command's sync-point is its number, counting from 1. */
static cl_int record(cl_command_buffer_khr buffer, const struct command *cmd,
                     const cl_command_properties_khr *properties, cl_sync_point_khr *sync_point,
                     cl_mutable_command_khr *handle)
{
    if (checks_are_on)
        TRY(handles_check_arguments(cmd));
    if (checks_are_on && handle)
        cmd->launch.kernel->base.is_lent = true; /* an update sets its arguments, whoever holds it */
    pthread_mutex_lock(&buffer->lock);
    bool is_open = buffer->state == CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    cl_int error = is_open ? command_buffer_append(buffer, cmd, properties, handle) : CL_INVALID_OPERATION;
    if (sync_point && !error)
        *sync_point = buffer->recording->count;
    pthread_mutex_unlock(&buffer->lock);
    return error;
}

/* The body of an entry point for a command that takes no properties and cannot be updated. */
#define RECORD(describe, ...)                                           \
    struct command cmd;                                                 \
    TRY(check_recording(buffer, queue, num_waits, waits));              \
    REQUIRE(!(properties && *properties) && !handle, CL_INVALID_VALUE); \
    TRY(describe(&cmd, __VA_ARGS__));                                   \
    return record(buffer, &cmd, NULL, sync_point, NULL)

static cl_int describe_kind(struct command *cmd, enum command_kind kind)
{
    *cmd = (struct command){ kind };
    return CL_SUCCESS;
}

cl_int clCommandBarrierWithWaitListKHR(CHARCL_RECORD_INTO, CHARCL_RECORD_AFTER)
{
    RECORD(describe_kind, COMMAND_NOTHING);
}

cl_int clCommandCopyBufferKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, size_t src_offset, size_t dst_offset,
                              size_t size, CHARCL_RECORD_AFTER)
{
    RECORD(describe_copy_buffer, buffer->queue, src, dst, src_offset, dst_offset, size);
}

cl_int clCommandCopyBufferRectKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, const size_t *src_origin,
                                  const size_t *dst_origin, const size_t *region, size_t src_row_pitch,
                                  size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch,
                                  CHARCL_RECORD_AFTER)
{
    struct rect from = { src_origin, src_row_pitch, src_slice_pitch },
                to = { dst_origin, dst_row_pitch, dst_slice_pitch };
    RECORD(describe_copy_buffer_rect, buffer->queue, src, dst, from, to, region);
}

cl_int clCommandCopyBufferToImageKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, size_t src_offset,
                                     const size_t *dst_origin, const size_t *region, CHARCL_RECORD_AFTER)
{
    RECORD(describe_copy_buffer_to_image, buffer->queue, src, dst, src_offset, dst_origin, region);
}

cl_int clCommandCopyImageKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, const size_t *src_origin,
                             const size_t *dst_origin, const size_t *region, CHARCL_RECORD_AFTER)
{
    RECORD(describe_copy_image, buffer->queue, src, dst, src_origin, dst_origin, region);
}

cl_int clCommandCopyImageToBufferKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, const size_t *src_origin,
                                     const size_t *region, size_t dst_offset, CHARCL_RECORD_AFTER)
{
    RECORD(describe_copy_image_to_buffer, buffer->queue, src, dst, src_origin, region, dst_offset);
}

cl_int clCommandFillBufferKHR(CHARCL_RECORD_INTO, cl_mem dst, const void *pattern, size_t pattern_size, size_t offset,
                              size_t size, CHARCL_RECORD_AFTER)
{
    RECORD(describe_fill_buffer, buffer->queue, dst, pattern, pattern_size, offset, size);
}

cl_int clCommandFillImageKHR(CHARCL_RECORD_INTO, cl_mem dst, const void *color, const size_t *origin,
                             const size_t *region, CHARCL_RECORD_AFTER)
{
    RECORD(describe_fill_image, buffer->queue, dst, color, origin, region);
}

cl_int clCommandSVMMemcpyKHR(CHARCL_RECORD_INTO, void *dst, const void *src, size_t size, CHARCL_RECORD_AFTER)
{
    RECORD(describe_svm_copy, buffer->queue, dst, src, size);
}

cl_int clCommandSVMMemFillKHR(CHARCL_RECORD_INTO, void *dst, const void *pattern, size_t pattern_size, size_t size,
                              CHARCL_RECORD_AFTER)
{
    RECORD(describe_svm_fill, buffer->queue, dst, pattern, pattern_size, size);
}

static cl_int read_launch_properties(cl_mutable_dispatch_fields_khr *updatable,
                                     const cl_command_properties_khr *properties, bool has_local_size)
{
    *updatable = MUTABLE_FIELDS;
    for (const cl_properties *entry = properties; entry && *entry; entry += 2) {
        REQUIRE(!property_is_repeated(properties, entry), CL_INVALID_VALUE);
        if (entry[0] == CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR) {
            *updatable = entry[1];
        } else {
            REQUIRE(entry[0] == CL_MUTABLE_DISPATCH_ASSERTS_KHR && !(entry[1] & ~MUTABLE_ASSERTS), CL_INVALID_VALUE);
            REQUIRE(!entry[1] || has_local_size, CL_INVALID_VALUE);
        }
    }
    REQUIRE(!(*updatable & ~MUTABLE_FIELDS), CL_INVALID_VALUE);
    return CL_SUCCESS;
}

cl_int clCommandNDRangeKernelKHR(CHARCL_RECORD_INTO, cl_kernel kernel, cl_uint dims, const size_t *offset,
                                 const size_t *global_size, const size_t *local_size, CHARCL_RECORD_AFTER)
{
    struct command cmd;
    cl_mutable_dispatch_fields_khr updatable;
    TRY(check_recording(buffer, queue, num_waits, waits));
    TRY(read_launch_properties(&updatable, properties, local_size));
    TRY(describe_launch(&cmd, buffer->queue, kernel, (struct range_request){ dims, offset, global_size, local_size }));
    bool can_be_completed = handle && updatable & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR;
    REQUIRE(cmd.launch.arguments->unset_count == 0 || can_be_completed, CL_INVALID_KERNEL_ARGS);
    TRY(check_local_memory(&cmd.launch));
    cmd.launch.default_queue = device_queue_hold_default(buffer->context, buffer->queue->device);
    cl_int error = record(buffer, &cmd, properties, sync_point, handle);
    object_release((struct object *)cmd.launch.default_queue);
    if (handle && !error) {
        (*handle)->updatable = updatable;
        (*handle)->has_local_size = local_size;
    }
    return error;
}
