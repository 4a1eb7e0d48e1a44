#include "base/clock.h"
#include "core/check/handles.h"
#include "core/check/history.h"
#include "core/fork.h"
#include "core/log.h"
#include "core/scheduler.h"
#include "core/trace.h"

#include <stdlib.h>
#include <string.h>

#define QUEUE_LOCK_INITIALIZER PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP /* it is held too briefly to sleep on */

/* A worker of the parent may have held the lock, or the task, at the fork. */
static bool adopt_after_fork(cl_command_queue queue)
{
    pthread_mutex_lock(queue->context->lock);
    if (queue->generation != process_generation) {
        cl_event event = queue->newest;
        while (event && event_is_finished(event))
            event = event->older;
        if (!event) {
            queue->lock = (pthread_mutex_t)QUEUE_LOCK_INITIALIZER;
            queue->newest = queue->barrier = NULL;
            queue->is_posted = false;
            queue->generation = process_generation;
        }
    }
    pthread_mutex_unlock(queue->context->lock);
    return queue->generation == process_generation;
}

bool queue_is_usable(cl_command_queue queue)
{
    return queue->generation == process_generation || adopt_after_fork(queue);
}

static void destroy_queue(struct object *object)
{
    cl_command_queue queue = (cl_command_queue)object;
    pthread_mutex_lock(queue->context->lock);
    cl_command_queue *link = &queue->context->queues;
    while (*link != queue)
        link = &(*link)->older;
    *link = queue->older;
    pthread_mutex_unlock(queue->context->lock);
    spares_free(&queue->spare_events);
    free(queue->properties.list);
    object_release(&queue->context->base);
    object_free(object);
}

cl_int queue_create(cl_command_queue *result, cl_context context, cl_device_id device,
                    cl_command_queue_properties flags, const cl_queue_properties *properties)
{
    cl_command_queue queue = malloc(sizeof *queue);
    REQUIRE(queue, CL_OUT_OF_HOST_MEMORY);
    *queue = (struct _cl_command_queue){
        .context = context,
        .device = device,
        .flags = flags,
        .trace_number = trace_is_on ? trace_queue() : 0,
        .generation = process_generation,
        .lock = QUEUE_LOCK_INITIALIZER,
        .task = { .units = device->units, .run = scheduler_serve },
    };
    object_init(&queue->base, OBJECT_QUEUE, destroy_queue);
    object_retain(&context->base);
    pthread_mutex_lock(context->lock);
    queue->older = context->queues;
    context->queues = queue;
    pthread_mutex_unlock(context->lock);
    cl_int error = properties_copy(&queue->properties, properties);
    if (error)
        destroy_queue(&queue->base);
    else
        *result = queue;
    return error;
}

static void destroy_event(struct object *object)
{
    cl_event event = (cl_event)object;
    cl_command_queue queue = event->queue;
    if (event->edges != event->inline_edges)
        free(event->edges);
    if (checks_are_on)
        object_free(object);
    else
        spares_give(&queue->spare_events, event);
    object_release(&queue->base);
}

/* Call with the queue's lock. Returns NULL when out of memory. */
static cl_event new_event(cl_command_queue queue, cl_command_type type, size_t edge_count)
{
    cl_event event = spares_take(&queue->spare_events, sizeof *event);
    if (!event)
        return NULL;
    memset(event, 0, offsetof(struct _cl_event, inline_edges));
    event->edges =
        edge_count <= COUNT_OF(event->inline_edges) ? event->inline_edges : malloc(edge_count * sizeof *event->edges);
    if (!event->edges) {
        spares_give(&queue->spare_events, event);
        return NULL;
    }
    object_init(&event->base, OBJECT_EVENT, destroy_event);
    object_retain(&queue->base);
    event->context = queue->context;
    event->queue = queue;
    event->type = type;
    event->serial = ++queue->serial;
    event->is_timed = queue->flags & CL_QUEUE_PROFILING_ENABLE;
    if (event->is_timed || trace_is_on)
        event->times[TIME_QUEUED] = clock_now();
    atomic_init(&event->status, CL_QUEUED);
    atomic_init(&event->unmet, 1); /* until scheduler_start */
    return event;
}

/* Call with the queue's lock. Makes an event that follows what the queue's order puts before it, and that has
 * `num_waits` edges left for its wait list. */
