#include "core/scheduler.h"
#include "base/clock.h"
#include "core/check/history.h"
#include "core/failure.h"
#include "core/kernel.h"
#include "core/sync.h"
#include "core/trace.h"

#define CLOSED ((struct edge *)1) /* in place of the successors of a finished event */
#define WAITER_SPIN MICROSECONDS(20)

enum { COMMANDS_PER_TURN = 256 }; /* then a worker lets other queues have theirs */

/* Which commands a thread will run. A worker runs any of its device. A waiting thread runs only what it waits for:
 * any other kernel may be polling memory that this thread is yet to write. */
struct runner {
    cl_device_id device; /* of a worker */
    cl_event awaited;    /* of a waiting thread, which also waits for that queue's commands up to `serial` */
    uint64_t serial;
    cl_event next; /* a successor that it has claimed */
};

static bool will_run(const struct runner *runner, cl_event event)
{
    cl_event awaited = runner->awaited;
    if (!awaited)
        return event->queue->device == runner->device;
    return event == awaited || (event->queue == awaited->queue && event->serial <= runner->serial);
}

static void stamp(cl_event event, enum event_time time)
{
    if (event->is_timed)
        event->times[time] = clock_now();
}

/* Call with the queue's lock, which this releases. Makes sure that a worker will come for the ready events. */
static void unlock_and_post(cl_command_queue queue)
{
    bool post = queue->first_ready && !queue->is_posted;
    if (post) {
        queue->is_posted = true;
        object_retain(&queue->base);
    }
    pthread_mutex_unlock(&queue->lock);
    if (post)
        device_post(&queue->task);
}

static void push_ready(cl_event event)
{
    cl_command_queue queue = event->queue;
    event->next = NULL;
    object_retain(&queue->base); /* another thread may finish the event, and free the queue, as we unlock */
    pthread_mutex_lock(&queue->lock);
    if (queue->first_ready)
        queue->last_ready->next = event;
    else
        atomic_store_explicit(&queue->first_ready, event, memory_order_relaxed);
    queue->last_ready = event;
    unlock_and_post(queue);
    object_release(&queue->base);
}

static cl_event take_ready(cl_command_queue queue, const struct runner *runner)
{
    if (!atomic_load_explicit(&queue->first_ready, memory_order_relaxed))
        return NULL;
    pthread_mutex_lock(&queue->lock);
    cl_event event = queue->first_ready;
    if (event && will_run(runner, event))
        atomic_store_explicit(&queue->first_ready, event->next, memory_order_relaxed);
    else
        event = NULL;
    unlock_and_post(queue);
    return event;
}

/* Returns whether that was the last thing that the event waited for. */
static bool meet_dependency(cl_event event)
{
    if (atomic_fetch_sub(&event->unmet, 1) > 1)
        return false;
    stamp(event, TIME_SUBMITTED);
    event_set_status(event, CL_SUBMITTED);
    return true;
}

/* For an event with a finished one in its wait list. */
static void inherit(cl_event event, cl_event predecessor)
{
    if (checks_are_on)
        history_follow(event, predecessor);
    if (event_status(predecessor) < 0)
        event->has_failed_wait = true;
    cl_command_queue queue = predecessor->queue;
    if (queue && queue != event->queue && failure_is_pending(queue, predecessor->serial))
        failure_note(event);
}

static void release_successors(cl_event event, struct runner *runner)
{
    struct edge *edge = atomic_exchange(&event->successors, CLOSED), *oldest_first = NULL, *next;
    for (; edge; edge = next) {
        next = edge->next;
        edge->next = oldest_first;
        oldest_first = edge;
    }
    for (edge = oldest_first; edge; edge = next) {
        next = edge->next; /* the edge is its event's, which may be gone in a moment */
        cl_event successor = edge->event;
        if (edge->passes_failure)
            inherit(successor, event);
        if (!meet_dependency(successor))
            continue;
        if (runner && !runner->next && will_run(runner, successor))
            runner->next = successor;
        else
            push_ready(successor);
    }
}

static void leave_queue(cl_event event)
{
    cl_command_queue queue = event->queue;
    pthread_mutex_lock(&queue->lock);
    if (event->older)
        event->older->newer = event->newer;
    *(event->newer ? &event->newer->older : &queue->newest) = event->older;
    if (queue->barrier == event)
        queue->barrier = NULL;
    pthread_mutex_unlock(&queue->lock);
}

