/* An event's status and callbacks. The scheduler moves events along. */
#include "core/event.h"
#include "core/context.h"
#include "core/log.h"
#include "core/sync.h"

#include <stdlib.h>

struct event_callback {
    struct event_callback *next;
    cl_int status;
    event_notify *notify;
    void *data;
};

static void destroy_user_event(struct object *object)
{
    cl_event event = (cl_event)object;
    for (struct event_callback *next, *callback = event->callbacks; callback; callback = next) {
        next = callback->next;
        free(callback);
    }
    object_release(&event->context->base);
    free(event);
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

/* Unlinks the oldest of the callbacks whose status was reached first. */
static struct event_callback *take_due_callback(cl_event event, cl_int status)
{
    pthread_mutex_lock(&event->context->lock);
    struct event_callback **due = NULL, *list = event->callbacks;
    for (struct event_callback **link = &list; *link; link = &(*link)->next)
        if ((*link)->status >= status && (!due || (*link)->status >= (*due)->status))
            due = link;
    struct event_callback *callback = due ? *due : NULL;
    if (callback) {
        *due = callback->next;
        event->callbacks = list;
    }
    pthread_mutex_unlock(&event->context->lock);
    return callback;
}

static void run_due_callbacks(cl_event event)
{
    cl_int status = event_status(event);
    object_retain(&event->base); /* a callback may release it */
    for (struct event_callback *callback; (callback = take_due_callback(event, status));) {
        callback->notify(event, status < 0 ? status : callback->status, callback->data);
        free(callback);
    }
    object_release(&event->base);
}

cl_int event_on_status(cl_event event, cl_int status, event_notify *notify, void *data)
{
    struct event_callback *callback = malloc(sizeof *callback);
    REQUIRE(callback, CL_OUT_OF_HOST_MEMORY);
    pthread_mutex_lock(&event->context->lock);
    *callback = (struct event_callback){ event->callbacks, status, notify, data };
    event->callbacks = callback;
    pthread_mutex_unlock(&event->context->lock);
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
