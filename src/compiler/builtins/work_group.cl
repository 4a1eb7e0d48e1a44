/* Work-group collectives, with one barrier each. Every sub-group posts its own result. Sub-groups run in order, so
 * the last one finds them all posted, combines them, and leaves answers to be read after the barrier. By then every
 * other sub-group has read the previous collective's answers. */
#include "compiler/builtins/lanes.h"

/* Each half of the scratch memory has room for a value of any type from every work-item. */
#define POSTS(T) ((__local T *)__charcl_scratch())
#define ANSWERS(T) ((__local T *)((__local char *)__charcl_scratch() + SCRATCH_SIZE / 2))

/* The broadcast tells the vectorizer that every lane agrees. */
static inline uint own_sub_group(void)
{
    return sub_group_broadcast_first(get_sub_group_id());
}

static inline bool all_have_posted(void)
{
    __charcl_lanes_uniform_barrier();
    return own_sub_group() == get_num_sub_groups() - 1;
}

#define DEFINE_BROADCASTS(T) \
    BUILTIN T work_group_broadcast(T value, size_t linear_id) \
    { \
        if (get_local_linear_id() == linear_id) \
            *POSTS(T) = value; \
        if (all_have_posted()) \
            *ANSWERS(T) = *POSTS(T); \
        __charcl_barrier(); \
        return *ANSWERS(T); \
    } \
    BUILTIN T work_group_broadcast(T value, size_t x, size_t y) \
    { \
        return work_group_broadcast(value, y * get_local_size(0) + x); \
    } \
    BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) \
    { \
        return work_group_broadcast(value, x, z * get_local_size(1) + y); \
    }

#define DEFINE_FOLDS(T, op, COMBINE) \
    BUILTIN T work_group_reduce_##op(T x) \
    { \
        POSTS(T)[own_sub_group()] = sub_group_non_uniform_reduce_##op(x); \
        if (all_have_posted()) { \
            T total = POSTS(T)[0]; \
            for (uint i = 1; i < get_num_sub_groups(); i++) \
                total = COMBINE(T, total, POSTS(T)[i]); \
            *ANSWERS(T) = total; \
        } \
        __charcl_barrier(); \
        return *ANSWERS(T); \
    } \
    /* Extends a scan of x within the sub-group to the work-group. */ \
    HELPER T carry_##op(T x, T scan) \
    { \
        uint id = own_sub_group(); \
        POSTS(T)[id] = sub_group_non_uniform_reduce_##op(x); \
        if (all_have_posted()) { \
            T total = ANSWERS(T)[0] = POSTS(T)[0]; \
            for (uint i = 1; i < id; i++) \
                ANSWERS(T)[i] = total = COMBINE(T, total, POSTS(T)[i]); \
        } \
        __charcl_barrier(); \
        id = own_sub_group(); \
        return id == 0 ? scan : COMBINE(T, ANSWERS(T)[id - 1], scan); \
    } \
    BUILTIN T work_group_scan_inclusive_##op(T x) { return carry_##op(x, sub_group_non_uniform_scan_inclusive_##op(x)); } \
    BUILTIN T work_group_scan_exclusive_##op(T x) { return carry_##op(x, sub_group_non_uniform_scan_exclusive_##op(x)); }

#define WRAPPING_SUM(T, a, b) (T)((ulong)(a) + (ulong)(b))
#define WRAPPING_PRODUCT(T, a, b) (T)((ulong)(a) * (ulong)(b))
#define FLOAT_SUM(T, a, b) ((a) + (b))
#define FLOAT_PRODUCT(T, a, b) ((a) * (b))
#define LEAST(T, a, b) (T)__builtin_elementwise_min(a, b)
#define GREATEST(T, a, b) (T)__builtin_elementwise_max(a, b)
#define BITS_and(T, a, b) (T)((a) & (b))
#define BITS_or(T, a, b) (T)((a) | (b))
#define BITS_xor(T, a, b) (T)((a) ^ (b))

/* Only SPIR-V has these for chars and shorts. */
#define DEFINE_COLLECTIVES(T, SUM, PRODUCT) \
    DEFINE_BROADCASTS(T) DEFINE_FOLDS(T, add, SUM) DEFINE_FOLDS(T, mul, PRODUCT) \
    DEFINE_FOLDS(T, min, LEAST) DEFINE_FOLDS(T, max, GREATEST)
FOR_INTEGER_TYPES(DEFINE_COLLECTIVES, WRAPPING_SUM, WRAPPING_PRODUCT)
FOR_FLOAT_TYPES(DEFINE_COLLECTIVES, FLOAT_SUM, FLOAT_PRODUCT)

/* A logical fold is the bitwise one on 0 and 1. Only the lowest bit of `and`'s identity belongs in the result. */
#define DEFINE_LOGICAL(fold, op) \
    BUILTIN int work_group_##fold##_logical_##op(int predicate) { return work_group_##fold##_##op(predicate != 0) & 1; }
#define DEFINE_BITWISE_FOLDS(op) \
    FOR_INTEGER_TYPES(DEFINE_FOLDS, op, BITS_##op) \
    DEFINE_LOGICAL(reduce, op) DEFINE_LOGICAL(scan_inclusive, op) DEFINE_LOGICAL(scan_exclusive, op)
DEFINE_BITWISE_FOLDS(and)
DEFINE_BITWISE_FOLDS(or)
DEFINE_BITWISE_FOLDS(xor)

BUILTIN int work_group_any(int predicate)
{
    return work_group_reduce_max(predicate != 0);
}

BUILTIN int work_group_all(int predicate)
{
    return work_group_reduce_min(predicate != 0);
}
