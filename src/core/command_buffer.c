#include "core/command_buffer.h"
#include "core/kernel.h"
#include "core/log.h"

#include <stdlib.h>

static void destroy_recording(struct object *object)
{
    struct recording *recording = (struct recording *)object;
    for (size_t i = 0; i < recording->count; i++)
        command_release(&recording->commands[i]);
    free(recording->commands);
    free(recording);
}

static cl_int append(struct recording *recording, const struct command *cmd)
{
    if (recording->count == recording->capacity) {
        size_t capacity = 2 * recording->capacity + 4;
        struct command *commands = reallocarray(recording->commands, capacity, sizeof *commands);
        REQUIRE(commands, CL_OUT_OF_HOST_MEMORY);
        recording->commands = commands;
        recording->capacity = capacity;
    }
    recording->commands[recording->count++] = *cmd;
    command_retain(cmd);
    return CL_SUCCESS;
}

/* Gives the buffer a new recording, with the commands of its present one if it has any. */
static cl_int renew_recording(cl_command_buffer_khr buffer)
{
    struct recording *old = buffer->recording, *recording = calloc(1, sizeof *recording);
    REQUIRE(recording, CL_OUT_OF_HOST_MEMORY);
    object_init(&recording->base, OBJECT_INTERNAL, destroy_recording);
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; old && i < old->count && !error; i++)
        error = append(recording, &old->commands[i]);
    buffer->recording = error ? old : recording;
    object_release((struct object *)(error ? recording : old));
    return error;
}

cl_int command_buffer_unshare(cl_command_buffer_khr buffer)
{
    return atomic_load(&buffer->recording->base.refs) > 1 ? renew_recording(buffer) : CL_SUCCESS;
}

static void free_handle(cl_mutable_command_khr handle)
{
    if (handle) {
        handle->base.kind = OBJECT_DEAD;
        free(handle->properties.list);
    }
    free(handle);
}

cl_int command_buffer_append(cl_command_buffer_khr buffer, const struct command *cmd,
                             const cl_command_properties_khr *properties, cl_mutable_command_khr *result)
{
    if (!result)
        return append(buffer->recording, cmd);
    cl_mutable_command_khr handle = malloc(sizeof *handle);
    REQUIRE(handle, CL_OUT_OF_HOST_MEMORY);
    *handle = (struct _cl_mutable_command_khr){ .buffer = buffer,
                                                .next = buffer->handles,
                                                .index = buffer->recording->count };
    object_init(&handle->base, OBJECT_RECORDED_COMMAND, NULL);
    if (properties_copy(&handle->properties, properties) || append(buffer->recording, cmd)) {
        free_handle(handle);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *result = buffer->handles = handle;
    return CL_SUCCESS;
}

void command_buffer_settle(cl_command_buffer_khr buffer)
{
    if (buffer->state == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
        return;
    buffer->state = CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
    for (size_t i = 0; i < buffer->recording->count; i++) {
        const struct command *cmd = &buffer->recording->commands[i];
        if (cmd->kind == COMMAND_LAUNCH && cmd->launch.arguments->unset_count)
            buffer->state = CL_COMMAND_BUFFER_STATE_FINALIZED_KHR;
    }
}

static void destroy_buffer(struct object *object)
{
    cl_command_buffer_khr buffer = (cl_command_buffer_khr)object;
    for (cl_mutable_command_khr next, handle = buffer->handles; handle; handle = next) {
        next = handle->next;
        free_handle(handle);
    }
    object_release((struct object *)buffer->recording);
    object_release(&buffer->queue->base);
    free(buffer->properties.list);
    object_free(object);
}

cl_int command_buffer_create(cl_command_buffer_khr *result, cl_command_queue queue, cl_command_buffer_flags_khr flags,
                             const cl_command_buffer_properties_khr *properties)
{
    cl_command_buffer_khr buffer = malloc(sizeof *buffer);
    REQUIRE(buffer, CL_OUT_OF_HOST_MEMORY);
    *buffer = (struct _cl_command_buffer_khr){
        .context = queue->context,
        .queue = queue,
        .flags = flags,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .state = CL_COMMAND_BUFFER_STATE_RECORDING_KHR,
    };
    object_init(&buffer->base, OBJECT_COMMAND_BUFFER, destroy_buffer);
    object_retain(&queue->base);
    if (properties_copy(&buffer->properties, properties) || renew_recording(buffer)) {
        destroy_buffer(&buffer->base);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *result = buffer;
    return CL_SUCCESS;
}
