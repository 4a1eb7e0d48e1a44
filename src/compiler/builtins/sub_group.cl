/* Sub-group functions that move and combine values. The primitives heed only active lanes, so the uniform and the
 * non-uniform form of a function are the same. */
#include "compiler/builtins/lanes.h"

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags)
{
    __charcl_lanes_uniform_barrier();
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    __charcl_lanes_uniform_barrier();
}

#define LANE __charcl_lanes_number()

#define DEFINE_MOVES(T) \
    BUILTIN T sub_group_broadcast(T x, uint lane) { return __charcl_lanes_uniform_broadcast_##T(x, lane); } \
    BUILTIN T sub_group_non_uniform_broadcast(T x, uint lane) { return sub_group_broadcast(x, lane); } \
    BUILTIN T sub_group_broadcast_first(T x) { return sub_group_broadcast(x, ctz(__charcl_lanes_uniform_ballot(1))); } \
    BUILTIN T sub_group_shuffle(T x, uint lane) { return __charcl_lanes_shuffle_##T(x, lane); } \
    BUILTIN T sub_group_shuffle_xor(T x, uint mask) { return sub_group_shuffle(x, LANE ^ mask); } \
    BUILTIN T sub_group_shuffle_up(T x, uint delta) { return sub_group_shuffle(x, LANE - delta); } \
    BUILTIN T sub_group_shuffle_down(T x, uint delta) { return sub_group_shuffle(x, LANE + delta); } \
    BUILTIN T sub_group_rotate(T x, int delta) { return sub_group_shuffle(x, LANE + delta); } \
    BUILTIN T sub_group_clustered_rotate(T x, int delta, uint size) \
    { \
        return sub_group_shuffle(x, (LANE & -size) | ((LANE + delta) & (size - 1))); \
    }
FOR_TYPES(DEFINE_MOVES)

#define BROADCAST_COMPONENT(i) sub_group_broadcast(x[i], lane)
#define DEFINE_VECTOR_BROADCASTS(N, T) \
    BUILTIN T##N sub_group_broadcast(T##N x, uint lane) { return (T##N)(COMPONENTS(N, BROADCAST_COMPONENT)); } \
    BUILTIN T##N sub_group_non_uniform_broadcast(T##N x, uint lane) { return sub_group_broadcast(x, lane); }
FOR_VECTOR_TYPES(FOR_TYPES, DEFINE_VECTOR_BROADCASTS)

#define DEFINE_FOLDS(T, op, prefix) \
    BUILTIN T prefix##_reduce_##op(T x) { return __charcl_lanes_uniform_reduce_##op##_##T(x); } \
    BUILTIN T prefix##_scan_inclusive_##op(T x) { return __charcl_lanes_inclusive_##op##_##T(x); } \
    BUILTIN T prefix##_scan_exclusive_##op(T x) { return __charcl_lanes_exclusive_##op##_##T(x); }
FOR_TYPES(DEFINE_FOLDS, add, sub_group)
FOR_TYPES(DEFINE_FOLDS, min, sub_group)
FOR_TYPES(DEFINE_FOLDS, max, sub_group)

#define DEFINE_NON_UNIFORM_FOLDS(T, op) \
    DEFINE_FOLDS(T, op, sub_group_non_uniform) \
    BUILTIN T sub_group_clustered_reduce_##op(T x, uint size) { return __charcl_lanes_clustered_##op##_##T(x, size); }
FOR_TYPES(DEFINE_NON_UNIFORM_FOLDS, add)
FOR_TYPES(DEFINE_NON_UNIFORM_FOLDS, mul)
FOR_TYPES(DEFINE_NON_UNIFORM_FOLDS, min)
FOR_TYPES(DEFINE_NON_UNIFORM_FOLDS, max)

/* A logical fold is the bitwise one on 0 and 1. Only the lowest bit of `and`'s identity belongs in the result. */
#define DEFINE_LOGICAL(fold, op) \
    BUILTIN int sub_group_non_uniform_##fold##_logical_##op(int predicate) \
    { \
        return sub_group_non_uniform_##fold##_##op(predicate != 0) & 1; \
    }
#define DEFINE_BITWISE_FOLDS(op) \
    FOR_INTEGER_TYPES(DEFINE_NON_UNIFORM_FOLDS, op) \
    DEFINE_LOGICAL(reduce, op) \
    DEFINE_LOGICAL(scan_inclusive, op) \
    DEFINE_LOGICAL(scan_exclusive, op) \
    BUILTIN int sub_group_clustered_reduce_logical_##op(int predicate, uint size) \
    { \
        return sub_group_clustered_reduce_##op(predicate != 0, size); \
    }
DEFINE_BITWISE_FOLDS(and)
DEFINE_BITWISE_FOLDS(or)
DEFINE_BITWISE_FOLDS(xor)
