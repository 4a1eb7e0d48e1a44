/* Spreading one command over the cores. */
#pragma once
#include "core/device.h"

#define UNKNOWN_TIME UINT64_MAX

/* Does the pieces from `begin` up to `end`. */
typedef void split_body(void *context, uint64_t begin, uint64_t end);

/* Does `count` pieces of work on the calling thread and on as many of the device's workers as `nanoseconds`, the
 * expected time on one thread, justifies. It cannot fail, and returns the time that all threads together took.
 * The caller has entered the default floating-point state. */
uint64_t pool_split(cl_device_id device, uint64_t count, uint64_t nanoseconds, split_body *body, void *context);
