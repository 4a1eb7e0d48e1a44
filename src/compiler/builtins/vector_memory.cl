/* vloadn and vstoren, whose address need only be aligned for one component. */
#include "compiler/builtins/generate.h"

#define DEFINE_UNALIGNED(N, T) typedef T##N unaligned_##T##N __attribute__((aligned(sizeof(T))));
FOR_VECTOR_TYPES(FOR_TYPES, DEFINE_UNALIGNED)

/* A vector of three takes the room of four, so its last component moves alone. */
#define DEFINE_LOAD(N, T, SPACE) \
    BUILTIN T##N vload##N(size_t offset, const SPACE T *p) { return *(const SPACE unaligned_##T##N *)(p + offset * N); }
#define DEFINE_LOADS(T, SPACE) \
    DEFINE_LOAD(2, T, SPACE) DEFINE_LOAD(4, T, SPACE) DEFINE_LOAD(8, T, SPACE) DEFINE_LOAD(16, T, SPACE) \
    BUILTIN T##3 vload3(size_t offset, const SPACE T *p) \
    { \
        return (T##3)(vload2(0, p + offset * 3), p[offset * 3 + 2]); \
    }

#define DEFINE_STORE(N, T, SPACE) \
    BUILTIN void vstore##N(T##N x, size_t offset, SPACE T *p) { *(SPACE unaligned_##T##N *)(p + offset * N) = x; }
#define DEFINE_STORES(T, SPACE) \
    DEFINE_STORE(2, T, SPACE) DEFINE_STORE(4, T, SPACE) DEFINE_STORE(8, T, SPACE) DEFINE_STORE(16, T, SPACE) \
    BUILTIN void vstore3(T##3 x, size_t offset, SPACE T *p) \
    { \
        vstore2(x.xy, 0, p + offset * 3); \
        p[offset * 3 + 2] = x.z; \
    }

#define FOR_TYPES_IN(SPACE, M) FOR_TYPES(M, SPACE)
FOR_READABLE_SPACES(FOR_TYPES_IN, DEFINE_LOADS)
FOR_WRITABLE_SPACES(FOR_TYPES_IN, DEFINE_STORES)
