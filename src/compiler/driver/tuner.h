/* Selects the code for each leg of a kernel's launches, and has better code made meanwhile. Thread-safe. */
#pragma once
#include "compiler/driver/race.h"

/* Ready when all but `variants` is zero. */
struct tuner {
    struct variants variants;
    struct race *_Atomic races; /* oldest first, and so with the most assumptions first */

    _Atomic bool has_begun;
    _Atomic bool is_overdue; /* an earlier process began to tune it, and ended first */
    struct recipe *first_launch;
    _Atomic uint32_t steady_args, steady_range; /* the values that every launch has shared with the first */
    _Atomic uint64_t used, due;                 /* by plain code since the last tuning, and before the next */
    _Atomic uint64_t used_by_all_before;        /* by any kernel, when `used` began to count */
    _Atomic uint64_t model_cost;                /* of the latest tuning */

    /* The errands' lock guards the rest. */
    struct errand errand;
    struct variant *model; /* is being made, to start a race */
    struct race *waiting;  /* its challenger is being made */
    bool has_news;         /* for the history */
    unsigned model_count, dice;
};

void tuner_free(struct tuner *tuner);

/* See `struct compiler`. */
void tuner_prepare(struct tuner *tuner, const struct launch_facts *facts);
struct selection tuner_select(struct tuner *tuner, const struct launch_facts *facts);
void tuner_report_lap(struct tuner *tuner, const struct launch_facts *facts, const struct lap *lap);
