/* Spreading one command over the cores. */
#pragma once
#include "core/device.h"

#define UNKNOWN_TIME UINT64_MAX

/* The pieces from `begin` up to `end`. */
struct chunk {
    uint64_t begin, end;
    uint64_t expected;     /* about how many this thread will do in all */
    struct member *member; /* NULL if no other chunk follows */
};

/* Does a chunk. To set up only once for each thread, it may go on for as long as pool_next gives more. */
typedef void split_body(void *context, struct chunk *chunk);
bool pool_next(struct chunk *chunk);

/* Does `count` pieces of work on the calling thread and on as many of the device's workers as `nanoseconds`, the
 * expected time on one thread, justifies. It cannot fail, and returns the time that all threads together took.
 * The caller has entered the default floating-point state. */
uint64_t pool_split(cl_device_id device, uint64_t count, uint64_t nanoseconds, split_body *body, void *context);

/* The same, but at first it leaves some cores to other threads of ours. A worker that had to share its core would hold
 * a chunk, and so all the others, for a whole time slice. */
uint64_t pool_split_sparing(cl_device_id device, cl_uint cores, uint64_t count, uint64_t nanoseconds, split_body *body,
                            void *context);
