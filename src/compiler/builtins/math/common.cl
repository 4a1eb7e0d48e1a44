/* The common functions. */
#include "compiler/builtins/math/operations.h"

#pragma OPENCL FP_CONTRACT ON

/* clang-format off */
#define DEFINE_COMMON(N, T) \
    /* As fmin(fmax(x, low), high). The tests for NaN vanish for constant bounds and leave loops for uniform ones. */ \
    BUILTIN T##N clamp(T##N x, T##N low, T##N high) \
    { \
        T##N raised = x > low ? x : low; \
        raised = IS_NAN(low) ? x : raised; \
        T##N lowered = raised < high ? raised : high; \
        return IS_NAN(high) ? raised : lowered; \
    } \
    BUILTIN T##N max(T##N x, T##N y) { return FLUSHED(T, AT_LEAST(x, y)); } \
    BUILTIN T##N min(T##N x, T##N y) { return FLUSHED(T, AT_MOST(x, y)); } \
    BUILTIN T##N degrees(T##N angle) { return angle * (T)(180 / M_PI); } \
    BUILTIN T##N radians(T##N angle) { return angle * (T)(M_PI / 180); } \
    BUILTIN T##N mix(T##N x, T##N y, T##N share) { return x + (y - x) * share; } \
    BUILTIN T##N sign(T##N x) { return IS_NAN(x) ? (T##N)0 : x == 0 ? x : COPYSIGN((T##N)1, x); } \
    BUILTIN T##N step(T##N edge, T##N x) { return x < edge ? (T##N)0 : (T##N)1; } \
    BUILTIN T##N smoothstep(T##N low, T##N high, T##N x) \
    { \
        T##N t = clamp((x - low) / (high - low), (T##N)0, (T##N)1); \
        return t * t * (3 - 2 * t); \
    }
/* clang-format on */

FOR_GENTYPES(FOR_FLOAT_TYPES, DEFINE_COMMON)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_VSS, clamp)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_VS, max)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_VS, min)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_VVS, mix)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_SV, step)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, BROADCAST_SSV, smoothstep)
