/* The worker threads: one for each compute unit, started when first needed. A worker runs posted tasks, and joins the
 * jobs that it is invited to. With nothing to do it spins briefly, then sleeps. */
#pragma once
#include "core/device.h"

struct invitation {
    void (*accept)(struct invitation *invitation, cl_uint unit);
};

/* Wakes or starts the worker too. Returns false if it already has another invitation. A busy one finds it later. */
bool worker_invite(cl_uint unit, struct invitation *invitation);

/* Returns false if the worker has taken it up. */
bool worker_uninvite(cl_uint unit, struct invitation *invitation);

bool worker_is_busy(cl_uint unit);

/* Where the caller stands among the compute units, counting from 0. */
cl_uint worker_current_place(struct units units);
