/* The worker threads: one for each compute unit, started when first needed. */
#pragma once
#include "core/device.h"

/* Does the pieces from `begin` up to `end`. */
typedef void split_body(void *context, uint64_t begin, uint64_t end);

/* Does `count` pieces of work on the calling thread and on as many of the device's workers as `nanoseconds`, the
 * expected time on one thread, justifies. Returns when all are done, and cannot fail. */
void pool_split(cl_device_id device, uint64_t count, uint64_t nanoseconds, split_body *body, void *context);
