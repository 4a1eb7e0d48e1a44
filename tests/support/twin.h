/* TWIN_TEST(name, { body }) compiles one text both as a kernel and as C, runs both over ranges of awkward shapes, and
 * expects the same output. The body may not use barriers, and sees:
 *
 *     uint *out         TWIN_SLOTS elements for each work-item, which start as a copy of `in`
 *     const uint *in    as many scattered values
 *     int n             a little under the number of work-items
 *     int i             the work-item's number, from zero */
#pragma once
#include "support/test.h"

enum { TWIN_SLOTS = 16 };

typedef void twin(uint *out, const uint *in, int n, int i);
void compare_twins(struct fixture *t, const char *functions, const char *body, twin *on_host);

#define TWIN_TEST(name, ...) DEFINE_TWINS(name, "", #__VA_ARGS__, __VA_ARGS__)

/* For a body that calls what TWIN_FUNCTIONS defined under the same name. In those, `global` means nothing to C. */
#define TWIN_TEST_WITH_CALLS(name, ...) DEFINE_TWINS(name, name##_functions, #__VA_ARGS__, __VA_ARGS__)
#define TWIN_FUNCTIONS(name, ...)                        \
    static const char name##_functions[] = #__VA_ARGS__; \
    __VA_ARGS__

#define DEFINE_TWINS(name, functions, text, ...)                                                                    \
    static void name##_on_host(__attribute__((unused)) uint *out, __attribute__((unused)) const uint *in,           \
                               __attribute__((unused)) int n, __attribute__((unused)) int i) __VA_ARGS__ TEST(name) \
    {                                                                                                               \
        compare_twins(t, functions, text, name##_on_host);                                                          \
    }

/* As much of OpenCL C as the bodies need. */
typedef unsigned char uchar;
typedef uchar uchar4 __attribute__((ext_vector_type(4)));
typedef uint uint2 __attribute__((ext_vector_type(2)));
typedef uint uint3 __attribute__((ext_vector_type(3)));
typedef uint uint4 __attribute__((ext_vector_type(4)));
typedef float float4 __attribute__((ext_vector_type(4)));

size_t get_global_id(uint dimension), get_global_size(uint dimension), get_global_offset(uint dimension);
size_t get_local_id(uint dimension), get_local_size(uint dimension);
size_t get_group_id(uint dimension), get_num_groups(uint dimension);

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define clamp(x, low, high) min(max(x, low), high)
