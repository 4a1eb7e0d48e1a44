/* Command-queues, and the commands that only order others. */
#include "api/platform.h"
#include "core/device_queue.h"
#include "core/failure.h"

#define QUEUE_FLAGS (HOST_QUEUE_FLAGS | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

struct queue_request {
    cl_command_queue_properties flags;
    bool has_size, has_hint;
};

static cl_int read_property(struct queue_request *request, cl_queue_properties name, cl_queue_properties value)
{
    switch (name) {
    case CL_QUEUE_PROPERTIES: request->flags = value; return CL_SUCCESS;
    case CL_QUEUE_SIZE:
        REQUIRE(value <= MAX_DEVICE_QUEUE_SIZE, CL_INVALID_VALUE);
        request->has_size = true;
        return CL_SUCCESS;
    case CL_QUEUE_PRIORITY_KHR:
    case CL_QUEUE_THROTTLE_KHR: /* whose levels have the same numbers */
        REQUIRE(value == CL_QUEUE_PRIORITY_HIGH_KHR || value == CL_QUEUE_PRIORITY_MED_KHR ||
                    value == CL_QUEUE_PRIORITY_LOW_KHR,
                CL_INVALID_VALUE);
        request->has_hint = true;
        return CL_SUCCESS;
    default: return CL_INVALID_VALUE;
    }
}

static cl_int create_queue(cl_command_queue *result, cl_context context, cl_device_id device,
                           cl_command_queue_properties flags, const cl_queue_properties *properties)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(is_device(device) && context_has_device(context, device), CL_INVALID_DEVICE);
    REQUIRE(!(flags & ~HOST_QUEUE_FLAGS), CL_INVALID_VALUE);
    struct queue_request request = { flags };
    for (const cl_queue_properties *entry = properties; entry && *entry; entry += 2) {
        REQUIRE(!property_is_repeated(properties, entry), CL_INVALID_VALUE);
        TRY(read_property(&request, entry[0], entry[1]));
    }
    flags = request.flags;
    REQUIRE(!(flags & ~QUEUE_FLAGS), CL_INVALID_VALUE);
    if (flags & CL_QUEUE_ON_DEVICE) {
        REQUIRE(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE);
        REQUIRE(!request.has_hint, CL_INVALID_QUEUE_PROPERTIES);
        return device_queue_create(result, context, device, flags, properties);
    }
    REQUIRE(!request.has_size && !(flags & CL_QUEUE_ON_DEVICE_DEFAULT), CL_INVALID_VALUE);
    return queue_create(result, context, device, flags, properties);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties, cl_int *errcode_ret)
{
    cl_command_queue queue = NULL;
    set_error(errcode_ret, create_queue(&queue, context, device, 0, properties));
    return queue;
}

cl_command_queue clCreateCommandQueueWithPropertiesKHR(cl_context context, cl_device_id device,
                                                       const cl_queue_properties_khr *properties, cl_int *errcode_ret)
{
    return clCreateCommandQueueWithProperties(context, device, properties, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                      cl_int *errcode_ret)
{
    cl_command_queue queue = NULL;
    set_error(errcode_ret, create_queue(&queue, context, device, flags, NULL));
    return queue;
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
    return retain_handle(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    return release_handle(queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE);
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags, cl_bool enable,
                                 cl_command_queue_properties *old_flags)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    REQUIRE(!(flags & ~HOST_QUEUE_FLAGS), CL_INVALID_VALUE);
    cl_command_queue_properties before = queue->flags, after = enable ? before | flags : before & ~flags;
    if ((before ^ after) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        TRY(queue_finish(queue));
    queue->flags = after;
    if (old_flags)
        *old_flags = before;
    return CL_SUCCESS;
}

static cl_int info_default_queue(struct info out, cl_command_queue queue)
{
    cl_command_queue found = device_queue_hold_default(queue->context, queue->device);
    object_release((struct object *)found);
    return info_handle(out, found);
}

static cl_int info_queue_size(struct info out, cl_command_queue queue)
{
    REQUIRE(is_device_queue(queue), CL_INVALID_COMMAND_QUEUE);
    return INFO(out, cl_uint, device_queue_size(queue));
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                             size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_queue(queue), CL_INVALID_COMMAND_QUEUE);
    switch (name) {
    case CL_QUEUE_CONTEXT:          return info_handle(out, queue->context);
    case CL_QUEUE_DEVICE:           return INFO(out, cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:  return INFO(out, cl_uint, object_user_refs(&queue->base));
    case CL_QUEUE_PROPERTIES:       return INFO(out, cl_command_queue_properties, queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY: return info_bytes(out, queue->properties.list, queue->properties.size);
    case CL_QUEUE_DEVICE_DEFAULT:   return info_default_queue(out, queue);
    case CL_QUEUE_SIZE:             return info_queue_size(out, queue);
    default:                        return info_unknown(name);
    }
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue queue)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(is_device(device) && context_has_device(context, device), CL_INVALID_DEVICE);
    REQUIRE(is_device_queue(queue) && queue->context == context && queue->device == device, CL_INVALID_COMMAND_QUEUE);
    device_queue_make_default(queue);
    return CL_SUCCESS;
}

/* Commands start as soon as they can, flushed or not. */
cl_int clFlush(cl_command_queue queue)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    TRY(queue_finish(queue));
    return failure_report(queue, UINT64_MAX);
}

static cl_int enqueue_nothing(cl_command_queue queue, cl_command_type type, cl_uint num_waits, const cl_event *waits,
                              cl_event *event)
{
    static const struct command nothing = { COMMAND_NOTHING };
    TRY(check_enqueue(queue, num_waits, waits));
    return queue_submit(queue, type, &nothing, num_waits, waits, event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    return enqueue_nothing(queue, CL_COMMAND_MARKER, num_waits, waits, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    return enqueue_nothing(queue, CL_COMMAND_BARRIER, num_waits, waits, event);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    REQUIRE(event, CL_INVALID_VALUE);
    return enqueue_nothing(queue, CL_COMMAND_MARKER, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return enqueue_nothing(queue, CL_COMMAND_BARRIER, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_waits, const cl_event *waits)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    REQUIRE(num_waits && waits, CL_INVALID_VALUE);
    cl_int error = enqueue_nothing(queue, CL_COMMAND_BARRIER, num_waits, waits, NULL);
    return error == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : error;
}
