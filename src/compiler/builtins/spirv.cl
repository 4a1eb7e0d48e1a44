/* The instructions that SPIR-V's translator leaves as calls of its own names, not of OpenCL C's built-ins. */
#include "compiler/builtins/generate.h"

/* SPIR-V's integers have no sign: the instruction says how to read each operand. */
#define DEFINE_DOT(name, signs, R, A, B) \
    BUILTIN R __spirv_##name##KHR_R##R(char4 a, char4 b) { return dot(as_##A##4(a), as_##B##4(b)); } \
    BUILTIN R __spirv_##name##KHR_R##R(int a, int b, int format) { return dot_4x8packed_##signs##_##R(a, b); } \
    BUILTIN R __spirv_##name##AccSatKHR_R##R(char4 a, char4 b, int sum) \
    { \
        return dot_acc_sat(as_##A##4(a), as_##B##4(b), (R)sum); \
    } \
    BUILTIN R __spirv_##name##AccSatKHR_R##R(int a, int b, int sum, int format) \
    { \
        return dot_acc_sat_4x8packed_##signs##_##R(a, b, sum); \
    }
DEFINE_DOT(SDot, ss, int, char, char)
DEFINE_DOT(UDot, uu, uint, uchar, uchar)
DEFINE_DOT(SUDot, su, int, char, uchar)
