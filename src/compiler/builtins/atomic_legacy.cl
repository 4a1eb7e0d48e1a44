/* The atomic functions and fences of OpenCL C 1.x. Each is one instruction. */
#include "compiler/builtins/generate.h"

/* These promise no order, but kernels build locks from them. On x86 the stronger order costs nothing. */
#define ORDER __ATOMIC_ACQ_REL

/* `volatile` is cast away, here and in atomic.cl: it would only keep the optimizer from local memory. */
#define DEFINE_UPDATE(name, operation, T, SPACE) \
    BUILTIN T name(volatile SPACE T *p, T x) { return operation((SPACE T *)p, x, ORDER); }

#define DEFINE_FAMILY(T, prefix, SPACE) \
    DEFINE_UPDATE(prefix##_add, __atomic_fetch_add, T, SPACE) \
    DEFINE_UPDATE(prefix##_sub, __atomic_fetch_sub, T, SPACE) \
    DEFINE_UPDATE(prefix##_min, __atomic_fetch_min, T, SPACE) \
    DEFINE_UPDATE(prefix##_max, __atomic_fetch_max, T, SPACE) \
    DEFINE_UPDATE(prefix##_and, __atomic_fetch_and, T, SPACE) \
    DEFINE_UPDATE(prefix##_or, __atomic_fetch_or, T, SPACE) \
    DEFINE_UPDATE(prefix##_xor, __atomic_fetch_xor, T, SPACE) \
    DEFINE_UPDATE(prefix##_xchg, __atomic_exchange_n, T, SPACE) \
    BUILTIN T prefix##_inc(volatile SPACE T *p) { return __atomic_fetch_add((SPACE T *)p, 1, ORDER); } \
    BUILTIN T prefix##_dec(volatile SPACE T *p) { return __atomic_fetch_sub((SPACE T *)p, 1, ORDER); } \
    BUILTIN T prefix##_cmpxchg(volatile SPACE T *p, T expected, T x) \
    { \
        return __sync_val_compare_and_swap((SPACE T *)p, expected, x); \
    }

#define DEFINE_CORE(SPACE) \
    DEFINE_FAMILY(int, atomic, SPACE) \
    DEFINE_FAMILY(uint, atomic, SPACE) \
    BUILTIN float atomic_xchg(volatile SPACE float *p, float x) \
    { \
        return as_float(atomic_xchg((volatile SPACE int *)p, as_int(x))); \
    }
DEFINE_CORE(__global)
DEFINE_CORE(__local)
DEFINE_CORE(__generic) /* for C++ for OpenCL */

#define DEFINE_EXTENSION(T) DEFINE_FAMILY(T, atom, __global) DEFINE_FAMILY(T, atom, __local)
DEFINE_EXTENSION(int)
DEFINE_EXTENSION(uint)
DEFINE_EXTENSION(long)
DEFINE_EXTENSION(ulong)

/* Their scope is the work-group, but kernels use them between groups, as GPUs allow. */
#define DEFINE_FENCE(name, order) \
    BUILTIN void name(cl_mem_fence_flags flags) { atomic_work_item_fence(flags, order, memory_scope_device); }
DEFINE_FENCE(mem_fence, memory_order_acq_rel)
DEFINE_FENCE(read_mem_fence, memory_order_acquire)
DEFINE_FENCE(write_mem_fence, memory_order_release)
