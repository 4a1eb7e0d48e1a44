/* An event's status and callbacks. The scheduler moves events along. */
#include "core/event.h"
#include "core/check/history.h"
#include "core/context.h"
#include "core/log.h"
#include "core/sync.h"
#include "core/thread_slot.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MAX_NESTED_CALLBACKS = 8 };

struct event_callback {
    struct event_callback *next;
    cl_int status; /* that it waits for; once it is due, that it is told of */
    event_notify *notify;
    void *data;
    cl_event event;
};

/* Callbacks that a thread is working through. Each holds a reference to its event, which it may release. */
struct due_callbacks {
    struct event_callback *first, **end;
    unsigned depth; /* how many callbacks the thread is already inside */
};

static struct thread_slot innermost_due;

__attribute__((constructor)) static void set_up(void)
{
    thread_slot_create(&innermost_due, NULL);
}

static void destroy_user_event(struct object *object)
{
    cl_event event = (cl_event)object;
    for (struct event_callback *next, *callback = event->callbacks; callback; callback = next) {
        next = callback->next;
        free(callback);
    }
    object_release(&event->context->base);
    object_free(object);
}

cl_int event_create_user(cl_event *result, cl_context context)
{
    cl_event event = malloc(sizeof *event);
    REQUIRE(event, CL_OUT_OF_HOST_MEMORY);
    *event = (struct _cl_event){ .context = context, .type = CL_COMMAND_USER, .status = CL_SUBMITTED, .unmet = 1 };
    object_init(&event->base, OBJECT_EVENT, destroy_user_event);
    object_retain(&context->base);
    *result = event;
    return CL_SUCCESS;
}

/* Appends them in the order of their statuses, and the oldest first. */
static void take_due_callbacks(struct due_callbacks *due, cl_event event)
{
    cl_int status = event_status(event);
    struct event_callback *taken = NULL;
    pthread_mutex_lock(event->context->lock);
    struct event_callback *waiting = event->callbacks;
    for (cl_int reached = MAX(status, CL_COMPLETE); reached <= CL_SUBMITTED; reached++) {
        for (struct event_callback **link = &waiting, *callback; (callback = *link);) {
            if (callback->status == reached) {
                *link = callback->next;
                callback->next = taken;
                taken = callback;
            } else {
                link = &callback->next;
            }
        }
    }
    event->callbacks = waiting;
    pthread_mutex_unlock(event->context->lock);

    for (*due->end = taken; taken; due->end = &taken->next, taken = taken->next) {
        taken->status = status < 0 ? status : taken->status;
        object_retain(&event->base);
    }
}

/* A callback may set off the next one, and so on without end. Past some depth they take turns instead of nesting. */
static void run_due_callbacks(cl_event event)
{
    struct due_callbacks *outer = thread_slot_get(&innermost_due);
    if (outer && outer->depth == MAX_NESTED_CALLBACKS) {
        take_due_callbacks(outer, event);
        return;
    }
    struct due_callbacks due = { NULL, &due.first, outer ? outer->depth + 1 : 1 };
    take_due_callbacks(&due, event);
    thread_slot_set(&innermost_due, &due);
    for (struct event_callback *callback; (callback = due.first);) {
        if (!(due.first = callback->next))
            due.end = &due.first;
        if (callback->status != CL_SUBMITTED)
            host_learns(&callback->event->past);
        callback->notify(callback->event, callback->status, callback->data);
        object_release(&callback->event->base);
        free(callback);
    }
    thread_slot_set(&innermost_due, outer);
}

cl_int event_on_status(cl_event event, cl_int status, event_notify *notify, void *data)
{
    struct event_callback *callback = malloc(sizeof *callback);
    REQUIRE(callback, CL_OUT_OF_HOST_MEMORY);
    pthread_mutex_lock(event->context->lock);
    *callback = (struct event_callback){ event->callbacks, status, notify, data, event };
    event->callbacks = callback;
    pthread_mutex_unlock(event->context->lock);
    /* This writes the list and then reads the status; event_set_status does the reverse. One of them sees both. */
    if (event_status(event) <= status)
        run_due_callbacks(event);
    return CL_SUCCESS;
}

void event_set_status(cl_event event, cl_int status)
{
    event->status = status;
    if (status <= CL_COMPLETE && event->has_sleepers)
        futex_wake_all(&event->status);
    if (event->callbacks)
        run_due_callbacks(event);
}

void event_sleep(cl_event event)
{
    event->has_sleepers = true;
    for (cl_int status; (status = event_status(event)) > CL_COMPLETE;)
        futex_wait(&event->status, status);
}
