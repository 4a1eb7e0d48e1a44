#pragma once
#include "core/device.h"
#include "core/storage.h"

#include <pthread.h>

typedef void context_notify(const char *message, const void *details, size_t details_size, void *data);

struct _cl_context {
    struct object base;
    struct properties properties;
    context_notify *notify;
    void *notify_data;
    pthread_mutex_t *lock;                   /* for what the context keeps track of: see core/fork.h */
    void *allocations;                       /* a search tree: see core/svm.h */
    _Atomic cl_command_queue default_queues; /* a list: see core/device_queue.h */
    cl_command_queue queues;                 /* the newest; it holds none of them */
    cl_uint device_count;
    cl_device_id devices[];
};

/* Duplicate devices count once. */
cl_int context_create(cl_context *result, const cl_context_properties *properties, cl_uint device_count,
                      const cl_device_id *devices, context_notify *notify, void *data);

static inline const struct hardware *context_hardware(cl_context context)
{
    return context->devices[0]->hardware;
}

bool context_has_device(cl_context context, cl_device_id device);

/* As storage_allocate, and near the cores that will use it if the context has one device. */
bool context_allocate(cl_context context, struct storage *storage, size_t size, size_t alignment);

/* Tells the application's callback, and the log, of an error that no return value can carry. */
void context_report(cl_context context, const char *message);
