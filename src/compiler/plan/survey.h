/* What the cost model knows of a kernel. Costs are as in base/processor.h, with each loop counted as many passes. */
#pragma once
#include "compiler/plan/plan.h"

#define DOUBT 2.0 /* the factor by which its estimates are often wrong */
#define CLEARLY_LESS 0.85

/* The loop that takes the most time, with the loops inside it; or the whole kernel, if it has none. */
struct hot_part {
    const struct loop *loop;
    unsigned size;      /* vector instructions */
    unsigned registers; /* vectors that live through it */
    bool diverges;      /* lanes leave it at different times, for reasons that no bet covers */
    bool shares_loads;  /* the rows of a tile would load the same vectors */
    bool streams;       /* it loads whole vectors from a buffer */
    bool has_gathers;   /* or anything else that runs lane by lane */
    bool gathers;       /* most of its time goes to those */
    bool transposes;    /* lanes reach far apart, where the next rows may reach the same lines */
    bool has_barrier;   /* so each pass is several regions */
    bool chases;        /* a load waits for itself, from one pass to the next */
};

struct survey {
    double scalar_cost, vector_cost; /* of as many work-items as a vector has lanes */
    double shared_cost;              /* the part of the second that all lanes share */
    unsigned size;                   /* vector instructions */
    bool has_gathers;                /* or anything else that runs lane by lane */
    unsigned narrowest;              /* the bits of the least element that fills a vector in memory */
    struct hot_part hot;
    struct list scalar_loops; /* struct loop: the outermost without a barrier that cost less one work-item at a time */
    double mixed_cost;        /* with those run so, and the rest as vectors */
};

/* Takes the item function, with its private variables still allocas. */
struct survey survey_kernel(const struct analysis *analysis);

static inline bool is_slow(Value inst)
{
    return ir_opcode(inst) == LLVMFDiv || ir_calls(inst, "llvm.sqrt");
}

/* loops.c */
double passes_of(const struct analysis *a, const struct node *node);         /* without an analysis, a rougher guess */
bool fills_vectors_alone(const struct analysis *a, const struct loop *loop); /* by LLVM's loop vectorizer */
bool has_heavy_loop(const struct item *item); /* one that may be worth running in lanes */

/* in_flight.c */
uint64_t extent_of(const struct item *item, struct tile tile, enum way way); /* what a tile can hope to cover, or 0 */
uint64_t row_length(const struct item *item, struct tile tile);
struct tile add_vectors_in_flight(const struct item *item, struct tile tile, const struct survey *survey);
unsigned items_in_flight(const struct item *item, struct tile tile, const struct hot_part *hot);
unsigned rows_in_a_band(const struct item *item, struct tile tile, const struct hot_part *hot);

/* rivals.c. Without a survey there are none. */
struct proposals propose(const struct item *item, const struct plan *plan, const struct survey *survey);
