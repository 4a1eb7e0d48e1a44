/* Walks all that a kernel reaches. Code is made only at a launch, so whatever could not be compiled then must be
 * found here, while the build can still fail with a log. */
#pragma once
#include "compiler/support/ir.h"
#include "compiler/support/job.h"

/* In unoptimized instructions. More code would take minutes to compile, and a larger tree of calls to run. */
enum { MAX_CODE_SIZE = 1 << 20, MAX_INLINED_SIZE = 1 << 30 };

/* Likewise. Up to here, most of a compilation's time is what any takes. */
enum { BRIEF_SIZE = 1024 };

struct usage {
    uint64_t inlined_size, private_size;
    uint64_t size;       /* with the callees that have barriers, since those are always inlined */
    struct list callees; /* struct usage */
    struct list local_variables;
    struct map is_listed; /* each of those */
    bool has_barriers;    /* or other operations of a whole group or sub-group */
    bool prints, has_loops, asks_to_unroll;
    bool is_known; /* false while the function's callees are being walked */
};

struct usage_walk {
    struct job *job;
    const struct ir *ir;
    struct map seen; /* from each function to its usage, and from each variable and block to itself */
    unsigned depth;
    bool *lacks; /* unless NULL, the use of something that OpenCL C or the program lacks sets this, unlogged */
};

/* Returns NULL, and logs why, if the function cannot be compiled. */
const struct usage *usage_of(struct usage_walk *walk, Value function);

/* The instructions of a function and of all that it reaches. */
uint64_t usage_code_size(const struct usage_walk *walk, const struct usage *usage);

/* Checks that a program-scope variable, and all that its value refers to, is defined. */
bool usage_check_variable(struct usage_walk *walk, Value variable);
