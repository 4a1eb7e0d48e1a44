/* Walks all that a kernel reaches. Code is made only at a launch, so whatever could not be compiled then must be
 * found here, while the build can still fail with a log. */
#pragma once
#include "compiler/support/ir.h"
#include "compiler/support/job.h"

enum { MAX_INLINED_SIZE = 1 << 22 }; /* unoptimized instructions */

struct usage {
    uint64_t inlined_size, private_size;
    struct list local_variables;
    bool prints;
    bool is_known; /* false while the function's callees are being walked */
};

struct usage_walk {
    struct job *job;
    const struct ir *ir;
    struct map seen; /* from each function to its usage, and from each variable to itself */
};

/* Returns NULL, and logs why, if the function cannot be compiled. */
const struct usage *usage_of(struct usage_walk *walk, Value function);

/* Checks that a program-scope variable, and all that its value refers to, is defined. */
bool usage_check_variable(struct usage_walk *walk, Value variable);
