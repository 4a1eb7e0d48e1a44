/* Macros that generate built-ins over types, widths and address spaces.
 *
 * A list calls a macro once for each of its members, with the member first and then any further arguments:
 *
 *     #define DEFINE_SQUARE(N, T) BUILTIN T##N square(T##N x) { return x * x; }
 *     FOR_GENTYPES(FOR_FLOAT_TYPES, DEFINE_SQUARE)
 *
 * A width N is empty for scalars, so T##N names the type either way. The preprocessor cannot nest a list in itself.
 *
 * Clang declares a built-in's overloads only when it finds no function of that name. So once a file defines one
 * overload, it may call only the overloads that it has already defined: others would be reached by conversion. */
#pragma once
#include "compiler/builtins/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable))

#define LIKELY(condition) __builtin_expect(condition, true)
#define UNLIKELY(condition) __builtin_expect(condition, false)

/* Pastes after expanding. */
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

/* clang-format off */

/* Lists */

#define FOR_VECTOR_WIDTHS(M, ...) \
    M(2, ##__VA_ARGS__) M(3, ##__VA_ARGS__) M(4, ##__VA_ARGS__) M(8, ##__VA_ARGS__) M(16, ##__VA_ARGS__)
#define FOR_WIDTHS(M, ...) M(, ##__VA_ARGS__) FOR_VECTOR_WIDTHS(M, ##__VA_ARGS__)

#define FOR_SIGNED_TYPES(M, ...) \
    M(char, ##__VA_ARGS__) M(short, ##__VA_ARGS__) M(int, ##__VA_ARGS__) M(long, ##__VA_ARGS__)
#define FOR_UNSIGNED_TYPES(M, ...) \
    M(uchar, ##__VA_ARGS__) M(ushort, ##__VA_ARGS__) M(uint, ##__VA_ARGS__) M(ulong, ##__VA_ARGS__)
#define FOR_INTEGER_TYPES(M, ...) FOR_SIGNED_TYPES(M, ##__VA_ARGS__) FOR_UNSIGNED_TYPES(M, ##__VA_ARGS__)
#define FOR_FLOAT_TYPES(M, ...) M(half, ##__VA_ARGS__) M(float, ##__VA_ARGS__) M(double, ##__VA_ARGS__)
#define FOR_TYPES(M, ...) FOR_INTEGER_TYPES(M, ##__VA_ARGS__) FOR_FLOAT_TYPES(M, ##__VA_ARGS__)

#define FOR_WRITABLE_SPACES(M, ...) \
    M(__private, ##__VA_ARGS__) M(__local, ##__VA_ARGS__) M(__global, ##__VA_ARGS__) M(__generic, ##__VA_ARGS__)
#define FOR_READABLE_SPACES(M, ...) FOR_WRITABLE_SPACES(M, ##__VA_ARGS__) M(__constant, ##__VA_ARGS__)

/* M(N, T, ...) for each type of a list, in every width or in every vector width. */
#define FOR_GENTYPES(TYPES, M, ...) TYPES(IN_EVERY_WIDTH, M, ##__VA_ARGS__)
#define FOR_VECTOR_TYPES(TYPES, M, ...) TYPES(IN_EVERY_VECTOR_WIDTH, M, ##__VA_ARGS__)
#define IN_EVERY_WIDTH(T, M, ...) FOR_WIDTHS(M, T, ##__VA_ARGS__)
#define IN_EVERY_VECTOR_WIDTH(T, M, ...) FOR_VECTOR_WIDTHS(M, T, ##__VA_ARGS__)

/* M(0, ...), M(1, ...) and so on for the N components of a vector, with commas between. */
#define COMPONENTS(N, M, ...) COMPONENTS_##N(M, ##__VA_ARGS__)
#define COMPONENTS_2(M, ...) M(0, ##__VA_ARGS__), M(1, ##__VA_ARGS__)
#define COMPONENTS_3(M, ...) COMPONENTS_2(M, ##__VA_ARGS__), M(2, ##__VA_ARGS__)
#define COMPONENTS_4(M, ...) COMPONENTS_3(M, ##__VA_ARGS__), M(3, ##__VA_ARGS__)
#define COMPONENTS_8(M, ...) COMPONENTS_4(M, ##__VA_ARGS__), \
    M(4, ##__VA_ARGS__), M(5, ##__VA_ARGS__), M(6, ##__VA_ARGS__), M(7, ##__VA_ARGS__)
#define COMPONENTS_16(M, ...) COMPONENTS_8(M, ##__VA_ARGS__), \
    M(8, ##__VA_ARGS__), M(9, ##__VA_ARGS__), M(10, ##__VA_ARGS__), M(11, ##__VA_ARGS__), \
    M(12, ##__VA_ARGS__), M(13, ##__VA_ARGS__), M(14, ##__VA_ARGS__), M(15, ##__VA_ARGS__)

/* Types */

/*                     signed unsigned  bits  lowest     highest */
#define TRAITS_char    char,  uchar,    8,    CHAR_MIN,  CHAR_MAX
#define TRAITS_uchar   char,  uchar,    8,    0,         UCHAR_MAX
#define TRAITS_short   short, ushort,   16,   SHRT_MIN,  SHRT_MAX
#define TRAITS_ushort  short, ushort,   16,   0,         USHRT_MAX
#define TRAITS_int     int,   uint,     32,   INT_MIN,   INT_MAX
#define TRAITS_uint    int,   uint,     32,   0,         UINT_MAX
#define TRAITS_long    long,  ulong,    64,   LONG_MIN,  LONG_MAX
#define TRAITS_ulong   long,  ulong,    64,   0,         ULONG_MAX
#define TRAITS_half    short, ushort,   16,   -INFINITY, INFINITY
#define TRAITS_float   int,   uint,     32,   -INFINITY, INFINITY
#define TRAITS_double  long,  ulong,    64,   -INFINITY, INFINITY

#define TRAIT(PICK, ...) PICK(__VA_ARGS__)
#define PICK_SIGNED(s, u, bits, lowest, highest) s
#define PICK_UNSIGNED(s, u, bits, lowest, highest) u
#define PICK_BITS(s, u, bits, lowest, highest) bits
#define PICK_LOWEST(s, u, bits, lowest, highest) lowest
#define PICK_HIGHEST(s, u, bits, lowest, highest) highest

/* The integer types as large as T##N. */
#define SIGNED(T, N) JOIN(TRAIT(PICK_SIGNED, TRAITS_##T), N)
#define UNSIGNED(T, N) JOIN(TRAIT(PICK_UNSIGNED, TRAITS_##T), N)
#define BITS(T) TRAIT(PICK_BITS, TRAITS_##T)
#define LOWEST(T) ((T)TRAIT(PICK_LOWEST, TRAITS_##T))
#define HIGHEST(T) ((T)TRAIT(PICK_HIGHEST, TRAITS_##T))

/* The same bits as another type. */
#define AS(TYPE, x) __builtin_astype(x, TYPE)

/* What a C cast to T does, for each of N components. */
#define CAST(T, N, x) JOIN(CAST_, N)(x, JOIN(T, N))
#define CAST_(x, TYPE) ((TYPE)(x))
#define CAST_2 __builtin_convertvector
#define CAST_3 __builtin_convertvector
#define CAST_4 __builtin_convertvector
#define CAST_8 __builtin_convertvector
#define CAST_16 __builtin_convertvector

/* Overloads made from others. R, A, B, C and P are the scalar types of the result and the parameters. */

/* Every vector overload, from the scalar one. */
#define BY_COMPONENTS_1(R, name, A) FOR_VECTOR_WIDTHS(VECTOR_OF_1, R, name, A)
#define BY_COMPONENTS_2(R, name, A, B) FOR_VECTOR_WIDTHS(VECTOR_OF_2, R, name, A, B)
#define BY_COMPONENTS_3(R, name, A, B, C) FOR_VECTOR_WIDTHS(VECTOR_OF_3, R, name, A, B, C)

#define CALL_1(i, name) name(a[i])
#define CALL_2(i, name) name(a[i], b[i])
#define CALL_3(i, name) name(a[i], b[i], c[i])
#define VECTOR_OF_1(N, R, name, A) \
    BUILTIN R##N name(A##N a) { return (R##N)(COMPONENTS(N, CALL_1, name)); }
#define VECTOR_OF_2(N, R, name, A, B) \
    BUILTIN R##N name(A##N a, B##N b) { return (R##N)(COMPONENTS(N, CALL_2, name)); }
#define VECTOR_OF_3(N, R, name, A, B, C) \
    BUILTIN R##N name(A##N a, B##N b, C##N c) { return (R##N)(COMPONENTS(N, CALL_3, name)); }

/* The overload on N components whose parameters are vectors (V) or scalars (S), from the one on vectors alone.
 * Use as FOR_VECTOR_TYPES(FOR_TYPES, BROADCAST_VS, max). */
#define BROADCAST_VS(N, T, name) BUILTIN T##N name(T##N a, T b) { return name(a, (T##N)b); }
#define BROADCAST_SV(N, T, name) BUILTIN T##N name(T a, T##N b) { return name((T##N)a, b); }
#define BROADCAST_VSS(N, T, name) BUILTIN T##N name(T##N a, T b, T c) { return name(a, (T##N)b, (T##N)c); }
#define BROADCAST_VVS(N, T, name) BUILTIN T##N name(T##N a, T##N b, T c) { return name(a, b, (T##N)c); }
#define BROADCAST_SSV(N, T, name) BUILTIN T##N name(T a, T b, T##N c) { return name((T##N)a, (T##N)b, c); }

/* Every overload, in every width and address space, of a function that stores a second result of type P.
 * They come from `scalar`, a function of another name that takes a private pointer last. */
#define WITH_POINTER_1(R, name, scalar, A, P) FOR_WRITABLE_SPACES(POINTER_FORMS_1, R, name, scalar, A, P)
#define WITH_POINTER_2(R, name, scalar, A, B, P) FOR_WRITABLE_SPACES(POINTER_FORMS_2, R, name, scalar, A, B, P)

#define STORING_CALL_1(i, scalar) result[i] = scalar(a[i], &part), second[i] = part
#define STORING_CALL_2(i, scalar) result[i] = scalar(a[i], b[i], &part), second[i] = part
#define SCALAR_BODY(R, P, call) { P part; R result = call; *out = part; return result; }
#define VECTOR_BODY(N, R, P, CALL, scalar) \
    { P part; P##N second; R##N result; COMPONENTS(N, CALL, scalar); *out = second; return result; }
#define POINTER_VECTOR_1(N, SPACE, R, name, scalar, A, P) \
    BUILTIN R##N name(A##N a, SPACE P##N *out) VECTOR_BODY(N, R, P, STORING_CALL_1, scalar)
#define POINTER_VECTOR_2(N, SPACE, R, name, scalar, A, B, P) \
    BUILTIN R##N name(A##N a, B##N b, SPACE P##N *out) VECTOR_BODY(N, R, P, STORING_CALL_2, scalar)
#define POINTER_FORMS_1(SPACE, R, name, scalar, A, P) \
    BUILTIN R name(A a, SPACE P *out) SCALAR_BODY(R, P, scalar(a, &part)) \
    FOR_VECTOR_WIDTHS(POINTER_VECTOR_1, SPACE, R, name, scalar, A, P)
#define POINTER_FORMS_2(SPACE, R, name, scalar, A, B, P) \
    BUILTIN R name(A a, B b, SPACE P *out) SCALAR_BODY(R, P, scalar(a, b, &part)) \
    FOR_VECTOR_WIDTHS(POINTER_VECTOR_2, SPACE, R, name, scalar, A, B, P)

/* clang-format on */
