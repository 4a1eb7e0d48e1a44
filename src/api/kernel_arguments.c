#include "api/kernel.h"
#include "api/memory.h"
#include "core/device_queue.h"
#include "core/sampler.h"
#include "core/svm.h"

#include <string.h>

/* For a message about an argument. */
#define ARGUMENT "argument %u '%s' of kernel '%s' "
#define ARGUMENT_NAMES(kernel, arg) \
    (unsigned)((arg) - (kernel)->description->args), (arg)->name, (kernel)->description->name

/* The application's pointer to a handle need not be aligned. */
static void *read_handle(const void *value)
{
    void *handle = NULL;
    if (value)
        memcpy(&handle, value, sizeof handle);
    return handle;
}

static bool is_only_read(const struct kernel_arg *arg)
{
    return arg->kind == ARG_IMAGE ? arg->access == ACCESS_READ_ONLY : arg->kind == ARG_CONSTANT || arg->is_const;
}

static bool is_of_shape(cl_mem image, const struct kernel_arg *arg)
{
    return (arg->image_shape == IMAGE_ANY || image->type == CL_MEM_OBJECT_BUFFER + arg->image_shape) &&
           (!arg->is_depth || image->image.channel_order == CL_DEPTH);
}

static cl_int check_size(cl_kernel kernel, const struct kernel_arg *arg, size_t size)
{
    REQUIRE_OR_SAY(!arg->max_size || size <= arg->max_size, CL_MAX_SIZE_RESTRICTION_EXCEEDED,
                   ARGUMENT "takes at most %u bytes, not %zu", ARGUMENT_NAMES(kernel, arg), arg->max_size, size);
    return CL_SUCCESS;
}

static cl_int describe_memory(struct arg_value *result, cl_kernel kernel, const struct kernel_arg *arg, cl_mem mem)
{
    if (arg->kind == ARG_IMAGE) {
        REQUIRE(is_image(mem), CL_INVALID_MEM_OBJECT);
        REQUIRE_OR_SAY(is_of_shape(mem, arg), CL_INVALID_MEM_OBJECT, ARGUMENT "takes an %s, not another type of image",
                       ARGUMENT_NAMES(kernel, arg), arg->type_name);
        REQUIRE(arg->access != ACCESS_READ_ONLY || !(mem->flags & CL_MEM_WRITE_ONLY), CL_INVALID_ARG_VALUE);
        REQUIRE(arg->access != ACCESS_WRITE_ONLY || !(mem->flags & CL_MEM_READ_ONLY), CL_INVALID_ARG_VALUE);
    } else if (arg->kind == ARG_PIPE) {
        REQUIRE(is_pipe(mem), CL_INVALID_MEM_OBJECT);
    } else if (!mem) {
        return CL_SUCCESS;
    } else {
        REQUIRE_OR_SAY(is_buffer(mem), CL_INVALID_MEM_OBJECT, ARGUMENT "takes the address of a live buffer's handle",
                       ARGUMENT_NAMES(kernel, arg));
        TRY(check_size(kernel, arg, mem->size));
    }
    REQUIRE(same_context(kernel, mem), CL_INVALID_CONTEXT);
    REQUIRE_OR_SAY(!is_immutable(mem) || is_only_read(arg), CL_INVALID_ARG_VALUE,
                   ARGUMENT "may be written to, so it takes no immutable object", ARGUMENT_NAMES(kernel, arg));
    *result = (struct arg_value){ .word = (uintptr_t)memory_argument(mem),
                                  .object = &mem->base,
                                  .extent = memory_extent(mem) };
    return CL_SUCCESS;
}

static cl_int describe_sampler(struct arg_value *result, cl_kernel kernel, cl_sampler sampler)
{
    REQUIRE(is_sampler(sampler), CL_INVALID_SAMPLER);
    REQUIRE(same_context(kernel, sampler), CL_INVALID_CONTEXT);
    result->word = sampler_bits(sampler);
    result->object = checks_are_on ? &sampler->base : NULL; /* only to see that it is not released too early */
    return CL_SUCCESS;
}

static cl_int find_argument(const struct kernel_arg **arg, cl_kernel kernel, cl_uint index)
{
    REQUIRE(is_kernel(kernel), CL_INVALID_KERNEL);
    REQUIRE_OR_SAY(index < kernel->description->arg_count, CL_INVALID_ARG_INDEX,
                   "kernel '%s' has %u arguments, so none has the index %u", kernel->description->name,
                   kernel->description->arg_count, index);
    *arg = &kernel->description->args[index];
    return CL_SUCCESS;
}

