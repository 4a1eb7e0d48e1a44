/* Writes a region's vector code into a fresh function. A tile is `copies` vectors, numbered row by row. */
#pragma once
#include "compiler/emit/emit.h"

/* A scalar value in the vector code. If its rows are alike, only the first is filled. */
struct wide {
    Value base[MAX_ROWS];     /* affine or probable: the value in the row's first column */
    Value valid[MAX_ROWS];    /* probable: whether the row is affine */
    Value vector[MAX_COPIES]; /* probable or varying */
};

struct widener {
    const struct item *item;
    const struct ir *ir;
    const struct analysis *analysis;
    const struct plan *plan;
    struct tile tile;
    unsigned copies;
    Value function;
    bool has_own_types;     /* see keeps_own_types */
    bool has_gathers;       /* from buffers */
    struct map values;      /* a scalar value -> struct wide */
    Value mask[MAX_COPIES]; /* the lanes that run the current block; NULL if all do */
    Value results;          /* a variable, if a routine has any */
    Block give_up;          /* NULL until there is a bet */
};

/* widen.c. Returns the function, and whether it may lose a bet. */
Value widen(const struct analysis *analysis, const struct plan *plan, bool *has_bets);
void widen_routine(const struct analysis *analysis, const struct plan *plan, Value into);
void bet_on(struct widener *w, Value condition);

/* values.c. Vectors of a composite type are composites of vectors. */
Type wide_type(const struct widener *w, Type type);
struct wide *define_wide(struct widener *w, Value value);
unsigned rows_of(const struct widener *w, Value value); /* how many differ */
Value base_of(const struct widener *w, Value value, unsigned row);
Value valid_of(const struct widener *w, Value value, unsigned row);  /* NULL if it is certain */
Value first_of(const struct widener *w, Value value, unsigned copy); /* the affine value in a vector's lane 0 */
Value vector_of(const struct widener *w, Value value, unsigned copy);
Value lane_of(const struct widener *w, Value value, unsigned copy, Value lane);
Value broadcast(const struct widener *w, Value scalar);
Value blend(const struct widener *w, Value mask, Value yes, Value no);
Value with_lane(const struct widener *w, Value vector, Value lane, Value scalar);
Value any_lane(const struct widener *w, const Value *masks, unsigned count);
Value all_lanes(const struct widener *w, Value mask);

static inline unsigned row_of(const struct widener *w, unsigned copy)
{
    return copy / w->tile.vectors;
}

static inline Value row_is_active(const struct widener *w, unsigned row)
{
    return any_lane(w, w->mask + row * w->tile.vectors, w->tile.vectors);
}

/* calls.c. The last two are for the routine's side. */
void call_routine(const struct widener *w, Value call, struct wide *results);
void receive_arguments(struct widener *w);
void keep_results(struct widener *w, Value value);

/* operations.c */
void widen_operation(struct widener *w, Value inst);

/* pairs.c. `copy` is the first of two. */
bool is_paired(const struct widener *w, Value inst);
Value pair_of(const struct widener *w, Value value, unsigned copy);
void split_pair(const struct widener *w, Value pair, Value *halves);
void widen_in_pairs(const struct widener *w, Value inst, Value *results);

/* divide.c. For quotients and remainders of integers. */
Value widen_division(const struct widener *w, Value inst, unsigned copy);
Value widen_high_product(const struct widener *w, Value inst, unsigned copy); /* NULL if it is none */
void guard_divisions(const struct ir *ir, Value function);

/* by_lanes.c. Each returns the results, if there are any. A NULL mask means all lanes. */
Value run_by_lanes(struct widener *w, Value inst, unsigned copy, Value mask, bool unrolled);
Value widen_by_lanes(struct widener *w, Value inst, unsigned copy);
Value repeat_as_it_is(const struct widener *w, Value inst, unsigned copy); /* for a kernel that keeps its own vectors */

/* guesses.c. Whether a guessed instruction is affine in a row, if its operands are; NULL if it must be. */
Value check_guess(const struct widener *w, Value inst, unsigned row);

/* atomics.c. Returns what each lane would have read, or NULL if that is unused. */
Value fold_atomic(const struct widener *w, Value inst, unsigned copy);

/* memory.c */
void widen_load(struct widener *w, Value load);
void widen_store(struct widener *w, Value store);

/* One vector's share of a load or a store, by one attempt of its plan. */
struct share {
    struct widener *w;
    const struct ir *ir;
    const struct access *access;
    const struct access_plan *plan;
    unsigned copy;
    struct attempt attempt;
    Value mask; /* NULL if all lanes are active */
    Value window_start, window_picks;
};

static inline Value stored_vector(const struct share *s)
{
    return vector_of(s->w, ir_operand(s->access->inst, 0), s->copy);
}

/* Gives a vector access what is known of the scalar one. Returns it if it is a load. */
Value tagged(const struct share *s, Value access);
Value access_vector(const struct share *s, Value stored, Value first, Value mask); /* loads if `stored` is NULL */

/* Each returns what a load reads. */
#define X(NAME, name) Value access_##name(const struct share *s);
METHODS(X)
#undef X

/* window.c. For a window without a stride: places it, and returns whether it holds all active lanes and can be read. */
Value open_window(struct share *s);
Value shared_part(const struct share *s, const struct address *address); /* without the terms that differ by lane */

/* permute.c. The first takes whole registers of words, and any number of picks. */
Value pick_words(const struct ir *ir, const struct processor *target, const Value *registers, unsigned count,
                 Value picks);
Value permute(const struct ir *ir, const struct processor *target, Value vector, Value picks);

/* prefetch.c */
void prefetch(const struct ir *ir, Value address);
void prefetch_ahead_of(const struct widener *w, Value access);

/* stream.c */
void stream(const struct widener *w, Value store);

/* transpose.c. Each lane reads or writes a short vector at its own address; `dense` if these follow each other. */
Value load_records(const struct widener *w, Value load, const Value *addresses, bool dense);
void store_records(const struct widener *w, Value store, Value records, const Value *addresses, bool dense);
