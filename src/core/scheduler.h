/* Resolves dependencies and decides which thread runs a command.
 *
 * An event counts what it waits for and lists what waits for it, so no thread blocks on a dependency. When the count
 * reaches zero, the event is run by the thread that finished its last predecessor, by a thread that waits for it, or
 * by a worker that the queue's task brings. Chains are walked by loops, however long they are. */
#pragma once
#include "core/queue.h"

/* Makes `event` wait for `predecessor` through `edge`, unless that has finished. */
void scheduler_add_edge(cl_event event, cl_event predecessor, struct edge *edge, bool passes_failure);

/* Lets an event go, once it has all its edges. The scheduler takes over one reference. */
void scheduler_start(cl_event event, bool caller_will_wait);

/* Returns once the event has finished. The caller also waits for, and so may run, the queue's other commands up to
 * `serial`. */
void scheduler_wait(cl_event event, uint64_t serial);

/* A queue's task. */
void scheduler_serve(struct task *task);