static cl_int describe_queue(struct arg_value *result, cl_kernel kernel, cl_command_queue queue)
{
    REQUIRE(is_device_queue(queue) && same_context(kernel, queue), CL_INVALID_DEVICE_QUEUE);
    *result = (struct arg_value){ .word = (uintptr_t)queue, .object = &queue->base };
    return CL_SUCCESS;
}

cl_int describe_argument(struct arg_value *result, cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const struct kernel_arg *arg;
    TRY(find_argument(&arg, kernel, index));
    *result = (struct arg_value){ 0 };
    switch (arg->kind) {
    case ARG_VALUE:
        REQUIRE_OR_SAY(value, CL_INVALID_ARG_VALUE, ARGUMENT "takes a value, not a null pointer",
                       ARGUMENT_NAMES(kernel, arg));
        REQUIRE_OR_SAY(size == arg->size, CL_INVALID_ARG_SIZE, ARGUMENT "takes %u bytes, not %zu",
                       ARGUMENT_NAMES(kernel, arg), arg->size, size);
        result->bytes = value;
        return CL_SUCCESS;
    case ARG_LOCAL:
        REQUIRE_OR_SAY(!value, CL_INVALID_ARG_VALUE,
                       ARGUMENT "is in local memory, so it takes a size and a null pointer",
                       ARGUMENT_NAMES(kernel, arg));
        result->word = size;
        return check_size(kernel, arg, size);
    case ARG_GLOBAL:
    case ARG_CONSTANT:
    case ARG_IMAGE:
    case ARG_PIPE:
        REQUIRE_OR_SAY(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE, ARGUMENT "takes a cl_mem, not %zu bytes",
                       ARGUMENT_NAMES(kernel, arg), size);
        return describe_memory(result, kernel, arg, read_handle(value));
    case ARG_SAMPLER:
        REQUIRE(size == sizeof(cl_sampler), CL_INVALID_ARG_SIZE);
        return describe_sampler(result, kernel, read_handle(value));
    case ARG_QUEUE:
        REQUIRE(size == sizeof(cl_command_queue), CL_INVALID_ARG_SIZE);
        return describe_queue(result, kernel, read_handle(value));
    }
    return CL_INVALID_ARG_VALUE;
}

cl_int describe_pointer_argument(struct arg_value *result, cl_kernel kernel, cl_uint index, const void *pointer)
{
    const struct kernel_arg *arg;
    TRY(find_argument(&arg, kernel, index));
    REQUIRE(arg->kind == ARG_GLOBAL || arg->kind == ARG_CONSTANT, CL_INVALID_ARG_VALUE);
    *result = (struct arg_value){ .word = (uintptr_t)pointer };
    if (pointer)
        result->extent = svm_extent(kernel->context, pointer);
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    struct arg_value checked;
    TRY(describe_argument(&checked, kernel, index, size, value));
    return kernel_set_argument(kernel, index, &checked);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    struct arg_value checked;
    TRY(describe_pointer_argument(&checked, kernel, index, pointer));
    return kernel_set_argument(kernel, index, &checked);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return clSetKernelArgSVMPointer(kernel, index, pointer);
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index, cl_mem_device_address_ext address)
{
    const struct kernel_arg *arg;
    TRY(find_argument(&arg, kernel, index));
    REQUIRE(arg->kind == ARG_GLOBAL, CL_INVALID_ARG_INDEX);
    return clSetKernelArgSVMPointer(kernel, index, (void *)address);
}

cl_int check_exec_info(cl_kernel_exec_info name, size_t size, const void *value)
{
    REQUIRE(value || !size, CL_INVALID_VALUE);
    switch (name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: REQUIRE(size % sizeof(void *) == 0, CL_INVALID_VALUE); return CL_SUCCESS;
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        REQUIRE(size == sizeof(cl_bool), CL_INVALID_VALUE);
        return CL_SUCCESS;
    default: return CL_INVALID_VALUE;
    }
}

/* Kernels can always reach all of the process's memory, so there is nothing to remember. */
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    REQUIRE(is_kernel(kernel), CL_INVALID_KERNEL);
    return check_exec_info(name, size, value);
}
