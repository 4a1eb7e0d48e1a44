/* Command-buffers. Replaying one is a single command that runs the recorded ones in the order of their recording,
 * which satisfies every sync-point. */
#pragma once
#include "core/queue.h"

/* Replays share a recording, which is copied if it is updated meanwhile. */
struct recording {
    struct object base;
    size_t count, capacity;
    struct command *commands;
};

struct _cl_command_buffer_khr {
    struct object base;
    cl_context context;
    cl_command_queue queue;
    cl_command_buffer_flags_khr flags;
    struct properties properties;

    pthread_mutex_t lock; /* guards what follows */
    _Atomic cl_command_buffer_state_khr state;
    struct recording *recording;
    cl_mutable_command_khr handles;
};

/* Names a recorded launch, for as long as its command-buffer lives. */
struct _cl_mutable_command_khr {
    struct object base;
    cl_command_buffer_khr buffer;
    cl_mutable_command_khr next;
    size_t index;
    struct properties properties;
    cl_mutable_dispatch_fields_khr updatable;
    bool has_local_size; /* given by the application */
};

cl_int command_buffer_create(cl_command_buffer_khr *result, cl_command_queue queue, cl_command_buffer_flags_khr flags,
                             const cl_command_buffer_properties_khr *properties);

/* Call the rest with the lock. */

/* Copies and retains the command. If `handle` is not NULL, it also gets one, which has those properties. */
cl_int command_buffer_append(cl_command_buffer_khr buffer, const struct command *cmd,
                             const cl_command_properties_khr *properties, cl_mutable_command_khr *handle);

/* Makes the recording the buffer's alone, so that it can be changed. */
cl_int command_buffer_unshare(cl_command_buffer_khr buffer);

/* Ends recording, or notes an update: the buffer is executable once every launch has all its arguments. */
void command_buffer_settle(cl_command_buffer_khr buffer);
