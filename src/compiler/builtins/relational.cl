/* Relational functions. The language's own operators already give 1 for a true scalar and -1 for a true component. */
#include "compiler/builtins/generate.h"

#define MAGNITUDE __builtin_elementwise_abs
#define SMALLEST_NORMAL_half HALF_MIN
#define SMALLEST_NORMAL_float FLT_MIN
#define SMALLEST_NORMAL_double DBL_MIN

#define DEFINE_TESTS(N, T, R) \
    BUILTIN R isequal(T##N x, T##N y) { return x == y; } \
    BUILTIN R isnotequal(T##N x, T##N y) { return x != y; } \
    BUILTIN R isgreater(T##N x, T##N y) { return x > y; } \
    BUILTIN R isgreaterequal(T##N x, T##N y) { return x >= y; } \
    BUILTIN R isless(T##N x, T##N y) { return x < y; } \
    BUILTIN R islessequal(T##N x, T##N y) { return x <= y; } \
    BUILTIN R islessgreater(T##N x, T##N y) { return (x < y) | (x > y); } \
    BUILTIN R isordered(T##N x, T##N y) { return (x == x) & (y == y); } \
    BUILTIN R isunordered(T##N x, T##N y) { return (x != x) | (y != y); } \
    BUILTIN R isnan(T##N x) { return x != x; } \
    BUILTIN R isinf(T##N x) { return MAGNITUDE(x) == HIGHEST(T); } \
    BUILTIN R isfinite(T##N x) { return MAGNITUDE(x) < HIGHEST(T); } \
    BUILTIN R isnormal(T##N x) { return isfinite(x) & (MAGNITUDE(x) >= SMALLEST_NORMAL_##T); } \
    BUILTIN R signbit(T##N x) { return AS(SIGNED(T, N), x) < (SIGNED(T, N))0; }
#define DEFINE_SCALAR_TESTS(T) DEFINE_TESTS(, T, int)
#define DEFINE_VECTOR_TESTS(N, T) DEFINE_TESTS(N, T, SIGNED(T, N))
FOR_FLOAT_TYPES(DEFINE_SCALAR_TESTS)
FOR_VECTOR_TYPES(FOR_FLOAT_TYPES, DEFINE_VECTOR_TESTS)

/* Component by component, because vector reductions do not split into scalars. */
#define COMBINE(i, op) signs op x[i]
#define DEFINE_SCALAR_VOTES(T) \
    BUILTIN int any(T x) { return AS(SIGNED(T, ), x) < 0; } \
    BUILTIN int all(T x) { return any(x); }
#define DEFINE_VECTOR_VOTES(N, T) \
    BUILTIN int any(T##N x) { T signs = 0; return COMPONENTS(N, COMBINE, |=), any(signs); } \
    BUILTIN int all(T##N x) { T signs = -1; return COMPONENTS(N, COMBINE, &=), any(signs); }
FOR_INTEGER_TYPES(DEFINE_SCALAR_VOTES)
FOR_VECTOR_TYPES(FOR_INTEGER_TYPES, DEFINE_VECTOR_VOTES)

/* A scalar condition is true unless it is zero, and a component if its top bit is set: just as for `?:`. */
#define DEFINE_SELECTS(N, T) \
    BUILTIN T##N select(T##N a, T##N b, SIGNED(T, N) condition) { return condition ? b : a; } \
    BUILTIN T##N select(T##N a, T##N b, UNSIGNED(T, N) condition) { return condition ? b : a; } \
    BUILTIN T##N bitselect(T##N a, T##N b, T##N mask) \
    { \
        typedef UNSIGNED(T, N) bits; \
        bits chosen = AS(bits, a) ^ ((AS(bits, a) ^ AS(bits, b)) & AS(bits, mask)); \
        return AS(T##N, chosen); \
    }
FOR_GENTYPES(FOR_TYPES, DEFINE_SELECTS)
