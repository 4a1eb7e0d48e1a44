/* Compiles the file that THIS_FILE names twice: with `real` standing for double, then for float.
 *
 * Functions are written on scalars, without tables, and branch only to paths that few arguments take. `a * b + c` is
 * fused where the target can, and FMA is written where it must be. Polynomials come from coefficients.sollya. */
#pragma once
#include "compiler/builtins/math/operations.h"

#pragma OPENCL FP_CONTRACT ON

#define BY_PRECISION(for_float, for_double) JOIN(ARGUMENT_FOR_, real)(for_float, for_double)
#define ARGUMENT_FOR_float(for_float, for_double) for_float
#define ARGUMENT_FOR_double(for_float, for_double) for_double
#define IS_FLOAT BY_PRECISION(1, 0)

#define word BY_PRECISION(uint, ulong)
#define signed_word BY_PRECISION(int, long)
#define FRACTION_BITS BY_PRECISION(23, 52)
#define BIAS BY_PRECISION(127, 1023)
#define SIGN_BIT BITS_OF(-0.0f)
#define MIN_NORMAL BY_PRECISION(FLT_MIN, DBL_MIN)
#define EPSILON BY_PRECISION(FLT_EPSILON, DBL_EPSILON)

#define REAL(x) ((real)(x))
#define BITS_OF(x) AS(word, REAL(x))
#define FROM_BITS(bits) AS(real, (word)(bits))
#define TWO_TO_THE(n) FROM_BITS((word)((n) + BIAS) << FRACTION_BITS)

/* Adding this rounds a number to an integer, and leaves that in the sum's low bits. */
#define ROUNDER BY_PRECISION(0x1.8p23f, 0x1.8p52)

/* SLEEF's function of that name and accuracy, such as u35 for 3.5 ulp. */
#define SLEEF_1(name, accuracy, x) SLEEF_CALL(name, accuracy, (real), (x))
#define SLEEF_2(name, accuracy, x, y) SLEEF_CALL(name, accuracy, (real, real), (x, y))
#define SLEEF_NAME(name, accuracy) BY_PRECISION(sleef_##name##f_##accuracy, sleef_##name##d_##accuracy)
#define SLEEF_CALL(name, accuracy, parameters, arguments) \
    ({                                                    \
        PURE real SLEEF_NAME(name, accuracy) parameters;  \
        SLEEF_NAME(name, accuracy) arguments;             \
    })

/* c0 + c1 x + c2 x^2 + ... */
#define POLYNOMIAL(x, ...)                                               \
    ({                                                                   \
        const real coefficients[] = { __VA_ARGS__ };                     \
        polynomial(x, coefficients, sizeof coefficients / sizeof(real)); \
    })

/* clang-format off */

/* All other overloads of a function, from the one on a scalar `real`. Half is computed in float. */
#define OVERLOADS_1(name) BY_COMPONENTS_1(real, name, real) BY_PRECISION(HALF_1(name), )
#define OVERLOADS_2(name) BY_COMPONENTS_2(real, name, real, real) BY_PRECISION(HALF_2(name), )
#define OVERLOADS_WITH_INT(name) BY_COMPONENTS_2(real, name, real, int) BY_PRECISION(HALF_WITH_INT(name), )

#define HALF_1(name) BUILTIN half name(half x) { return (half)name((float)x); } BY_COMPONENTS_1(half, name, half)
#define HALF_2(name) \
    BUILTIN half name(half x, half y) { return (half)name((float)x, (float)y); } \
    BY_COMPONENTS_2(half, name, half, half)
#define HALF_WITH_INT(name) \
    BUILTIN half name(half x, int n) { return (half)name((float)x, n); } BY_COMPONENTS_2(half, name, half, int)

/* Every overload of a function, from an expression in x and y. */
#define DEFINE_1(name, expression) BUILTIN real name(real x) { return expression; } OVERLOADS_1(name)
#define DEFINE_2(name, expression) BUILTIN real name(real x, real y) { return expression; } OVERLOADS_2(name)

/* The same for a function that only float has. */
#define DEFINE_FLOAT_1(name, expression) \
    BUILTIN float name(float x) { return expression; } BY_COMPONENTS_1(float, name, float)
#define DEFINE_FLOAT_2(name, expression) \
    BUILTIN float name(float x, float y) { return expression; } BY_COMPONENTS_2(float, name, float, float)

/* clang-format on */

#define real double
#include "compiler/builtins/math/real.h"
#include THIS_FILE
#undef real

#define real float
#include "compiler/builtins/math/real.h"
#include THIS_FILE
#undef real
