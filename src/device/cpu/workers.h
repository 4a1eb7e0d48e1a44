/* The worker threads: one for each compute unit, started when first needed. A worker runs posted tasks, and joins the
 * jobs that it is invited to. With nothing to do it spins briefly, then sleeps. */
#pragma once
#include "core/device.h"

struct invitation {
    void (*accept)(struct invitation *invitation, cl_uint unit);
};

/* Returns false if the worker already has another invitation. A busy worker finds it later. */
bool worker_invite(cl_uint unit, struct invitation *invitation);

/* Returns false if the worker has taken it up. */
bool worker_uninvite(cl_uint unit, struct invitation *invitation);

/* Wakes or starts a worker. Returns false if that cannot be done, or need not. */
bool worker_wake(cl_uint unit);

/* Where the caller stands among the compute units, counting from 0. */
cl_uint worker_current_place(struct units units);
