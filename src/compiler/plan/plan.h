/* The choices of one compilation. The cost model makes those that the recipe leaves open, a few at a time, since the
 * item function changes by what has been chosen so far. Nothing here writes IR. */
#pragma once
#include "compiler/plan/hints.h"
#include "compiler/support/remarks.h"

enum form {
    DRAFT,       /* one work-item at a time, unoptimized */
    ONE_BY_ONE,  /* one work-item at a time */
    OWN_VECTORS, /* the same, since its own vector types fill the registers */
    ALONG_LOOPS, /* the same, with the passes of its loops in lanes */
    IN_LANES,
};

struct plan {
    enum form form;
    const char *scalar_because; /* unless it is IN_LANES */
    struct tile tile;
    struct tile second;  /* the lanes that lost to these; none if there was no contest */
    unsigned pass_lanes; /* if it is ALONG_LOOPS */
    unsigned band_rows;  /* if not zero, tiles run down each column of a band this tall before the next column */
    uint32_t streamed;   /* bit i: stores to argument i go around the cache */
    bool has_parts;      /* some loops run one work-item at a time, though it is IN_LANES */
    bool is_final;       /* tuning would cost much and gain little */
    struct proposals proposals;
};

/* In this order. The first sees the kernel's own vector types whole. All take the form that cfg.h asks for. */
struct plan choose_form(const struct item *item, bool is_debugged);
struct plan choose_lanes(const struct item *item, struct plan plan);
struct plan choose_tile(const struct item *item, struct plan plan);

static inline struct plan scalar_plan(enum form form, const char *because)
{
    return (struct plan){ form, because, .tile = { 1, 1, 1 } };
}

/* As the cost model sees the item function: one vector, and two rows if there are any. */
struct analysis analyse_for_choice(const struct item *item, struct tile tile);

/* If the plan has parts: the struct loop of each. */
struct list choose_scalar_loops(const struct item *item, struct tile tile);

/* loops.c: those to run in lanes, as struct counted_loop. */
struct list choose_loops(const struct item *item, unsigned lanes);

/* Whether a loop that lanes leave at different times gets a second copy, without masks, for the passes that all take.
 */
bool has_common_passes(const struct analysis *a, const struct loop *loop);

/* explain.c: what became of the kernel, and of each line of one of its regions. */
void explain_plan(const struct remarks *remarks, const struct plan *plan);
void explain_region(const struct remarks *remarks, const struct item *item, const struct plan *plan, Value region);
