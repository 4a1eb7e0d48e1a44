/* A race finds the fastest code for the launches that fit one tuned recipe. The cost model's choice starts as the
 * champion. Plain code and the model's rivals then challenge it one at a time, as the time used pays for them. */
#pragma once
#include "compiler/driver/duel.h"
#include "compiler/driver/variants.h"

/* All of a race that the next process takes over. */
struct standings {
    struct recipe recipe; /* as the model was given it */
    struct outcome outcome;
    struct recipe champion;
    uint32_t untried;      /* bit i: rival i; bit MAX_RIVALS: plain code */
    uint32_t attempts;     /* to compile the next of them */
    float plain_item_time; /* as last seen, or zero */
};

struct race {
    struct standings standings; /* its recipe and layout never change; the errands' lock guards the rest */
    struct variant *_Atomic champion;
    struct variant *challenger; /* or NULL; it may be unmade */
    uint32_t tried;             /* its bit */
    struct duel duel;
    uint64_t spent; /* on making challengers, and by them beyond what the champion would have */

    /* For launches, which take no lock. Times are processor time. */
    struct variant *_Atomic runner; /* whose turn it is */
    _Atomic uint64_t used, due;     /* race_advance has nothing to do until the first reaches the second */
    _Atomic uint64_t bout_time;     /* or zero between duels */
    struct race *_Atomic next;
};

#define NEVER_DUE UINT64_MAX

/* These need the errands' lock. The first two return NULL when out of memory. */

/* `model` is made. Without `has_rivals`, it stays the champion. */
struct race *race_start(struct variant *model, bool has_rivals);

/* The champion may be unmade. */
struct race *race_resume(struct variants *variants, const struct standings *standings);

/* Takes a lap's time, and picks the next challenger if one is due. Returns whether the standings changed. */
bool race_advance(struct race *race, const struct lap *lap, unsigned compute_units);

/* Gives up on a challenger that cannot be made. */
void race_drop_challenger(struct race *race);
