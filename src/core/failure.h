/* An application need keep no events, so a queue remembers a failure until a call has told of it. Otherwise the next
 * read would pass off stale data as the results of a kernel that never ran. */
#pragma once
#include "core/queue.h"

/* For a command that has failed of itself, or that has waited for another queue's failure. */
void failure_note(cl_event event);

/* Whether a command up to that serial has a failure to tell of. */
static inline bool failure_is_pending(cl_command_queue queue, uint64_t serial)
{
    uint64_t oldest = queue->oldest_failure;
    return oldest && oldest <= serial;
}

/* How a blocking call ends: with an error if there is such a failure. The queue then starts afresh. */
cl_int failure_report(cl_command_queue queue, uint64_t serial);

/* The application has read that the event failed. */
void failure_seen(cl_event event);
