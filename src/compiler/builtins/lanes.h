/* Operations across the active lanes of a sub-group. emit/lanes.c reads their names and gives them bodies. */
#pragma once
#include "compiler/builtins/generate.h"

/* The same as get_sub_group_local_id, but a constant vector, so that what is computed from it folds. */
PURE CONVERGENT uint __charcl_lanes_number(void);

/* Bit i is set if lane i is active and its predicate holds. */
PURE CONVERGENT ulong __charcl_lanes_uniform_ballot(int predicate);

/* Lanes run in step, so this only keeps the optimizer from moving memory accesses across it. */
CONVERGENT void __charcl_lanes_uniform_barrier(void);

/* The value in another lane, whose number wraps around. A broadcast's `lane` is the same for all. */
#define DECLARE_MOVES(T)                                          \
    PURE CONVERGENT T __charcl_lanes_shuffle_##T(T x, uint lane); \
    PURE CONVERGENT T __charcl_lanes_uniform_broadcast_##T(T x, uint lane);
FOR_TYPES(DECLARE_MOVES)

/* `op` over all lanes; over the lanes up to this one; over those before it; over its aligned run of `size`. */
#define DECLARE_FOLDS(T, op)                                         \
    PURE CONVERGENT T __charcl_lanes_uniform_reduce_##op##_##T(T x); \
    PURE CONVERGENT T __charcl_lanes_inclusive_##op##_##T(T x);      \
    PURE CONVERGENT T __charcl_lanes_exclusive_##op##_##T(T x);      \
    PURE CONVERGENT T __charcl_lanes_clustered_##op##_##T(T x, uint size);
FOR_TYPES(DECLARE_FOLDS, add)
FOR_TYPES(DECLARE_FOLDS, mul)
FOR_TYPES(DECLARE_FOLDS, min)
FOR_TYPES(DECLARE_FOLDS, max)
FOR_INTEGER_TYPES(DECLARE_FOLDS, and)
FOR_INTEGER_TYPES(DECLARE_FOLDS, or)
FOR_INTEGER_TYPES(DECLARE_FOLDS, xor)
