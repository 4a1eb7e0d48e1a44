/* How each value differs between the work-items of a tile, and in which order a tile runs the blocks. The two
 * depend on each other, so they are found together, starting from the best case. */
#pragma once
#include "compiler/analysis/tile.h"
#include "compiler/support/cfg.h"

enum shape_kind {
    UNSEEN,
    AFFINE,   /* in each row: a base, plus `stride` times the column, wrapping as its type does */
    PROBABLE, /* affine whenever a check at run time says so */
    VARYING,
};

struct shape {
    enum shape_kind kind;
    bool per_row;    /* rows differ */
    bool exact;      /* affine without signed wrap-around, so it can be computed in a wider type */
    bool from_local; /* made of local ids and constants only */
    bool guessed;    /* the instruction itself needs a check: see guess.c */
    int64_t stride;  /* in bytes for a pointer */
};

static inline bool is_scalar(struct shape shape) /* the same all along each row */
{
    return shape.kind == AFFINE && !shape.stride;
}

static inline bool is_uniform(struct shape shape)
{
    return is_scalar(shape) && !shape.per_row;
}

/* What may have happened before a place in the code, and so what a lost bet would cost. */
enum past { FRESH, AFTER_LOOP, AFTER_EFFECT };

/* Partial linearization (Moll and Hack, PLDI 2018): uniform branches stay; at any other, the lanes that go to the
 * later block wait while the earlier one runs. */
struct block_plan {
    struct set waiting; /* the blocks at which other lanes may be waiting while this one runs */
    bool diverges;      /* its branch is not uniform */
    bool merges;        /* lanes may reach it by different edges, or at different times */
    bool may_be_empty;  /* it may be reached with no lane active */
    enum past past;
};

enum scope {
    WHOLE_TILE, /* may bet */
    ONE_VECTOR,
    WHOLE_GROUP, /* uniform means the same for the whole work-group */
};

static inline const char *scope_name(enum scope scope)
{
    return scope == WHOLE_TILE ? "whole_tile" : "one_vector";
}

struct analysis {
    const struct item *item;
    const struct ir *ir;
    Value function;
    enum scope scope;
    struct tile tile;
    struct cfg cfg;
    struct block_plan *plans; /* by node */
    struct map shapes;        /* an instruction or a parameter -> struct shape */
    struct map steering;      /* the values that addresses and branches are computed from */
    unsigned first_wait;      /* for a whole group: from this node on, work-items may take turns */
    bool changed;
};

/* The function must be in the form that cfg.h asks for. */
struct analysis analyse(const struct item *item, Value function, struct tile tile, enum scope scope);
/* For a call in `caller`, where there can be no bets. `shapes` is by parameter; the item's own are not read. */
struct analysis analyse_routine(const struct analysis *caller, Value function, const struct shape *shapes);
struct shape shape_of(const struct analysis *a, Value value);

/* Whether all the lanes that entered the function run this block together. */
static inline bool is_converged(const struct analysis *a, const struct node *node)
{
    return !a->plans[node->index].waiting.count;
}

/* linearize.c */
void plan_jumps(struct analysis *a, const struct node *node, enum past past);
unsigned next_node(const struct analysis *a, const struct node *from, struct node *const *targets, unsigned count);
bool is_skipped_when_empty(const struct analysis *a, const struct node *node);

/* guess.c: instructions that keep a stride in most tiles, such as a clamp, a remainder or a bounds check. */
enum piecewise { NOT_PIECEWISE, EXTENSION, COMPARISON, CLAMP, QUOTIENT, REMAINDER, BITWISE, CHOICE };
enum piecewise piecewise_kind(Value inst);
bool is_signed_operation(Value inst);
bool guess_stride(const struct analysis *a, Value inst, int64_t *stride);
bool is_worth_a_bet(const struct analysis *a, Value inst, enum past past);

/* A load that carries this metadata reads a value that has this stride; see transform/regions.c. */
#define STRIDE_METADATA "charcl.stride"

/* Regions cut the loops around barriers, so loads first note in this metadata how far ahead to prefetch. */
#define AHEAD_METADATA "charcl.ahead"

/* operations.c: what single instructions are. */
enum { LONGEST_NAME = 160 };
bool has_vector_form(Value inst); /* one vector instruction does for all lanes what it does for one */
bool vector_intrinsic_name(const char *name, unsigned lanes, char wide[LONGEST_NAME]);
bool is_address_step(Value value);                             /* a processor's addressing modes do it for nothing */
const char *fold_of(Value atomic);                             /* as builtins/lanes.h names it, or NULL */
bool is_foldable_atomic(const struct analysis *a, Value inst); /* one operation can stand for those of all lanes */
bool shares_registers(const struct analysis *a, Value inst);   /* two of its vectors, if a tile has two, fit in one */
bool runs_by_lanes(const struct analysis *a, Value inst);      /* of what is no plain load or store */
