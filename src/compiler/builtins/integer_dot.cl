/* cl_khr_integer_dot_product. */
#include "compiler/builtins/generate.h"

/* The first component is in the lowest byte. Shifts keep each lane 32 bits wide, where a cast would not. */
#define UNPACK(T, word) CAST(T, 4, (uint4)word >> (uint4)(0, 8, 16, 24))

#define DEFINE_DOT(signs, R, A, B) \
    BUILTIN R dot(A##4 a, B##4 b) \
    { \
        int4 products = CAST(int, 4, a) * CAST(int, 4, b); \
        return products.x + products.y + products.z + products.w; \
    } \
    BUILTIN R dot_acc_sat(A##4 a, B##4 b, R sum) { return add_sat(dot(a, b), sum); } \
    BUILTIN R dot_4x8packed_##signs##_##R(uint a, uint b) { return dot(UNPACK(A, a), UNPACK(B, b)); } \
    BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint a, uint b, R sum) \
    { \
        return dot_acc_sat(UNPACK(A, a), UNPACK(B, b), sum); \
    }
DEFINE_DOT(uu, uint, uchar, uchar)
DEFINE_DOT(ss, int, char, char)
DEFINE_DOT(us, int, uchar, char)
DEFINE_DOT(su, int, char, uchar)
