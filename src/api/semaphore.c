/* cl_khr_semaphore */
#include "core/semaphore.h"
#include "api/checks.h"
#include "api/info.h"

#define is_semaphore(handle) handle_is(handle, OBJECT_SEMAPHORE)

static cl_int create_semaphore(cl_semaphore_khr *result, cl_context context,
                               const cl_semaphore_properties_khr *properties)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(properties, CL_INVALID_VALUE);
    bool has_type = false;
    cl_device_id device = NULL;
    const cl_semaphore_properties_khr *entry = properties;
    while (*entry) {
        if (entry[0] == CL_SEMAPHORE_TYPE_KHR) {
            REQUIRE(!has_type && entry[1] == CL_SEMAPHORE_TYPE_BINARY_KHR, CL_INVALID_PROPERTY);
            has_type = true;
            entry += 2;
        } else {
            REQUIRE(entry[0] == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR && !device, CL_INVALID_PROPERTY);
            device = (cl_device_id)entry[1];
            REQUIRE(context_has_device(context, device), CL_INVALID_DEVICE);
            REQUIRE(entry[2] == CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR, CL_INVALID_DEVICE);
            entry += 3;
        }
    }
    REQUIRE(has_type, CL_INVALID_VALUE);
    REQUIRE(device || context->device_count == 1, CL_INVALID_PROPERTY);
    size_t size = (entry + 1 - properties) * sizeof *entry;
    return semaphore_create(result, context, device ? device : context->devices[0], properties, size);
}

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context context, const cl_semaphore_properties_khr *properties,
                                                    cl_int *errcode_ret)
{
    cl_semaphore_khr semaphore = NULL;
    set_error(errcode_ret, create_semaphore(&semaphore, context, properties));
    return semaphore;
}

cl_int clRetainSemaphoreKHR(cl_semaphore_khr semaphore)
{
    return retain_handle(semaphore, OBJECT_SEMAPHORE, CL_INVALID_SEMAPHORE_KHR);
}

cl_int clReleaseSemaphoreKHR(cl_semaphore_khr semaphore)
{
    return release_handle(semaphore, OBJECT_SEMAPHORE, CL_INVALID_SEMAPHORE_KHR);
}

static cl_int enqueue_semaphores(cl_command_queue queue, enum command_kind kind, cl_uint count,
                                 const cl_semaphore_khr *semaphores, cl_uint num_waits, const cl_event *waits,
                                 cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(count > 0, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(semaphores && is_semaphore(semaphores[i]), CL_INVALID_SEMAPHORE_KHR);
        REQUIRE(same_context(queue, semaphores[i]), CL_INVALID_CONTEXT);
        REQUIRE(semaphores[i]->device == queue->device, CL_INVALID_COMMAND_QUEUE);
    }
    for (cl_uint i = 0; i < num_waits; i++)
        REQUIRE(event_status(waits[i]) >= 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);

    struct command cmd = { kind, .semaphores = semaphore_list_create(count, semaphores) };
    REQUIRE(cmd.semaphores, CL_OUT_OF_HOST_MEMORY);
    cmd.semaphores->owes_signals = kind == COMMAND_SIGNAL;
    cl_command_type type = kind == COMMAND_SIGNAL ? CL_COMMAND_SEMAPHORE_SIGNAL_KHR : CL_COMMAND_SEMAPHORE_WAIT_KHR;
    cl_int error = queue_submit(queue, type, &cmd, num_waits, waits, event);
    if (error)
        cmd.semaphores->owes_signals = false;
    object_release(&cmd.semaphores->base);
    return error;
}

cl_int clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                  const cl_semaphore_payload_khr *payloads, cl_uint num_waits, const cl_event *waits,
                                  cl_event *event)
{
    (void)payloads; /* binary semaphores take none */
    return enqueue_semaphores(queue, COMMAND_WAIT, count, semaphores, num_waits, waits, event);
}

cl_int clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                    const cl_semaphore_payload_khr *payloads, cl_uint num_waits, const cl_event *waits,
                                    cl_event *event)
{
    (void)payloads;
    return enqueue_semaphores(queue, COMMAND_SIGNAL, count, semaphores, num_waits, waits, event);
}

cl_int clGetSemaphoreInfoKHR(cl_semaphore_khr semaphore, cl_semaphore_info_khr name, size_t size, void *value,
                             size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_semaphore(semaphore), CL_INVALID_SEMAPHORE_KHR);
    switch (name) {
    case CL_SEMAPHORE_CONTEXT_KHR:            return info_handle(out, semaphore->context);
    case CL_SEMAPHORE_REFERENCE_COUNT_KHR:    return INFO(out, cl_uint, object_user_refs(&semaphore->base));
    case CL_SEMAPHORE_PROPERTIES_KHR:         return info_bytes(out, semaphore->properties.list, semaphore->properties.size);
    case CL_SEMAPHORE_TYPE_KHR:               return INFO(out, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_SEMAPHORE_PAYLOAD_KHR:            return INFO(out, cl_semaphore_payload_khr, semaphore_is_signalled(semaphore));
    case CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: return INFO(out, cl_device_id, semaphore->device);
    default:                                  return info_unknown(name);
    }
}

/* Of cl_khr_external_semaphore, which we lack. Programs look it up with the rest, and give up if it is missing. */
cl_int clGetSemaphoreHandleForTypeKHR(cl_semaphore_khr semaphore, cl_device_id device,
                                      cl_external_semaphore_handle_type_khr type, size_t size, void *handle,
                                      size_t *size_ret)
{
    (void)type, (void)size, (void)handle, (void)size_ret;
    REQUIRE(is_semaphore(semaphore), CL_INVALID_SEMAPHORE_KHR);
    REQUIRE(device == semaphore->device, CL_INVALID_DEVICE);
    return CL_INVALID_VALUE; /* no semaphore is created with a type of handle to export */
}
