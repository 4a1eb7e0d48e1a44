/* cl_khr_extended_bit_ops. */
#include "compiler/builtins/generate.h"

/* The lowest `count` bits. A shift by the whole width would wrap to none. */
#define LOW_BITS(T, count) ((T)(count == 0 ? 0 : HIGHEST(T) >> (BITS(T) - count)))

/* T is a signed type, and u##T its unsigned twin. */
#define DEFINE_BIT_FIELDS(N, T) \
    BUILTIN u##T##N bitfield_insert(u##T##N base, u##T##N field, uint offset, uint count) \
    { \
        u##T##N mask = (u##T)(LOW_BITS(u##T, count) << offset); \
        return (base & ~mask) | (field << (u##T)offset & mask); \
    } \
    BUILTIN T##N bitfield_insert(T##N base, T##N field, uint offset, uint count) \
    { \
        return as_##T##N(bitfield_insert(as_u##T##N(base), as_u##T##N(field), offset, count)); \
    } \
    BUILTIN u##T##N bitfield_extract_unsigned(u##T##N base, uint offset, uint count) \
    { \
        return base >> (u##T)offset & LOW_BITS(u##T, count); \
    } \
    BUILTIN u##T##N bitfield_extract_unsigned(T##N base, uint offset, uint count) \
    { \
        return bitfield_extract_unsigned(as_u##T##N(base), offset, count); \
    } \
    BUILTIN T##N bitfield_extract_signed(T##N base, uint offset, uint count) \
    { \
        T##N at_top = base << (T)(BITS(T) - offset - count); \
        return count == 0 ? (T##N)0 : at_top >> (T)(BITS(T) - count); \
    } \
    BUILTIN T##N bitfield_extract_signed(u##T##N base, uint offset, uint count) \
    { \
        return bitfield_extract_signed(as_##T##N(base), offset, count); \
    }
FOR_GENTYPES(FOR_SIGNED_TYPES, DEFINE_BIT_FIELDS)

#define DEFINE_BIT_REVERSE(N, T) BUILTIN T##N bit_reverse(T##N x) { return __builtin_elementwise_bitreverse(x); }
FOR_GENTYPES(FOR_INTEGER_TYPES, DEFINE_BIT_REVERSE)