static void finish(cl_event event, cl_int status, struct runner *runner)
{
    stamp(event, TIME_COMPLETED);
    if (!event->times[TIME_ENDED]) /* a kernel with children ended earlier */
        event->times[TIME_ENDED] = event->times[TIME_COMPLETED];
    if (checks_are_on)
        history_finish(event);
    command_release(&event->command); /* first, so that whoever sees the status finds the memory freed */
    if (status < 0 && !event->has_failed_wait)
        failure_note(event);
    event_set_status(event, status);
    leave_queue(event);
    release_successors(event, runner);
    object_release(&event->base);
}

static cl_int run_traced(cl_event event)
{
    const struct command *cmd = &event->command;
    cl_kernel kernel = cmd->kind == COMMAND_LAUNCH ? cmd->launch.kernel : NULL;
    struct traced_command traced = { kernel ? kernel->description->name : NULL, event->type, event->queue->trace_number,
                                     event->times[TIME_QUEUED], clock_now() };
    object_retain((struct object *)kernel); /* for its name: a command left running may finish at any moment */
    traced.status = device_run(event, cmd);
    trace_command(&traced);
    object_release((struct object *)kernel);
    return traced.status;
}

static void run(cl_event event, struct runner *runner)
{
    cl_int status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (checks_are_on)
        history_start(event);
    if (!event->has_failed_wait) {
        event_set_status(event, CL_RUNNING);
        if (!event->steps_left)
            stamp(event, TIME_STARTED);
        status = trace_is_on ? run_traced(event) : device_run(event, &event->command);
    }
    if (status != CL_RUNNING)
        finish(event, status, runner);
}

/* Returns false if there was nothing to run. */
static bool run_next(cl_command_queue queue, struct runner *runner)
{
    cl_event event = runner->next ? runner->next : take_ready(queue, runner);
    runner->next = NULL;
    if (event)
        run(event, runner);
    return event;
}

void event_complete(cl_event event, cl_int status)
{
    if (!event->queue) {
        if (checks_are_on)
            history_submit(event);
        object_retain(&event->base);
        event_set_status(event, status);
        release_successors(event, NULL);
        object_release(&event->base);
    } else if (event->steps_left && status == CL_COMPLETE) {
        event->times[TIME_ENDED] = 0;
        push_ready(event);
    } else {
        finish(event, status, NULL);
    }
}

void scheduler_add_edge(cl_event event, cl_event predecessor, struct edge *edge, bool passes_failure)
{
    if (!event_is_finished(predecessor)) {
        atomic_fetch_add(&event->unmet, 1);
        *edge = (struct edge){ predecessor->successors, event, passes_failure };
        while (edge->next != CLOSED)
            if (atomic_compare_exchange_weak(&predecessor->successors, &edge->next, edge))
                return;
        atomic_fetch_sub(&event->unmet, 1);
    }
    if (passes_failure)
        inherit(event, predecessor);
}

void scheduler_start(cl_event event, bool caller_will_wait)
{
    if (!meet_dependency(event))
        return;
    if (device_runs_at_once(&event->command) || (caller_will_wait && device_accepts_help(event->queue->device)))
        run(event, NULL);
    else
        push_ready(event);
}

void scheduler_serve(struct task *task)
{
    cl_command_queue queue = CONTAINER_OF(task, struct _cl_command_queue, task);
    struct runner worker = { .device = queue->device };
    pthread_mutex_lock(&queue->lock);
    queue->is_posted = false;
    pthread_mutex_unlock(&queue->lock);

    for (int i = 0; i < COMMANDS_PER_TURN && run_next(queue, &worker); i++)
        continue;
    if (worker.next)
        push_ready(worker.next);
    pthread_mutex_lock(&queue->lock);
    unlock_and_post(queue);
    object_release(&queue->base);
}

void scheduler_wait(cl_event event, uint64_t serial)
{
    cl_command_queue queue = event->queue;
    struct runner waiter = { .awaited = event, .serial = serial };
    bool helps = queue && device_accepts_help(queue->device);
    struct spin spin = { WAITER_SPIN };
    while (waiter.next || !event_is_finished(event)) {
        if (helps && run_next(queue, &waiter))
            spin = (struct spin){ WAITER_SPIN };
        else if (!spin_again(&spin))
            event_sleep(event);
    }
}

cl_int event_wait(cl_event event)
{
    cl_command_queue queue = event->queue;
    if (!event_is_finished(event)) {
        if (queue && !queue_is_usable(queue))
            return CL_OUT_OF_RESOURCES;
        bool in_order = queue && !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        scheduler_wait(event, in_order ? event->serial : 0);
    }
    host_learns(&event->past);
    cl_int failure = queue ? failure_report(queue, event->serial) : CL_SUCCESS;
    return event_status(event) < 0 ? event_status(event) : failure;
}
