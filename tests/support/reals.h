/* Half, float and double on the host, each seen as a long double, which holds them all with bits to spare. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct real_type {
    const char *name;
    size_t size;
    int digits, max_exponent; /* as FLT_MANT_DIG and FLT_MAX_EXP */
};
enum { HALF, FLOAT, DOUBLE, REAL_TYPE_COUNT };
extern const struct real_type real_types[REAL_TYPE_COUNT];

long double load_real(const struct real_type *type, const void *array, size_t index);
void store_real(const struct real_type *type, void *array, size_t index, long double value); /* rounds to nearest */

/* The value of the type's last bit near x. */
long double unit_in_last_place(const struct real_type *type, long double x);

/* How far `got` is from `exact`, in those units. A misplaced NaN or a zero of the wrong sign is infinitely far. */
double ulp_error(const struct real_type *type, long double got, long double exact);

/* A repeatable input. The first EDGE_COUNT are zeros, infinities, limits and the like; the others are spread over
 * every exponent, over moderate sizes, and around the points where functions vanish. */
enum { EDGE_COUNT = 36 };
long double sample_real(const struct real_type *type, uint64_t index);

uint64_t scramble(uint64_t x);
