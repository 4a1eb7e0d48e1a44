#include "core/errors.h"

#include <stddef.h>

#define ERROR(code, meaning) \
    {                        \
        code,                \
        {                    \
            #code, meaning   \
        }                    \
    }
#define NO_OBJECT "is null, released, or another kind of object"

static const struct {
    cl_int code;
    struct error_description description;
} errors[] = {
    ERROR(CL_COMPILER_NOT_AVAILABLE, "libcharcl-compiler.so could not be loaded"),
    ERROR(CL_DEVICE_PARTITION_FAILED, "the device has too few compute units to be split that way"),
    ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that this call waited for has failed"),
    ERROR(CL_IMAGE_FORMAT_MISMATCH, "the two images have different formats"),
    ERROR(CL_IMAGE_FORMAT_NOT_SUPPORTED, "clGetSupportedImageFormats does not list that format for these flags"),
    ERROR(CL_INVALID_ARG_INDEX, "the kernel has no such argument"),
    ERROR(CL_INVALID_ARG_SIZE, "the size given is not that of the kernel's argument"),
    ERROR(CL_INVALID_ARG_VALUE, "the value does not suit that kind of kernel argument"),
    ERROR(CL_INVALID_BINARY, "the bytes are no intact program binary of this driver's"),
    ERROR(CL_INVALID_BUFFER_SIZE, "the size is zero or too large"),
    ERROR(CL_INVALID_COMMAND_BUFFER_KHR, "a command-buffer " NO_OBJECT),
    ERROR(CL_INVALID_COMMAND_QUEUE, "a queue is null, released, or of a kind that the call does not take"),
    ERROR(CL_INVALID_CONTEXT, "a context is null or released, or the objects belong to different contexts"),
    ERROR(CL_INVALID_DEVICE, "a device is null or released, or does not belong to the other objects"),
    ERROR(CL_INVALID_DEVICE_PARTITION_COUNT, "a part would be empty, or all would have more units than the device"),
    ERROR(CL_INVALID_DEVICE_QUEUE, "the queue is not on the device, or belongs to another context"),
    ERROR(CL_INVALID_DEVICE_TYPE, "that is no type of device"),
    ERROR(CL_INVALID_EVENT, "an event is null, released, or of a kind that the call does not take"),
    ERROR(CL_INVALID_EVENT_WAIT_LIST, "the wait list disagrees with its count, or holds what is no live event"),
    ERROR(CL_INVALID_GLOBAL_OFFSET, "the global offset and size together overflow a size_t"),
    ERROR(CL_INVALID_GLOBAL_WORK_SIZE, "the range has no work-items, or more than a size_t can count"),
    ERROR(CL_INVALID_HOST_PTR, "a host pointer needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and they need one"),
    ERROR(CL_INVALID_IMAGE_DESCRIPTOR, "the image's type, sizes, pitches and parent do not fit together"),
    ERROR(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the channel order and type make no format that fits here"),
    ERROR(CL_INVALID_IMAGE_SIZE, "a side of the image is zero or past the device's limit"),
    ERROR(CL_INVALID_KERNEL, "a kernel " NO_OBJECT),
    ERROR(CL_INVALID_KERNEL_ARGS, "an argument of the kernel has not been set"),
    ERROR(CL_INVALID_KERNEL_NAME, "the program has no kernel of that name"),
    ERROR(CL_INVALID_MEM_OBJECT, "a buffer, image or pipe " NO_OBJECT),
    ERROR(CL_INVALID_MUTABLE_COMMAND_KHR, "the handle is of no command in this command-buffer"),
    ERROR(CL_INVALID_OPERATION, "an object's state or flags do not allow this call"),
    ERROR(CL_INVALID_PIPE_SIZE, "the pipe's packets are empty or too large, or it has room for none"),
    ERROR(CL_INVALID_PLATFORM, "the platform is not this driver's"),
    ERROR(CL_INVALID_PROGRAM, "a program is null, released, or of a kind that the call does not take"),
    ERROR(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built successfully for this device"),
    ERROR(CL_INVALID_PROPERTY, "a property is unknown, repeated or missing, or has a wrong value"),
    ERROR(CL_INVALID_SAMPLER, "a sampler " NO_OBJECT),
    ERROR(CL_INVALID_SEMAPHORE_KHR, "a semaphore " NO_OBJECT),
    ERROR(CL_INVALID_SPEC_ID, "the SPIR-V module has no specialization constant with that id"),
    ERROR(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "the list disagrees with its count, or names no earlier command"),
    ERROR(CL_INVALID_VALUE, "a parameter is missing, out of range, or at odds with another"),
    ERROR(CL_INVALID_WORK_DIMENSION, "a range has one, two or three dimensions"),
    ERROR(CL_INVALID_WORK_GROUP_SIZE, "the local size is zero, too large, or not one that the kernel allows"),
    ERROR(CL_INVALID_WORK_ITEM_SIZE, "one dimension of the local size is past the device's limit"),
    ERROR(CL_LINKER_NOT_AVAILABLE, "libcharcl-compiler.so could not be loaded"),
    ERROR(CL_MEM_COPY_OVERLAP, "the source and the destination of the copy overlap"),
    ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device has not that much memory left"),
    ERROR(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
    ERROR(CL_OUT_OF_HOST_MEMORY, "the process is out of memory"),
    ERROR(CL_OUT_OF_RESOURCES, "the device lacks something that the call needs"),
    ERROR(CL_PROFILING_INFO_NOT_AVAILABLE, "the command is unfinished, or its queue lacks CL_QUEUE_PROFILING_ENABLE"),
};

struct error_description describe_error(cl_int code)
{
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].code == code)
            return errors[i].description;
    return (struct error_description){ "error", "the call is refused" };
}