static cl_event append_event(cl_command_queue queue, cl_command_type type, cl_uint num_waits)
{
    bool in_order = !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    bool follows_all = !in_order && !num_waits && (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER);
    cl_event first = in_order || follows_all ? queue->newest : queue->barrier;
    size_t count = first != NULL;
    /* Such a marker has taken care of everything older than itself. */
    for (cl_event e = first; follows_all && e && e->older && !e->follows_all; e = e->older)
        count++;

    cl_event event = new_event(queue, type, num_waits + count);
    if (!event)
        return NULL;
    event->follows_all = follows_all;
    for (size_t i = 0; i < count; i++, first = first->older)
        scheduler_add_edge(event, first, &event->edges[num_waits + i], false);

    event->older = queue->newest;
    if (event->older)
        event->older->newer = event;
    queue->newest = event;
    if (type == CL_COMMAND_BARRIER)
        queue->barrier = event;
    return event;
}

cl_int queue_submit_blocking(cl_command_queue queue, bool blocking, cl_command_type type, const struct command *cmd,
                             cl_uint num_waits, const cl_event *waits, cl_event *result)
{
    REQUIRE(queue_is_usable(queue), CL_OUT_OF_RESOURCES);
    for (cl_uint i = 0; process_generation && i < num_waits; i++)
        REQUIRE(!waits[i]->queue || event_is_finished(waits[i]) || queue_is_usable(waits[i]->queue),
                CL_OUT_OF_RESOURCES);
    if (checks_are_on && !(queue->flags & CL_QUEUE_ON_DEVICE))
        TRY(handles_check_arguments(cmd));
    pthread_mutex_lock(&queue->lock);
    cl_event event = append_event(queue, type, num_waits);
    if (event) /* the scheduler's reference, and the one that is returned or waited with */
        atomic_init(&event->base.refs, 1 + (result || blocking ? USER_REF : 0));
    pthread_mutex_unlock(&queue->lock);
    REQUIRE(event, CL_OUT_OF_HOST_MEMORY);

    event->command = *cmd;
    command_retain(cmd);
    if (checks_are_on)
        history_submit(event);
    for (cl_uint i = 0; i < num_waits; i++)
        scheduler_add_edge(event, waits[i], &event->edges[i], true);
    scheduler_start(event, blocking);

    cl_int status = blocking ? event_wait(event) : CL_SUCCESS;
    if (result && status == CL_SUCCESS)
        *result = event;
    else if (blocking)
        object_user_release(&event->base);
    return status;
}

cl_int queue_submit(cl_command_queue queue, cl_command_type type, const struct command *cmd, cl_uint num_waits,
                    const cl_event *waits, cl_event *event)
{
    return queue_submit_blocking(queue, false, type, cmd, num_waits, waits, event);
}

/* Retains and returns the newest unfinished event up to `*serial`, and lowers that to the latest one given out. */
static cl_event newest_unfinished(cl_command_queue queue, uint64_t *serial)
{
    pthread_mutex_lock(&queue->lock);
    if (*serial > queue->serial)
        *serial = queue->serial;
    cl_event event = queue->newest;
    while (event && (event->serial > *serial || event_is_finished(event)))
        event = event->older;
    if (event)
        object_retain(&event->base);
    pthread_mutex_unlock(&queue->lock);
    return event;
}

cl_int queue_finish(cl_command_queue queue)
{
    REQUIRE(queue_is_usable(queue), CL_OUT_OF_RESOURCES);
    uint64_t serial = UINT64_MAX;
    for (cl_event event; (event = newest_unfinished(queue, &serial));) {
        scheduler_wait(event, serial);
        object_release(&event->base);
    }
    host_learns(&queue->finished);
    return CL_SUCCESS;
}

/* Retains and returns the first queue from `*link` on that is not being destroyed. */
static cl_command_queue next_live_queue(cl_context context, const cl_command_queue *link)
{
    pthread_mutex_lock(context->lock);
    cl_command_queue queue = *link;
    while (queue && !object_retain_if_alive(&queue->base))
        queue = queue->older;
    pthread_mutex_unlock(context->lock);
    return queue;
}

cl_int queue_finish_all(cl_context context)
{
    cl_int error = CL_SUCCESS;
    for (cl_command_queue queue = next_live_queue(context, &context->queues), next; queue; queue = next) {
        error = queue_finish(queue);
        next = error ? NULL : next_live_queue(context, &queue->older);
        object_release(&queue->base);
    }
    return error;
}
