/* Loops whose passes can be the lanes of a vector: the number of passes is known at the start, no pass touches memory
 * that a near one writes, and all that a pass hands to the next is a counter, or a sum that nothing else looks at. */
#pragma once
#include "compiler/analysis/address.h"

/* One step of a sum, or of the like: an operation on it and on `terms` other operands. */
struct link {
    Value inst;
    unsigned sum_at, terms;
    Value choice; /* the select that may drop its result, or NULL */
};

/* A phi of the loop's header. */
struct carried {
    Value phi, next;
    enum { COUNTER, SHIFTED, SUM } kind;
    int64_t step;      /* what a counter adds, or the bits that are shifted out */
    struct list links; /* struct link, in the order in which they may run */
};

struct counted_loop {
    const struct cfg *cfg;
    const struct loop *loop;
    Block before, latch, exit;
    struct list carried; /* struct carried */
    struct map sum_of;   /* a value -> the struct carried of the sum that it is a state of */

    /* It goes on while `tested`, which is the counter's phi or its next value, stands so to `bound`. */
    const struct carried *counter;
    Value tested, bound;
    LLVMIntPredicate predicate;
};

/* NULL if it is not such a loop, for so many lanes. Its operations must be on scalars. */
struct counted_loop *as_counted_loop(const struct item *item, const struct cfg *cfg, const struct loop *loop,
                                     unsigned lanes);

/* All that can be told while the kernel still has its own vector types. */
bool may_be_counted_loop(const struct cfg *cfg, const struct loop *loop);

/* What leaves a sum as it is, as that operand of the link; NULL if the operation can be no link. */
Value neutral_term(const struct ir *ir, Value inst, unsigned operand);
