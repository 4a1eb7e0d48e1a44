/* The kernels that a running kernel enqueues.
 *
 * A child is an ordinary launch on a device queue. All children of a launch wait for a gate that opens after its last
 * work-item, and the launch completes with a marker that waits for them all. So no thread blocks, and the scheduler
 * unwinds a line of descendants of any length. */
#pragma once
#include "core/device_queue.h"

/* Zeroed, it is empty. Work-items on any thread may add to it. */
struct children {
    pthread_mutex_t lock;
    cl_event gate;
    cl_event *events;
    cl_uint count, capacity;
};

/* A block as a kernel enqueues it. */
struct block_call {
    const struct kernel_description *kernel;
    struct ndrange range;
    const void *literal;       /* starts with its size, as a cl_uint */
    const size_t *local_sizes; /* of its arguments after the literal */
};

/* The queue, the range and the wait list have been checked. `event` may be NULL. */
cl_int children_add(struct children *children, const struct launch_command *parent, cl_command_queue queue,
                    const struct block_call *call, cl_uint num_waits, const cl_event *waits, cl_event *event);

/* Takes the status of the parent's work-items, and returns what device_run should. */
cl_int children_start(struct children *children, cl_event parent, cl_int status);
