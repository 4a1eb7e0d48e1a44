#include "core/failure.h"
#include "core/log.h"

void failure_note(cl_event event)
{
    cl_command_queue queue = event->queue;
    pthread_mutex_lock(&queue->lock);
    queue->has_more_failures = queue->oldest_failure != 0;
    if (!failure_is_pending(queue, event->serial))
        queue->oldest_failure = event->serial;
    pthread_mutex_unlock(&queue->lock);
}

cl_int failure_report(cl_command_queue queue, uint64_t serial)
{
    REQUIRE_OR_SAY(!failure_is_pending(queue, serial) || !atomic_exchange(&queue->oldest_failure, 0),
                   CL_OUT_OF_RESOURCES, "a command of this queue has failed since the last call that waited");
    return CL_SUCCESS;
}

void failure_seen(cl_event event)
{
    cl_command_queue queue = event->queue;
    if (!queue || queue->oldest_failure != event->serial || !queue_is_usable(queue))
        return;
    pthread_mutex_lock(&queue->lock);
    if (queue->oldest_failure == event->serial && !queue->has_more_failures)
        queue->oldest_failure = 0;
    pthread_mutex_unlock(&queue->lock);
}
