/* shuffle and shuffle2, from M components to N. A constant mask folds into plain moves. */
#include "compiler/builtins/generate.h"

#define FROM_ONE(i, M) x[mask[i] % M]

#define DEFINE_SHUFFLES(N, M, T) \
    BUILTIN T##N shuffle(T##M x, UNSIGNED(T, N) mask) { return (T##N)(COMPONENTS(N, FROM_ONE, M)); } \
    BUILTIN T##N shuffle2(T##M x, T##M y, UNSIGNED(T, N) mask) \
    { \
        return (mask & (UNSIGNED(T, N))M) != (UNSIGNED(T, N))0 ? shuffle(y, mask) : shuffle(x, mask); \
    }
#define DEFINE_FROM(M, T) \
    DEFINE_SHUFFLES(2, M, T) DEFINE_SHUFFLES(4, M, T) DEFINE_SHUFFLES(8, M, T) DEFINE_SHUFFLES(16, M, T)
#define DEFINE_ALL(T) DEFINE_FROM(2, T) DEFINE_FROM(4, T) DEFINE_FROM(8, T) DEFINE_FROM(16, T)
FOR_TYPES(DEFINE_ALL)
