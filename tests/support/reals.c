#include "support/reals.h"

#include <math.h>

const struct real_type real_types[] = {
    [HALF] = { "half", 2, 11, 16 },
    [FLOAT] = { "float", 4, 24, 128 },
    [DOUBLE] = { "double", 8, 53, 1024 },
};

long double load_real(const struct real_type *type, const void *array, size_t index)
{
    switch (type->size) {
    case 2:  return ((const _Float16 *)array)[index];
    case 4:  return ((const float *)array)[index];
    default: return ((const double *)array)[index];
    }
}

void store_real(const struct real_type *type, void *array, size_t index, long double value)
{
    switch (type->size) {
    case 2:  ((_Float16 *)array)[index] = (_Float16)value; break;
    case 4:  ((float *)array)[index] = (float)value; break;
    default: ((double *)array)[index] = (double)value;
    }
}

long double unit_in_last_place(const struct real_type *type, long double x)
{
    int exponent = ilogbl(x), lowest = 2 - type->max_exponent;
    return ldexpl(1, (exponent < lowest ? lowest : exponent) - type->digits + 1);
}

double ulp_error(const struct real_type *type, long double got, long double exact)
{
    if (isnan(got) || isnan(exact))
        return isnan(got) && isnan(exact) ? 0 : INFINITY;
    if (exact == 0 || isinf(exact))
        return got == exact && !signbit(got) == !signbit(exact) ? 0 : INFINITY;

    /* Infinity stands for the first power of 2 that is too large, and for everything beyond. */
    long double overflow = ldexpl(1, type->max_exponent);
    exact = fmaxl(-overflow, fminl(exact, overflow));
    got = fmaxl(-overflow, fminl(got, overflow));
    return (double)(fabsl(got - exact) / unit_in_last_place(type, nextafterl(exact, 0)));
}

uint64_t scramble(uint64_t x)
{
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u + 1;
    return x ^ x >> 32;
}

static long double edge(const struct real_type *type, uint64_t index)
{
    long double epsilon = unit_in_last_place(type, 1), tiniest = unit_in_last_place(type, 0);
    long double largest = ldexpl(2 - epsilon, type->max_exponent - 1), min_normal = tiniest / epsilon;
    const long double magnitudes[EDGE_COUNT / 2] = {
        0,
        tiniest,
        min_normal - tiniest,
        min_normal,
        0.25,
        0.5,
        1 - epsilon / 2,
        1,
        1 + epsilon,
        1.5,
        2,
        2.5,
        3,
        1 / epsilon + 1,
        2 / epsilon + 2,
        largest,
        INFINITY,
        NAN,
    };
    return magnitudes[index / 2];
}

static long double magnitude(const struct real_type *type, uint64_t index)
{
    uint64_t choice = scramble(index);
    long double unit = ldexpl(scramble(choice), -64);
    int any = (int)(choice >> 40), range = 2 * type->max_exponent + type->digits;
    switch (choice % 9) {
    case 0:
    case 1:  return ldexpl(1 + unit, type->max_exponent - 1 - any % range);
    case 2:
    case 3:  return ldexpl(1 + unit, any % 12 - 6);
    case 4:  return ldexpl(1 + unit, any % 64 - 24);
    case 5:  return unit * (type->max_exponent + type->digits) * 1.1L;
    case 6:  return 1 + ldexpl(unit - 0.5L, -(any % type->digits));
    case 7:  return (int)(choice >> 8 & 255) + ldexpl(unit - 0.5L, -(any % type->digits)); /* beside a pole or a zero */
    default: return rintl(ldexpl(unit, any % 32)) * (choice & 8 ? M_PI_2l : 0.5L);
    }
}

long double sample_real(const struct real_type *type, uint64_t index)
{
    long double x = index < EDGE_COUNT ? edge(type, index) : magnitude(type, index);
    union {
        _Float16 h;
        float f;
        double d;
    } rounded;
    store_real(type, &rounded, 0, index % 2 ? -x : x);
    return load_real(type, &rounded, 0);
}
