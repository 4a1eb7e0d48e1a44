/* A command-queue and its scheduler. */
#pragma once
#include "core/context.h"
#include "core/event.h"

struct _cl_command_queue {
    struct object base;
    cl_context context;
    cl_device_id device;
    _Atomic cl_command_queue_properties flags;
    struct properties properties;
};

cl_int queue_create(cl_command_queue *result, cl_context context, cl_device_id device,
                    cl_command_queue_properties flags, const cl_queue_properties *properties);

/* Copies and retains the command, and runs it once the wait list and the queue's order allow. The arguments have
 * been checked. `event` may be NULL. On failure nothing has changed. */
cl_int queue_submit(cl_command_queue queue, cl_command_type type, const struct command *cmd, cl_uint num_waits,
                    const cl_event *waits, cl_event *event);

/* The same, but if `blocking` it also waits, and returns the error of a command that failed. */
cl_int queue_submit_blocking(cl_command_queue queue, bool blocking, cl_command_type type, const struct command *cmd,
                             cl_uint num_waits, const cl_event *waits, cl_event *event);

/* Waits for all commands submitted so far. */
cl_int queue_finish(cl_command_queue queue);
