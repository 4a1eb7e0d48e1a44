/* Conversions between all types in each rounding mode, and loads and stores of half, against exact arithmetic. */
#include "support/reals.h"
#include "support/test.h"

#include <math.h>

enum { SAMPLES = 1024 };

static const struct mode {
    const char *suffix;
    long double (*to_whole)(long double);
} modes[] = { { "" }, { "_rte", rintl }, { "_rtz", truncl }, { "_rtp", ceill }, { "_rtn", floorl } };

static const struct type {
    const char *name;
    int bits;
    bool is_signed;
    const struct real_type *real; /* or NULL */
} types[] = {
    { "char", 8, true },
    { "uchar", 8 },
    { "short", 16, true },
    { "ushort", 16 },
    { "int", 32, true },
    { "uint", 32 },
    { "long", 64, true },
    { "ulong", 64 },
    { "half", .real = &real_types[HALF] },
    { "float", .real = &real_types[FLOAT] },
    { "double", .real = &real_types[DOUBLE] },
};

static long double from_bits(const struct type *type, uint64_t bits)
{
    if (type->real)
        return load_real(type->real, &bits, 0);
    int spare = 64 - type->bits;
    return type->is_signed ? (long double)((int64_t)(bits << spare) >> spare) : bits << spare >> spare;
}

/* Half of the samples lie around powers of 2, where types end and where ties are. */
static cl_ulong sample_bits(const struct type *type, size_t i)
{
    uint64_t any = scramble(i), bits = 0, power = (uint64_t)1 << any % 64;
    uint64_t near = power + (any & 64 ? power >> 11 : any & 128 ? power >> 24 : 0) + (any >> 8) % 3 - 1;
    if (!type->real)
        return i < SAMPLES / 2 ? any >> any % 61 : i % 2 ? -near : near;
    long double x = i < SAMPLES / 2 ? sample_real(type->real, i) : (i % 2 ? -0.5L : 0.5L) * near * (1 + (any >> 63));
    store_real(type->real, &bits, 0, x);
    return bits;
}

static long double round_to(const struct real_type *type, long double x, const struct mode *mode)
{
    if (!isfinite(x))
        return x;
    long double (*to_whole)(long double) = mode->to_whole ? mode->to_whole : rintl;
    long double unit = unit_in_last_place(type, x), rounded = to_whole(x / unit) * unit;
    long double overflow = ldexpl(1, type->max_exponent), largest = overflow - ldexpl(overflow, -type->digits);
    if (fabsl(rounded) < overflow)
        return rounded;
    return copysignl(to_whole(copysignl(0.75L, x)) ? INFINITY : largest, x);
}

static void expect_same(long double x, long double got, long double want)
{
    EXPECT_THAT(isnan(want) ? isnan(got) : got == want && !signbit(got) == !signbit(want),
                "%.21Lg gave %.21Lg, not %.21Lg", x, got, want);
}

static void check_to_integer(const struct type *from, const struct type *to, const struct mode *mode, bool saturates,
                             long double x, long double got)
{
    long double whole = mode->to_whole ? mode->to_whole(x) : truncl(x);
    long double lowest = to->is_signed ? -ldexpl(1, to->bits - 1) : 0, highest = lowest + ldexpl(1, to->bits) - 1;
    if (saturates || (whole >= lowest && whole <= highest))
        expect_same(x, got, isnan(x) ? 0 : fminl(fmaxl(whole, lowest), highest) + 0);
    else if (!from->real)
        expect_same(x, got, from_bits(to, x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x));
}

#define FOR_CONVERSIONS(to, mode, saturates)                                       \
    for (const struct type *to = types; to < types + COUNT(types); to++)           \
        for (const struct mode *mode = modes; mode < modes + COUNT(modes); mode++) \
            FOR(saturates, to->real ? 1 : 2)

