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

bool is_nan(enum scalar type, uint64_t bits)
{
    return type == FLOAT ? isnan((union pun){ .single_bits = bits }.single) : type == DOUBLE && isnan(to_real(bits));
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

/* A double has over twice a float's digits, so rounding a sum, a product or a quotient twice does no harm. */
static uint64_t round_to(enum scalar type, double real)
{
    return from_real(type == FLOAT ? (float)real : real);
}

uint64_t multiply_add(enum scalar type, bool is_fused, uint64_t a, uint64_t b, uint64_t c)
{
    double x = to_real(a), y = to_real(b), z = to_real(c);
    if (!is_fused)
        return round_to(type, to_real(round_to(type, x * y)) + z);
    return from_real(type == FLOAT ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z));
}

bool convert(enum scalar to, enum scalar from, uint64_t value, uint64_t *result)
{
    if (!is_real(from)) {
        __int128 exact = widen(from, value);
        *result = is_real(to) ? from_real(to == FLOAT ? (float)exact : (double)exact) : wrap(to, value);
        return true;
    }
    if (is_real(to)) {
        *result = round_to(to, to_real(value));
        return true;
    }
    if (!isless(fabs(to_real(value)), 0x1p64))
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

static uint64_t operate_on_reals(enum operation op, enum scalar type, double a, double b)
{
    if (op >= LT)
        return COMPARE(op, a, b);
    return round_to(type, op == ADD ? a + b : op == SUB ? a - b : op == MUL ? a * b : a / b);
}

static bool fits(enum scalar type, __int128 exact)
{
    return widen(type, wrap(type, (uint64_t)exact)) == exact;
}

static bool fits_24_bits(enum scalar type, __int128 exact)
{
    return fits(type, exact * 256);
}

bool operate(enum operation op, struct type type, uint64_t a, uint64_t b, uint64_t *result)
{
    if (is_real(type.scalar)) {
        *result = operate_on_reals(op, type.scalar, to_real(a), to_real(b));
        return true;
    }
    enum scalar promoted = type.lanes == 1 && type.scalar < INT ? INT : type.scalar;
    unsigned shift = b & (8 * size_of(promoted) - 1);
    __int128 x = widen(type.scalar, a), y = widen(type.scalar, b), exact;
    bool defined = op == DIV || op == REM ? y && fits(promoted, x / y)
                                          : op != MUL24 || (fits_24_bits(promoted, x) && fits_24_bits(promoted, y));
    switch (op) {
    case ADD:   exact = x + y; break;
    case SUB:   exact = x - y; break;
    case MUL24:
    case MUL:   exact = (__int128)((unsigned __int128)x * (unsigned __int128)y); break;
    case DIV:   exact = y ? x / y : x; break;
    case REM:   exact = y ? x % y : 0; break;
    case AND:   exact = x & y; break;
    case OR:    exact = x | y; break;
    case XOR:   exact = x ^ y; break;
    case SHL:   exact = widen(promoted, wrap(promoted, a << shift)); break;
    case SHR:   exact = x >> shift; break;
    case MIN:   exact = x < y ? x : y; break;
    case MAX:   exact = x > y ? x : y; break;
    default:    *result = COMPARE(op, x, y); return true;
    }
    *result = wrap(type.scalar, (uint64_t)exact);
    return defined && (!is_signed(promoted) || fits(promoted, exact));
}
