#include "generator/values.h"
#include <math.h>

union pun {
    uint64_t bits;
    double real;
    uint32_t single_bits;
    float single;
};

unsigned size_of(enum scalar type)
{
    return type == FLOAT ? 4 : type == DOUBLE ? 8 : 1u << type / 2;
}

bool is_real(enum scalar type)
{
    return type >= FLOAT;
}

bool is_signed(enum scalar type)
{
    return !is_real(type) && type % 2 == 0;
}

double to_real(uint64_t value)
{
    return (union pun){ .bits = value }.real;
}

uint64_t from_real(double real)
{
    return (union pun){ .real = real }.bits;
}

uint64_t wrap(enum scalar type, uint64_t integer)
{
    unsigned spare = 64 - 8 * size_of(type);
    return is_signed(type) ? (uint64_t)((int64_t)(integer << spare) >> spare) : integer << spare >> spare;
}

uint64_t to_bits(enum scalar type, uint64_t value)
{
    if (type == FLOAT)
        return (union pun){ .single = (float)to_real(value) }.single_bits;
    return type == DOUBLE ? value : wrap(type | 1, value);
}

uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

static __int128 widen(enum scalar type, uint64_t value)
{
    return is_signed(type) ? (__int128)(int64_t)value : (__int128)value;
}

/* A double has over twice a float's digits, so rounding a sum or a product twice does no harm. */
static bool round_to(enum scalar type, double real, uint64_t *result)
{
    *result = from_real(type == FLOAT ? (float)real : real);
    return isfinite(to_real(*result));
}

bool convert(enum scalar to, enum scalar from, uint64_t value, uint64_t *result)
{
    if (is_real(from) && is_real(to))
        return round_to(to, to_real(value), result);
    if (is_real(to))
        return round_to(to, to == FLOAT ? (float)widen(from, value) : (double)widen(from, value), result);
    if (!is_real(from)) {
        *result = wrap(to, value);
        return true;
    }
    if (fabs(to_real(value)) >= 0x1p64)
        return false;
    __int128 whole = (__int128)to_real(value);
    *result = wrap(to, (uint64_t)whole);
    return widen(to, *result) == whole;
}

#define COMPARE(op, a, b)      \
    ((op) == LT   ? (a) < (b)  \
     : (op) == LE ? (a) <= (b) \
     : (op) == GT ? (a) > (b)  \
     : (op) == GE ? (a) >= (b) \
                  : ((a) == (b)) == ((op) == EQ))

static bool operate_on_reals(enum operation op, enum scalar type, double a, double b, uint64_t *result)
{
    if (op < LT)
        return round_to(type, op == ADD ? a + b : op == SUB ? a - b : a * b, result);
    *result = COMPARE(op, a, b);
    return true;
}

bool operate(enum operation op, struct type type, uint64_t a, uint64_t b, uint64_t *result)
{
    if (is_real(type.scalar))
        return operate_on_reals(op, type.scalar, to_real(a), to_real(b), result);

    enum scalar promoted = type.lanes == 1 && type.scalar < INT ? INT : type.scalar;
    unsigned shift = b & (8 * size_of(promoted) - 1);
    __int128 x = widen(type.scalar, a), y = widen(type.scalar, b), exact;
    if ((op == DIV || op == REM) && (y == 0 || widen(promoted, wrap(promoted, (uint64_t)(x / y))) != x / y))
        return false;
    switch (op) {
    case ADD: exact = x + y; break;
    case SUB: exact = x - y; break;
    case MUL: exact = (__int128)((unsigned __int128)x * (unsigned __int128)y); break;
    case DIV: exact = x / y; break;
    case REM: exact = x % y; break;
    case AND: exact = x & y; break;
    case OR:  exact = x | y; break;
    case XOR: exact = x ^ y; break;
    case SHL: exact = widen(promoted, wrap(promoted, a << shift)); break;
    case SHR: exact = x >> shift; break;
    case MIN: exact = x < y ? x : y; break;
    case MAX: exact = x > y ? x : y; break;
    default:  *result = COMPARE(op, x, y); return true;
    }
    *result = wrap(type.scalar, (uint64_t)exact);
    return !is_signed(promoted) || widen(promoted, wrap(promoted, (uint64_t)exact)) == exact;
}
