/* cl_khr_command_buffer_mutable_dispatch */
#include "api/command_buffer.h"
#include "api/info.h"
#include "api/kernel.h"

#include <stdlib.h>

#define is_recorded_command(handle) object_is(handle, OBJECT_RECORDED_COMMAND)

typedef cl_mutable_dispatch_config_khr update_config;

/* What an update replaced, kept until all of the call's updates have succeeded. */
struct undo {
    cl_mutable_command_khr handle;
    struct command command;
    bool had_local_size;
};

static struct command *command_of(cl_mutable_command_khr handle)
{
    return &handle->buffer->recording->commands[handle->index];
}

static cl_int check_config(cl_command_buffer_khr buffer, cl_command_buffer_update_type_khr type,
                           const update_config *config)
{
    REQUIRE(type == CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR && config, CL_INVALID_VALUE);
    REQUIRE(is_recorded_command(config->command) && config->command->buffer == buffer, CL_INVALID_MUTABLE_COMMAND_KHR);
    cl_mutable_dispatch_fields_khr changed =
        (config->global_work_offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
        (config->global_work_size ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
        (config->local_work_size ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
        (config->num_args || config->num_svm_args ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
        (config->num_exec_infos ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
    REQUIRE(!(changed & ~config->command->updatable), CL_INVALID_OPERATION);
    REQUIRE(!config->work_dim || config->work_dim == command_of(config->command)->launch.range.dims,
            CL_INVALID_OPERATION);
    REQUIRE(!config->num_args == !config->arg_list, CL_INVALID_VALUE);
    REQUIRE(!config->num_svm_args == !config->arg_svm_list, CL_INVALID_VALUE);
    REQUIRE(!config->num_exec_infos == !config->exec_info_list, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < config->num_exec_infos; i++) {
        const cl_mutable_dispatch_exec_info_khr *info = &config->exec_info_list[i];
        TRY(check_exec_info(info->param_name, info->param_value_size, info->param_value));
    }
    return CL_SUCCESS;
}

static cl_int update_range(struct launch_command *launch, const update_config *config)
{
    const struct ndrange old = launch->range;
    const size_t *old_local_size = config->command->has_local_size ? old.local_size : NULL;
    struct range_request request = {
        old.dims,
        config->global_work_offset ? config->global_work_offset : old.offset,
        config->global_work_size ? config->global_work_size : old.global_size,
        config->local_work_size ? config->local_work_size : old_local_size,
    };
    return describe_range(&launch->range, config->command->buffer->queue->device, launch->description, request);
}

static cl_int update_arguments(const struct launch_command *launch, const update_config *config)
{
    struct arguments *arguments = launch->arguments;
    struct arg_value value;
    for (cl_uint i = 0; i < config->num_args; i++) {
        const cl_mutable_dispatch_arg_khr *arg = &config->arg_list[i];
        TRY(describe_argument(&value, arguments->kernel, arg->arg_index, arg->arg_size, arg->arg_value));
        arguments_set(arguments, arg->arg_index, &value);
    }
    for (cl_uint i = 0; i < config->num_svm_args; i++) {
        const cl_mutable_dispatch_arg_khr *arg = &config->arg_svm_list[i];
        TRY(describe_pointer_argument(&value, arguments->kernel, arg->arg_index, arg->arg_value));
        arguments_set(arguments, arg->arg_index, &value);
    }
    return check_local_memory(launch);
}

static cl_int update(struct undo *undo, const update_config *config)
{
    cl_mutable_command_khr handle = config->command;
    struct command cmd = *command_of(handle);
    TRY(update_range(&cmd.launch, config));
    cmd.launch.arguments = arguments_copy(cmd.launch.arguments);
    REQUIRE(cmd.launch.arguments, CL_OUT_OF_HOST_MEMORY);
    cl_int error = update_arguments(&cmd.launch, config);
    if (!error) {
        *undo = (struct undo){ handle, *command_of(handle), handle->has_local_size };
        command_retain(&cmd);
        *command_of(handle) = cmd;
        handle->has_local_size |= config->local_work_size != NULL;
    }
    object_release(&cmd.launch.arguments->base);
    return error;
}

/* Afterwards `undo` holds the command that is no longer wanted. */
static void take_back(struct undo *undo)
{
    struct command updated = *command_of(undo->handle);
    *command_of(undo->handle) = undo->command;
    undo->command = updated;
    undo->handle->has_local_size = undo->had_local_size;
}

/* Call with the buffer's lock. */
static cl_int update_all(struct undo *undos, cl_command_buffer_khr buffer, cl_uint count,
                         const cl_command_buffer_update_type_khr *types, const void **configs)
{
    for (cl_uint i = 0; i < count; i++)
        TRY(check_config(buffer, types[i], configs[i]));
    TRY(command_buffer_unshare(buffer));
    for (cl_uint i = 0; i < count; i++) {
        cl_int error = update(&undos[i], configs[i]);
        if (error) {
            while (i--)
                take_back(&undos[i]);
            return error;
        }
    }
    command_buffer_settle(buffer);
    return CL_SUCCESS;
}

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr buffer, cl_uint count,
                                  const cl_command_buffer_update_type_khr *types, const void **configs)
{
    REQUIRE(is_command_buffer(buffer), CL_INVALID_COMMAND_BUFFER_KHR);
    REQUIRE(buffer->state != CL_COMMAND_BUFFER_STATE_RECORDING_KHR, CL_INVALID_OPERATION);
    REQUIRE(buffer->flags & CL_COMMAND_BUFFER_MUTABLE_KHR, CL_INVALID_OPERATION);
    REQUIRE(!count == !types && !count == !configs, CL_INVALID_VALUE);
    if (!count)
        return CL_SUCCESS;
    struct undo *undos = calloc(count, sizeof *undos);
    REQUIRE(undos, CL_OUT_OF_HOST_MEMORY);
    pthread_mutex_lock(&buffer->lock);
    cl_int error = update_all(undos, buffer, count, types, configs);
    pthread_mutex_unlock(&buffer->lock);
    for (cl_uint i = 0; i < count; i++)
        command_release(&undos[i].command); /* a zeroed one holds nothing */
    free(undos);
    return error;
}

cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr handle, cl_mutable_command_info_khr name, size_t size,
                                  void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_recorded_command(handle), CL_INVALID_MUTABLE_COMMAND_KHR);
    pthread_mutex_lock(&handle->buffer->lock);
    struct launch_command launch = command_of(handle)->launch;
    const uint64_t none[3] = { 0 }, *local_size = handle->has_local_size ? launch.range.local_size : none;
    pthread_mutex_unlock(&handle->buffer->lock);
    size_t sizes = launch.range.dims * sizeof(size_t);
    switch (name) {
    case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:  return info_handle(out, handle->buffer->queue);
    case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: return INFO(out, cl_command_buffer_khr, handle->buffer);
    case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:   return INFO(out, cl_command_type, CL_COMMAND_NDRANGE_KERNEL);
    case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR:
        return info_bytes(out, handle->properties.list, handle->properties.size);
    case CL_MUTABLE_DISPATCH_KERNEL_KHR:             return INFO(out, cl_kernel, launch.kernel);
    case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR:         return INFO(out, cl_uint, launch.range.dims);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: return info_bytes(out, launch.range.offset, sizes);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR:   return info_bytes(out, launch.range.global_size, sizes);
    case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:    return info_bytes(out, local_size, sizes);
    default:                                         return info_unknown(name);
    }
}