/* One kernel does every conversion from a type. Each result goes to a slot of its own. */
static void check_conversions_from(struct fixture *t, const struct type *from, const char *width, const char *component)
{
    const char *body = "";
    size_t count = 0;
    FOR_CONVERSIONS(to, mode, saturates)
    body = text(t, "%s *(global %s *)&out[%zu + i] = convert_%s%s%s%s(x)%s;", body, to->name, count++ * SAMPLES,
                to->name, width, saturates ? "_sat" : "", mode->suffix, component);
    const char *source = text(t,
                              "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                              "kernel void k(global ulong *out, global const ulong *in) {"
                              "  size_t i = get_global_id(0); %s%s x = 0; x%s = *(global const %s *)&in[i]; %s }",
                              from->name, width, component, from->name, body);
    cl_ulong in[SAMPLES], *out = allocate(t, count * sizeof in);
    FOR(i, SAMPLES)
        in[i] = sample_bits(from, i);
    run(t, build(t, source), RANGE(SAMPLES), OUT_N(out, count * SAMPLES), IN(in));

    FOR_CONVERSIONS(to, mode, saturates)
    {
        trying("convert_%s%s%s%s(%s)", to->name, width, saturates ? "_sat" : "", mode->suffix, from->name);
        FOR(i, SAMPLES) {
            long double x = from_bits(from, in[i]), got = from_bits(to, *out++);
            if (to->real)
                expect_same(x, got, round_to(to->real, x, mode));
            else
                check_to_integer(from, to, mode, saturates, x, got);
        }
    }
}

TEST(scalars_convert_in_every_mode)
{
    FOR(from, COUNT(types))
        check_conversions_from(t, &types[from], "", "");
}

TEST(vectors_convert_in_every_mode)
{
    FOR(from, COUNT(types))
        check_conversions_from(t, &types[from], "3", ".y");
}

TEST(every_half_loads_exactly)
{
    enum { HALVES = 1 << 16 };
    cl_ushort *in = allocate(t, HALVES * sizeof *in);
    cl_float *out = allocate(t, HALVES * sizeof *out);
    FOR(i, HALVES)
        in[i] = i;
    cl_kernel k = build(t, "kernel void k(global float4 *out, global const half *in)"
                           "{ out[get_global_id(0)] = vload_half4(get_global_id(0), in); }");
    run(t, k, RANGE(HALVES / 4), OUT_N(out, HALVES), IN_N(in, HALVES));
    FOR(i, HALVES)
        expect_same(i, out[i], load_real(&real_types[HALF], in, i));
}

static void check_half_store(struct fixture *t, const struct type *from, const struct mode *mode)
{
    trying("vstore_half%s(%s)", mode->suffix, from->name);
    cl_ulong in[SAMPLES];
    cl_ushort out[SAMPLES] = { 0 };
    FOR(i, SAMPLES)
        in[i] = sample_bits(from, i);
    const char *source = text(t,
                              "kernel void k(global half *out, global const ulong *in)"
                              "{ size_t i = get_global_id(0); vstore_half%s(*(global const %s *)&in[i], i, out); }",
                              mode->suffix, from->name);
    run(t, build(t, source), RANGE(SAMPLES), OUT(out), IN(in));
    FOR(i, SAMPLES) {
        long double x = from_bits(from, in[i]);
        expect_same(x, load_real(&real_types[HALF], out, i), round_to(&real_types[HALF], x, mode));
    }
}

TEST(halves_are_stored_in_every_mode)
{
    FOR(from, COUNT(types))
        FOR(mode, types[from].real && types[from].real->size > 2 ? COUNT(modes) : 0)
            check_half_store(t, &types[from], &modes[mode]);
}

TEST(only_the_aligned_forms_pad_three_halves)
{
    cl_ushort in[12], packed[12] = { 0 }, padded[12] = { 0 };
    FOR(i, 12)
        in[i] = 0x3c00 + i;
    cl_kernel k = build(t, "kernel void k(global half *packed, global half *padded, global const half *in) {"
                           "  size_t i = get_global_id(0);"
                           "  vstore_half3(vloada_half3(i, in), i, packed);"
                           "  vstorea_half3(vload_half3(i, in), i, padded); }");
    run(t, k, RANGE(3), OUT(packed), OUT(padded), IN(in));
    EXPECT_EACH(packed, 12, i < 9 ? in[i / 3 * 4 + i % 3] : 0);
    EXPECT_EACH(padded, 12, i % 4 < 3 ? in[i / 4 * 3 + i % 4] : 0);
}
