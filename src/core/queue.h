/* A command-queue: the order that it puts on commands. core/scheduler.c runs them. */
#pragma once
#include "core/context.h"
#include "core/event.h"
#include "core/spares.h"

struct _cl_command_queue {
    struct object base;
    cl_context context;
    cl_device_id device;
    _Atomic cl_command_queue_properties flags;
    struct properties properties;
    unsigned trace_number;
    cl_command_queue older;                /* among its context's queues, under that one's lock */
    _Atomic cl_command_queue next_default; /* in its context's list */
    atomic_uint generation;                /* of the process that it belongs to: see queue_is_usable */

    pthread_mutex_t lock; /* guards what follows; nothing is called while it is held */
    uint64_t serial;      /* of the latest command */
    cl_event newest;      /* of the unfinished events */
    cl_event barrier;     /* the newest unfinished barrier */
    _Atomic cl_event first_ready;
    cl_event last_ready;
    bool is_posted; /* `task` is with the device, and holds a reference to the queue */
    struct task task;
    struct spares spare_events;
    _Atomic uint64_t oldest_failure; /* the serial of a failed command that the application has not heard of, or 0 */
    bool has_more_failures;

    struct past finished, before_barriers; /* for checked mode, under its lock */
};

cl_int queue_create(cl_command_queue *result, cl_context context, cl_device_id device,
                    cl_command_queue_properties flags, const cl_queue_properties *properties);

/* Copies and retains the command, and runs it once the wait list and the queue's order allow. The arguments have
 * been checked. `event` may be NULL. On failure nothing has changed. */
cl_int queue_submit(cl_command_queue queue, cl_command_type type, const struct command *cmd, cl_uint num_waits,
                    const cl_event *waits, cl_event *event);

/* The same, but if `blocking` it also waits, and returns an error if this command or an older one failed. */
cl_int queue_submit_blocking(cl_command_queue queue, bool blocking, cl_command_type type, const struct command *cmd,
                             cl_uint num_waits, const cl_event *waits, cl_event *event);

/* Waits for all commands submitted so far. */
cl_int queue_finish(cl_command_queue queue);
cl_int queue_finish_all(cl_context context);

/* False in a forked child if the queue had commands in flight, which only the parent's threads can finish. */
bool queue_is_usable(cl_command_queue queue);
