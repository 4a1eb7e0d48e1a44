/* Integer functions. Each is one expression for scalars and vectors alike. */
#include "compiler/builtins/generate.h"

/* The type of twice the size, for those that have one. */
#define WIDER_char short
#define WIDER_uchar ushort
#define WIDER_short int
#define WIDER_ushort uint
#define WIDER_int long
#define WIDER_uint ulong
#define FOR_NARROW_TYPES(M, ...) \
    M(char, ##__VA_ARGS__) M(uchar, ##__VA_ARGS__) M(short, ##__VA_ARGS__) M(ushort, ##__VA_ARGS__) \
    M(int, ##__VA_ARGS__) M(uint, ##__VA_ARGS__)
#define WIDEN(T, N, x) CAST(WIDER_##T, N, x)

#define AS_UNSIGNED(T, N, x) AS(UNSIGNED(T, N), x)

#define DEFINE_SIGNED(N, T) \
    BUILTIN u##T##N abs(T##N x) { return AS(u##T##N, __builtin_elementwise_abs(x)); } \
    BUILTIN u##T##N abs(u##T##N x) { return x; }
FOR_GENTYPES(FOR_SIGNED_TYPES, DEFINE_SIGNED)

#define DEFINE_BASICS(N, T) \
    BUILTIN T##N min(T##N x, T##N y) { return __builtin_elementwise_min(x, y); } \
    BUILTIN T##N max(T##N x, T##N y) { return __builtin_elementwise_max(x, y); } \
    BUILTIN T##N clamp(T##N x, T##N low, T##N high) { return min(max(x, low), high); } \
    BUILTIN T##N add_sat(T##N x, T##N y) { return __builtin_elementwise_add_sat(x, y); } \
    BUILTIN T##N sub_sat(T##N x, T##N y) { return __builtin_elementwise_sub_sat(x, y); } \
    BUILTIN T##N hadd(T##N x, T##N y) { return (x & y) + ((x ^ y) >> 1); } \
    BUILTIN T##N rhadd(T##N x, T##N y) { return (x | y) - ((x ^ y) >> 1); } \
    BUILTIN T##N clz(T##N x) { return __builtin_elementwise_clzg(x, (T##N)BITS(T)); } \
    BUILTIN T##N ctz(T##N x) { return __builtin_elementwise_ctzg(x, (T##N)BITS(T)); } \
    BUILTIN T##N popcount(T##N x) { return __builtin_elementwise_popcount(x); } \
    BUILTIN T##N rotate(T##N x, T##N count) { return __builtin_elementwise_fshl(x, x, count); } \
    BUILTIN UNSIGNED(T, N) abs_diff(T##N x, T##N y) \
    { \
        return AS_UNSIGNED(T, N, max(x, y)) - AS_UNSIGNED(T, N, min(x, y)); \
    }
FOR_GENTYPES(FOR_INTEGER_TYPES, DEFINE_BASICS)
FOR_VECTOR_TYPES(FOR_INTEGER_TYPES, BROADCAST_VS, min)
FOR_VECTOR_TYPES(FOR_INTEGER_TYPES, BROADCAST_VS, max)
FOR_VECTOR_TYPES(FOR_INTEGER_TYPES, BROADCAST_VSS, clamp)

/* Plain arithmetic, so that the vectorizer follows strides through the indices that these compute. */
#define DEFINE_24_BIT(N, T) \
    BUILTIN T##N mul24(T##N x, T##N y) { return x * y; } \
    BUILTIN T##N mad24(T##N x, T##N y, T##N z) { return x * y + z; }
FOR_WIDTHS(DEFINE_24_BIT, int)
FOR_WIDTHS(DEFINE_24_BIT, uint)

#define DEFINE_BY_WIDENING(N, T) \
    BUILTIN T##N mul_hi(T##N x, T##N y) { return CAST(T, N, WIDEN(T, N, x) * WIDEN(T, N, y) >> BITS(T)); } \
    BUILTIN T##N mad_sat(T##N x, T##N y, T##N z) \
    { \
        JOIN(WIDER_##T, N) exact = WIDEN(T, N, x) * WIDEN(T, N, y) + WIDEN(T, N, z); \
        return CAST(T, N, clamp(exact, (WIDER_##T)LOWEST(T), (WIDER_##T)HIGHEST(T))); \
    } \
    BUILTIN JOIN(WIDER_##T, N) upsample(T##N high, UNSIGNED(T, N) low) \
    { \
        return WIDEN(T, N, high) << BITS(T) | WIDEN(T, N, low); \
    }
FOR_GENTYPES(FOR_NARROW_TYPES, DEFINE_BY_WIDENING)

/* Vector units have no 128-bit product, so it is made of four 64-bit ones. */
#define DEFINE_64_BIT(N) \
    BUILTIN ulong##N mul_hi(ulong##N x, ulong##N y) \
    { \
        const ulong low = UINT_MAX; \
        ulong##N middle = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32); \
        ulong##N other_middle = (x & low) * (y >> 32) + (middle & low); \
        return (x >> 32) * (y >> 32) + (middle >> 32) + (other_middle >> 32); \
    } \
    BUILTIN long##N mul_hi(long##N x, long##N y) \
    { \
        ulong##N correction = as_ulong##N(x >> 63 & y) + as_ulong##N(y >> 63 & x); \
        return as_long##N(mul_hi(as_ulong##N(x), as_ulong##N(y)) - correction); \
    } \
    BUILTIN ulong##N mad_sat(ulong##N x, ulong##N y, ulong##N z) \
    { \
        return mul_hi(x, y) != 0 ? ULONG_MAX : add_sat(x * y, z); \
    } \
    BUILTIN long##N mad_sat(long##N x, long##N y, long##N z) \
    { \
        ulong##N low = as_ulong##N(x) * as_ulong##N(y) + as_ulong##N(z); \
        long##N high = mul_hi(x, y) + (z >> 63) + (low < as_ulong##N(z) ? 1L : 0L); \
        return high == as_long##N(low) >> 63 ? as_long##N(low) : high >> 63 ^ LONG_MAX; \
    }
FOR_WIDTHS(DEFINE_64_BIT)

#define DEFINE_MAD_HI(N, T) \
    BUILTIN T##N mad_hi(T##N x, T##N y, T##N z) \
    { \
        UNSIGNED(T, N) wrapped = AS_UNSIGNED(T, N, mul_hi(x, y)) + AS_UNSIGNED(T, N, z); \
        return AS(T##N, wrapped); \
    }
FOR_GENTYPES(FOR_INTEGER_TYPES, DEFINE_MAD_HI)
