#include "core/context.h"
#include "core/fork.h"
#include "core/log.h"
#include "core/svm.h"

#include <stdlib.h>

static void destroy_context(struct object *object)
{
    cl_context context = (cl_context)object;
    svm_free_all(context);
    for (cl_uint i = 0; i < context->device_count; i++)
        object_release(&context->devices[i]->base);
    free(context->properties.list);
    object_free(&context->base);
}

cl_int context_create(cl_context *result, const cl_context_properties *properties, cl_uint device_count,
                      const cl_device_id *devices, context_notify *notify, void *data)
{
    _Static_assert(sizeof(cl_context_properties) == sizeof(cl_properties), "only 64-bit hosts are supported");
    cl_context context = malloc(sizeof *context + device_count * sizeof *devices);
    REQUIRE(context, CL_OUT_OF_HOST_MEMORY);
    *context = (struct _cl_context){ .notify = notify, .notify_data = data, .lock = fork_safe_lock() };
    object_init(&context->base, OBJECT_CONTEXT, destroy_context);
    for (cl_uint i = 0; i < device_count; i++) {
        if (!context_has_device(context, devices[i])) {
            object_retain(&devices[i]->base);
            context->devices[context->device_count++] = devices[i];
        }
    }
    cl_int error = properties_copy(&context->properties, (const cl_properties *)properties);
    if (error)
        destroy_context(&context->base);
    else
        *result = context;
    return error;
}

bool context_has_device(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    return false;
}

bool context_allocate(cl_context context, struct storage *storage, size_t size, size_t alignment)
{
    if (!storage_allocate(storage, size, alignment, context_hardware(context)->memory_size))
        return false;
    if (context->device_count == 1)
        device_place(context->devices[0], storage->data, size);
    return true;
}

void context_report(cl_context context, const char *message)
{
    log_text(message);
    if (context->notify)
        context->notify(message, NULL, 0, context->notify_data);
}
