/* Queues that kernels enqueue to. They are ordinary out-of-order queues, of which each device has at most one default
 * in a context. A queue stays the default until it is replaced or the application releases it. */
#pragma once
#include "core/queue.h"

/* What queries report. Commands and events are on the heap, so none of these is enforced after creation. */
enum {
    PREFERRED_DEVICE_QUEUE_SIZE = 1 << 20,
    MAX_DEVICE_QUEUE_SIZE = 1 << 26,
    MAX_DEVICE_QUEUES = 1024,
    MAX_DEVICE_EVENTS = 1 << 20,
};

static inline bool is_device_queue(cl_command_queue queue)
{
    return object_is(queue, OBJECT_QUEUE) && (queue->flags & CL_QUEUE_ON_DEVICE);
}

/* With CL_QUEUE_ON_DEVICE_DEFAULT, gives the present default queue again if there is one. */
cl_int device_queue_create(cl_command_queue *result, cl_context context, cl_device_id device,
                           cl_command_queue_properties flags, const cl_queue_properties *properties);

cl_uint device_queue_size(cl_command_queue queue);
void device_queue_make_default(cl_command_queue queue);

/* Returns the default queue with a reference for the driver, or NULL. */
cl_command_queue device_queue_hold_default(cl_context context, cl_device_id device);
