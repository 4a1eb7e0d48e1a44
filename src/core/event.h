/* An event is one execution of a command, or a user event. It is also a node of the dependency graph. */
#pragma once
#include "core/check/past.h"
#include "core/command.h"

/* Says that `event` waits for the event in whose list of successors this stands. */
struct edge {
    struct edge *next;
    cl_event event;
    bool passes_failure; /* true for a wait list; a queue's order alone does not pass a failure on */
};

enum event_time { TIME_QUEUED, TIME_SUBMITTED, TIME_STARTED, TIME_ENDED, TIME_COMPLETED, TIME_COUNT };

struct _cl_event {
    struct object base;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type type;
    _Atomic cl_int status; /* only ever falls */
    atomic_bool has_sleepers, has_failed_wait;
    bool is_timed;
    bool follows_all;  /* a marker or barrier that waits for every older command of its out-of-order queue */
    atomic_uint unmet; /* the events that it still waits for; for a user event, 1 until its status is set */
    struct edge *_Atomic successors;
    struct event_callback *_Atomic callbacks;
    struct edge *edges;    /* its own, one for each event that it waits for */
    uint64_t serial;       /* its place in the queue */
    cl_event older, newer; /* among the queue's unfinished events */
    cl_event next;         /* among the queue's ready events */
    size_t steps_left;     /* of a replay: while there are any, event_complete has it run on */
    cl_ulong times[TIME_COUNT];

    /* Not cleared when an event is reused. */
    struct edge inline_edges[3];
    struct command command;

    /* For checked mode: see core/check/history.h. */
    const char *entry_point;
    uint64_t submitted;
    struct past past; /* what precedes it and, once it has run, itself */
};

static inline cl_int event_status(cl_event event)
{
    return atomic_load(&event->status);
}

static inline bool event_is_finished(cl_event event)
{
    return event_status(event) <= CL_COMPLETE;
}

cl_int event_create_user(cl_event *result, cl_context context);

/* Calls `notify` once the event reaches `status` or fails; at once if it already has. No lock is held meanwhile. */
typedef void event_notify(cl_event event, cl_int status, void *data);
cl_int event_on_status(cl_event event, cl_int status, event_notify *notify, void *data);

/* Lowers the status, wakes those who wait for it and runs the callbacks that are due. */
void event_set_status(cl_event event, cl_int status);

/* Blocks until the event has finished. */
void event_sleep(cl_event event);

/* Finishes a user event, or a command that device_run left running, with CL_COMPLETE or an error. */
void event_complete(cl_event event, cl_int status);

/* Returns the final status, or an error for an older command (core/failure.h). Meanwhile the caller runs commands that
 * the event waits for, if it can. */
cl_int event_wait(cl_event event);
