/* Enqueueing kernels. */
#include "api/kernel.h"
#include "core/device_queue.h"
#include "core/program.h"

cl_int describe_launch(struct command *cmd, cl_command_queue queue, cl_kernel kernel, struct range_request request)
{
    REQUIRE(is_kernel(kernel), CL_INVALID_KERNEL);
    REQUIRE(same_context(queue, kernel), CL_INVALID_CONTEXT);
    const struct module *executable = build_executable(program_latest_build(kernel->program, queue->device));
    REQUIRE(executable, CL_INVALID_PROGRAM_EXECUTABLE);
    cmd->kind = COMMAND_LAUNCH;
    cmd->launch.kernel = kernel;
    cmd->launch.executable = executable;
    cmd->launch.description = kernel_description_in(kernel, executable);
    cmd->launch.arguments = kernel->arguments;
    cmd->launch.default_queue = NULL;
    cmd->launch.inherited = NULL;
    return describe_range(&cmd->launch.range, queue->device, cmd->launch.description, request);
}

cl_int check_local_memory(const struct launch_command *launch)
{
    size_t size = kernel_local_size(launch->description, launch->arguments);
    REQUIRE_OR_SAY(size <= MAX_LOCAL_MEMORY, CL_OUT_OF_RESOURCES,
                   "kernel '%s' needs %zu bytes of local memory, and the device has %d", launch->description->name,
                   size, MAX_LOCAL_MEMORY);
    return CL_SUCCESS;
}

static cl_int check_arguments_are_set(cl_kernel kernel)
{
    const struct kernel_description *description = kernel->description;
    for (cl_uint i = 0; kernel->arguments->unset_count && i < description->arg_count; i++)
        REQUIRE_OR_SAY(kernel->arguments->slots[i].is_set, CL_INVALID_KERNEL_ARGS,
                       "argument %u '%s' of kernel '%s' has not been set", i, description->args[i].name,
                       description->name);
    return CL_SUCCESS;
}

static cl_int enqueue_launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                             struct range_request request, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_launch(&cmd, queue, kernel, request));
    TRY(check_arguments_are_set(kernel));
    TRY(check_local_memory(&cmd.launch));
    if (!kernel->item_time)
        device_prepare_launch(queue->device, &cmd.launch);
    cmd.launch.default_queue = device_queue_hold_default(queue->context, queue->device);
    cl_int error = queue_submit(queue, type, &cmd, num_waits, waits, event);
    object_release((struct object *)cmd.launch.default_queue);
    return error;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset,
                              const size_t *global_size, const size_t *local_size, cl_uint num_waits,
                              const cl_event *waits, cl_event *event)
{
    struct range_request request = { dims, offset, global_size, local_size };
    return enqueue_launch(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, request, num_waits, waits, event);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint num_waits, const cl_event *waits,
                     cl_event *event)
{
    static const size_t one = 1;
    return enqueue_launch(queue, CL_COMMAND_TASK, kernel, (struct range_request){ 1, NULL, &one, &one }, num_waits,
                          waits, event);
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset,
                                         const size_t *global_size, size_t *local_size)
{
    struct command cmd;
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    TRY(describe_launch(&cmd, queue, kernel, (struct range_request){ dims, offset, global_size }));
    REQUIRE(kernel->arguments->unset_count == 0, CL_INVALID_KERNEL_ARGS);
    REQUIRE(volume(cmd.launch.range.global_size) > 0, CL_INVALID_GLOBAL_WORK_SIZE);
    REQUIRE(local_size, CL_INVALID_VALUE);
    for (cl_uint d = 0; d < dims; d++)
        local_size[d] = cmd.launch.range.local_size[d];
    return CL_SUCCESS;
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                            const size_t *offset, const size_t *global_size, size_t *local_size)
{
    return clGetKernelSuggestedLocalWorkSize(queue, kernel, dims, offset, global_size, local_size);
}
