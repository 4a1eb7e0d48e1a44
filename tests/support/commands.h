/* Small commands and events, for tests of the order in which things happen. Include it first. */
#pragma once
#include <charcl/opencl.h>

#include "support/test.h"
#include <stdatomic.h>

/* A function of an extension, which the loader does not export: EXTENSION(clFinalizeCommandBufferKHR)(buffer). */
#define EXTENSION(name) ((__typeof__(name) *)extension_function(#name))
void *extension_function(const char *name);

void release_command_buffer(void *), release_semaphore(void *);

cl_command_queue new_queue(struct fixture *t, cl_command_queue_properties flags);
cl_event user_event(struct fixture *t);
cl_int status_of(cl_event event);

/* These enqueue a command that waits for `after`, unless that is NULL, and return its event. */
cl_event call_after(struct fixture *t, cl_command_queue queue, cl_event after, void (*function)(void *), void *data);
cl_event count_after(struct fixture *t, cl_command_queue queue, cl_event after, atomic_int *counter);

/* Gives the event a moment in which it could finish by mistake. */
bool stays_unfinished(cl_event event);
