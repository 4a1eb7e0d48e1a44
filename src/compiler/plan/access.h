/* One plan for each load and store. The cost model sums the plans, the emitter carries them out, and the report prints
 * them. docs/contributing.md shows how to add a method. */
#pragma once
#include "compiler/analysis/address.h"

#define METHODS(X)                                                                                   \
    X(BROADCAST, broadcast)   /* one scalar access for all lanes */                                  \
    X(CONTIGUOUS, contiguous) /* one vector access */                                                \
    X(WINDOW, window)         /* a few vectors that cover every lane's address, permuted */          \
    X(RUNS, runs)             /* a masked vector access for each run of lanes that are contiguous */ \
    X(RECORDS, records)       /* a short vector for each lane, transposed */                         \
    X(GATHER, gather)         /* the processor's gather or scatter */                                \
    X(UNROLLED, unrolled)     /* a scalar access for each lane, without a branch */                  \
    X(BY_LANES, by_lanes)     /* a loop over the active lanes */

enum method {
#define X(NAME, name) NAME,
    METHODS(X)
#undef X
        METHOD_COUNT
};

/* What a method is chosen by. */
struct access {
    const struct analysis *analysis;
    const struct processor *target;
    Value inst, pointer;
    Type type;
    int64_t size;
    struct shape shape; /* of the pointer */
    unsigned lanes;
    bool is_store;
    bool is_masked; /* some lanes may be idle */
};

/* A method, and what a test at run time must find for it to work. */
struct attempt {
    enum method method;
    bool needs_stride; /* the shape's, which may be only probable */
    bool needs_all_lanes;
};

/* An `xor` that exchanges lanes within one vector, as in a sorting network or an FFT. */
struct flip {
    Value exchange;
    const struct term *term; /* which holds it */
    struct list level;       /* the address's other values, which lanes must be found to share */
};

/* Where lanes lie in a window if no stride says so: each term that differs between them moves in a short range. */
struct window {
    struct address address;
    struct list picks; /* struct pick */
    unsigned vectors;
    struct flip flip; /* in place of picks */
};

struct pick {
    const struct term *term;
    struct range range;
    bool is_relative; /* to the first lane's value; that is a guess, which is tested */
};

enum { MOST_ATTEMPTS = 4, LONGEST_STEP = 4 /* between lanes of a window with a stride, in elements */ };

struct access_plan {
    struct attempt attempts[MOST_ATTEMPTS]; /* the first whose test passes is used; the last has no test */
    unsigned count;
    struct window window;
    float cost; /* of the first, for one vector */
};

struct access describe_access(const struct analysis *a, Value inst);
struct access_plan plan_access(const struct access *access);

/* Whether a vector of the type lies in memory as an array of it does. */
static inline bool is_element(const struct access *access)
{
    return ir_is_scalar(access->type) && ir_bits(access->type) == 8 * access->size;
}

static inline bool has_masked_form(const struct access *access)
{
    return is_element(access) && has_masked_access(access->target, access->size) && access->lanes > 1;
}

static inline bool is_per_lane(enum method method)
{
    return method >= GATHER;
}

/* The lanes of a frame belong to this thread, idle or not. */
bool is_in_frame(const struct access *access);

/* Whether a mask on a contiguous access costs so much that it pays to ask first if all lanes are active. */
bool has_slow_mask(const struct access *access);

/* windows.c. No vectors if there is none. */
struct window find_window(const struct access *access);
