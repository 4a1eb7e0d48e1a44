/* Loops that go on until another work-item has done something. In a vector, a lane that spins on a lock would wait for
 * ever for the idle lane that holds it. */
#pragma once
#include "compiler/analysis/address.h"

struct waiting {
    enum {
        NEVER_WAITS,
        RETRIES, /* a compare-exchange of the value that it last saw, which needs no other work-item to go on */
        MAY_WAIT,
    } kind;
    struct list polls; /* the reads that decide when it ends */
};

struct waiting waiting_of(const struct item *item, const struct cfg *cfg, const struct loop *loop);

static inline bool calls_waiting_routine(const struct item *item, Value inst)
{
    return routine_of(item, inst) && routine_of(item, inst)->may_wait;
}

/* The index of the first node that may run after a wait, or the count of nodes. */
unsigned first_wait(const struct item *item, const struct cfg *cfg);
