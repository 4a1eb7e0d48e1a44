/* Making, finalizing and replaying command-buffers. */
#include "api/command_buffer.h"
#include "api/info.h"

static cl_int create_buffer(cl_command_buffer_khr *result, cl_uint num_queues, const cl_command_queue *queues,
                            const cl_command_buffer_properties_khr *properties)
{
    REQUIRE(num_queues == 1 && queues, CL_INVALID_VALUE);
    REQUIRE(is_host_queue(queues[0]), CL_INVALID_COMMAND_QUEUE);
    cl_command_buffer_flags_khr flags = 0;
    for (const cl_properties *entry = properties; entry && *entry; entry += 2) {
        REQUIRE(!property_is_repeated(properties, entry), CL_INVALID_VALUE);
        if (entry[0] == CL_COMMAND_BUFFER_FLAGS_KHR)
            flags = entry[1];
        else
            REQUIRE(entry[0] == CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR && !(entry[1] & ~MUTABLE_ASSERTS),
                    CL_INVALID_VALUE);
    }
    REQUIRE(!(flags & ~(CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR)), CL_INVALID_VALUE);
    return command_buffer_create(result, queues[0], flags, properties);
}

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint num_queues, const cl_command_queue *queues,
                                               const cl_command_buffer_properties_khr *properties, cl_int *errcode_ret)
{
    cl_command_buffer_khr buffer = NULL;
    set_error(errcode_ret, create_buffer(&buffer, num_queues, queues, properties));
    return buffer;
}

cl_int clRetainCommandBufferKHR(cl_command_buffer_khr buffer)
{
    return retain_handle(buffer, OBJECT_COMMAND_BUFFER, CL_INVALID_COMMAND_BUFFER_KHR);
}

cl_int clReleaseCommandBufferKHR(cl_command_buffer_khr buffer)
{
    return release_handle(buffer, OBJECT_COMMAND_BUFFER, CL_INVALID_COMMAND_BUFFER_KHR);
}

cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr buffer)
{
    REQUIRE(is_command_buffer(buffer), CL_INVALID_COMMAND_BUFFER_KHR);
    pthread_mutex_lock(&buffer->lock);
    bool was_recording = buffer->state == CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    command_buffer_settle(buffer);
    pthread_mutex_unlock(&buffer->lock);
    REQUIRE(was_recording, CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

cl_int clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue *queues, cl_command_buffer_khr buffer,
                                 cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    REQUIRE(is_command_buffer(buffer), CL_INVALID_COMMAND_BUFFER_KHR);
    REQUIRE(buffer->state == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR, CL_INVALID_OPERATION);
    REQUIRE(num_queues == (queues != NULL), CL_INVALID_VALUE);
    cl_command_queue queue = queues ? queues[0] : buffer->queue;
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(same_context(queue, buffer), CL_INVALID_CONTEXT);
    REQUIRE(queue->device == buffer->queue->device, CL_INVALID_DEVICE);

    pthread_mutex_lock(&buffer->lock);
    struct command cmd = { COMMAND_REPLAY, .replay = buffer->recording };
    command_retain(&cmd);
    pthread_mutex_unlock(&buffer->lock);
    cl_int error = queue_submit(queue, CL_COMMAND_COMMAND_BUFFER_KHR, &cmd, num_waits, waits, event);
    command_release(&cmd);
    return error;
}

cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr buffer, cl_command_buffer_info_khr name, size_t size,
                                 void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_command_buffer(buffer), CL_INVALID_COMMAND_BUFFER_KHR);
    switch (name) {
    case CL_COMMAND_BUFFER_CONTEXT_KHR:         return info_handle(out, buffer->context);
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:      return INFO(out, cl_uint, 1);
    case CL_COMMAND_BUFFER_QUEUES_KHR:          return info_handle(out, buffer->queue);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: return INFO(out, cl_uint, object_user_refs(&buffer->base));
    case CL_COMMAND_BUFFER_STATE_KHR:           return INFO(out, cl_command_buffer_state_khr, buffer->state);
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return info_bytes(out, buffer->properties.list, buffer->properties.size);
    default: return info_unknown(name);
    }
}
