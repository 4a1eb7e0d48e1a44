/* vload_half, vstore_half and their aligned forms, in which a vector of 3 takes the room of 4. */
#include "compiler/builtins/math/rounding.h"

#define ALIGNED_SIZE(N) (N == 3 ? 4 : N)

/* clang-format off */

#define LOAD_COMPONENT(i) vload_half(i, p)
#define DEFINE_VECTOR_LOAD(N, name, size, SPACE) \
    BUILTIN float##N name##N(size_t offset, const SPACE half *p) \
    { \
        p += offset * size; \
        return (float##N)(COMPONENTS(N, LOAD_COMPONENT)); \
    }
#define DEFINE_VECTOR_LOADS(N, SPACE) \
    DEFINE_VECTOR_LOAD(N, vload_half, N, SPACE) DEFINE_VECTOR_LOAD(N, vloada_half, ALIGNED_SIZE(N), SPACE)
#define DEFINE_LOADS(SPACE) \
    BUILTIN float vload_half(size_t offset, const SPACE half *p) \
    { \
        return half_bits_to_float(((const SPACE half_bits *)p)[offset]); \
    } \
    FOR_VECTOR_WIDTHS(DEFINE_VECTOR_LOADS, SPACE)

#define STORE_COMPONENT(i, suffix) vstore_half##suffix(x[i], i, p)
#define DEFINE_VECTOR_STORE(N, name, size, suffix, T, SPACE) \
    BUILTIN void name##N##suffix(T##N x, size_t offset, SPACE half *p) \
    { \
        p += offset * size; \
        COMPONENTS(N, STORE_COMPONENT, suffix); \
    }
#define DEFINE_VECTOR_STORES(N, ...) \
    DEFINE_VECTOR_STORE(N, vstore_half, N, __VA_ARGS__) \
    DEFINE_VECTOR_STORE(N, vstorea_half, ALIGNED_SIZE(N), __VA_ARGS__)
#define DEFINE_ROUNDED_STORES(suffix, T, SPACE) \
    BUILTIN void vstore_half##suffix(T x, size_t offset, SPACE half *p) \
    { \
        ((SPACE half_bits *)p)[offset] = to_half_bits(x, ROUND##suffix); \
    } \
    FOR_VECTOR_WIDTHS(DEFINE_VECTOR_STORES, suffix, T, SPACE)
#define DEFINE_STORES(SPACE) \
    FOR_ROUNDINGS(DEFINE_ROUNDED_STORES, float, SPACE) FOR_ROUNDINGS(DEFINE_ROUNDED_STORES, double, SPACE)

/* clang-format on */

/* Programs keep halves in arrays of other types. */
typedef ushort __attribute__((may_alias)) half_bits;

FOR_READABLE_SPACES(DEFINE_LOADS)
FOR_WRITABLE_SPACES(DEFINE_STORES)
