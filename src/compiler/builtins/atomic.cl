/* The C11 atomic functions, with cl_ext_float_atomics. Each is one instruction once its order is a constant.
 * The processor's atomics reach all of memory, so every scope is the widest. */
#include "compiler/builtins/generate.h"

#define SEQUENTIAL memory_order_seq_cst

/* The three forms of a function. `parameters` and `arguments` are in parentheses, and leave out the order. */
#define LIST(...) __VA_ARGS__
#define DEFINE_FORMS(R, name, parameters, arguments, ...) \
    BUILTIN R name##_explicit(LIST parameters, memory_order order) { __VA_ARGS__; } \
    BUILTIN R name##_explicit(LIST parameters, memory_order order, memory_scope scope) \
    { \
        return name##_explicit(LIST arguments, order); \
    } \
    BUILTIN R name parameters { return name##_explicit(LIST arguments, SEQUENTIAL); }

#define BITS_AT(T, SPACE, p) ((SPACE UNSIGNED(T, ) *)(p))
#define BITS_OF(T, x) AS(UNSIGNED(T, ), x)

#define DEFINE_ACCESS(T, SPACE) \
    BUILTIN void atomic_init(volatile SPACE atomic_##T *p, T x) { *(SPACE T *)p = x; } \
    DEFINE_FORMS(T, atomic_load, (volatile SPACE atomic_##T *p), (p), \
                 return AS(T, __atomic_load_n(BITS_AT(T, SPACE, p), order))) \
    DEFINE_FORMS(void, atomic_store, (volatile SPACE atomic_##T *p, T x), (p, x), \
                 __atomic_store_n(BITS_AT(T, SPACE, p), BITS_OF(T, x), order)) \
    DEFINE_FORMS(T, atomic_exchange, (volatile SPACE atomic_##T *p, T x), (p, x), \
                 return AS(T, __atomic_exchange_n(BITS_AT(T, SPACE, p), BITS_OF(T, x), order)))

#define DEFINE_FETCH(op, T, OPERAND, SPACE) \
    DEFINE_FORMS(T, atomic_fetch_##op, (volatile SPACE atomic_##T *p, OPERAND x), (p, x), \
                 return __atomic_fetch_##op((SPACE T *)p, (T)x, order))
#define DEFINE_ARITHMETIC(T, SPACE) \
    DEFINE_FETCH(add, T, T, SPACE) DEFINE_FETCH(sub, T, T, SPACE) \
    DEFINE_FETCH(min, T, T, SPACE) DEFINE_FETCH(max, T, T, SPACE)
#define DEFINE_BITWISE(T, SPACE) \
    DEFINE_FETCH(and, T, T, SPACE) DEFINE_FETCH(or, T, T, SPACE) DEFINE_FETCH(xor, T, T, SPACE)

/* The strong, sequentially consistent exchange stands for every weaker one. */
#define DEFINE_COMPARE(name, T, SPACE, EXPECTED) \
    BUILTIN bool name(volatile SPACE atomic_##T *p, EXPECTED T *expected, T x) \
    { \
        UNSIGNED(T, ) wanted = BITS_OF(T, *expected); \
        UNSIGNED(T, ) found = __sync_val_compare_and_swap(BITS_AT(T, SPACE, p), wanted, BITS_OF(T, x)); \
        if (found != wanted) \
            *expected = AS(T, found); \
        return found == wanted; \
    } \
    BUILTIN bool name##_explicit(volatile SPACE atomic_##T *p, EXPECTED T *expected, T x, memory_order success, \
                                 memory_order failure) \
    { \
        return name(p, expected, x); \
    } \
    BUILTIN bool name##_explicit(volatile SPACE atomic_##T *p, EXPECTED T *expected, T x, memory_order success, \
                                 memory_order failure, memory_scope scope) \
    { \
        return name(p, expected, x); \
    }
#define DEFINE_COMPARES(T, SPACE, EXPECTED) \
    DEFINE_COMPARE(atomic_compare_exchange_strong, T, SPACE, EXPECTED) \
    DEFINE_COMPARE(atomic_compare_exchange_weak, T, SPACE, EXPECTED)

#define FOR_ATOMIC_INTEGERS(M, ...) \
    M(int, __VA_ARGS__) M(uint, __VA_ARGS__) M(long, __VA_ARGS__) M(ulong, __VA_ARGS__)
#define FOR_ATOMIC_TYPES(M, ...) FOR_ATOMIC_INTEGERS(M, __VA_ARGS__) FOR_FLOAT_TYPES(M, __VA_ARGS__)

/* atomic_flag is atomic_int under another name, and atomic_uintptr_t is atomic_ulong. */
#define DEFINE_ALL(SPACE) \
    FOR_ATOMIC_TYPES(DEFINE_ACCESS, SPACE) \
    FOR_ATOMIC_TYPES(DEFINE_ARITHMETIC, SPACE) \
    FOR_ATOMIC_INTEGERS(DEFINE_BITWISE, SPACE) \
    DEFINE_FETCH(add, ulong, ptrdiff_t, SPACE) \
    DEFINE_FETCH(sub, ulong, ptrdiff_t, SPACE) \
    DEFINE_FORMS(bool, atomic_flag_test_and_set, (volatile SPACE atomic_flag *p), (p), \
                 return atomic_exchange_explicit(p, 1, order)) \
    DEFINE_FORMS(void, atomic_flag_clear, (volatile SPACE atomic_flag *p), (p), atomic_store_explicit(p, 0, order))
DEFINE_ALL(__global)
DEFINE_ALL(__local)
DEFINE_ALL(__generic)

/* Clang declares the stores of a half with an atomic value, and so calls them by other names. */
#define STORE_HALF(SPACE, order) __atomic_store_n((SPACE ushort *)p, as_ushort(*(__private half *)&x), order)
#define DEFINE_MISDECLARED_STORES(SPACE) \
    BUILTIN void atomic_store(volatile SPACE atomic_half *p, atomic_half x) { STORE_HALF(SPACE, SEQUENTIAL); } \
    BUILTIN void atomic_store_explicit(volatile SPACE atomic_half *p, atomic_half x, memory_order order) \
    { \
        STORE_HALF(SPACE, order); \
    } \
    BUILTIN void atomic_store_explicit(volatile SPACE atomic_half *p, atomic_half x, memory_order order, \
                                       memory_scope scope) \
    { \
        STORE_HALF(SPACE, order); \
    }
DEFINE_MISDECLARED_STORES(__global)
DEFINE_MISDECLARED_STORES(__local)
DEFINE_MISDECLARED_STORES(__generic)

#define DEFINE_NAMED_COMPARES(EXPECTED) \
    FOR_ATOMIC_TYPES(DEFINE_COMPARES, __global, EXPECTED) FOR_ATOMIC_TYPES(DEFINE_COMPARES, __local, EXPECTED)
DEFINE_NAMED_COMPARES(__private)
DEFINE_NAMED_COMPARES(__local)
DEFINE_NAMED_COMPARES(__global)
FOR_ATOMIC_TYPES(DEFINE_COMPARES, __generic, __generic)

/* One thread runs a work-group, so within one only the compiler needs holding back. */
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    if (flags != CLK_LOCAL_MEM_FENCE && (scope == memory_scope_device || scope == memory_scope_all_devices))
        __atomic_thread_fence(order);
    else
        __atomic_signal_fence(order);
}
