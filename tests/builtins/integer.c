/* The integer built-ins, against 128-bit arithmetic on the host. */
#include "support/test.h"

typedef __int128 wide;

struct type {
    const char *name;
    int bits;
    bool is_signed;
};

static const struct type types[] = { { "char", 8, true }, { "uchar", 8 }, { "short", 16, true }, { "ushort", 16 },
                                     { "int", 32, true }, { "uint", 32 }, { "long", 64, true },  { "ulong", 64 } };

enum { EDGES = 7, CASES = 600 };

/* Each is an OpenCL C expression in x, y and z, and its value before it wraps to the type. */
#define FUNCTIONS(X)                                                                    \
    X(abs(x), x < 0 ? -x : x)                                                           \
    X(abs_diff(x, y), x < y ? y - x : x - y)                                            \
    X(add_sat(x, y), saturate(type, x + y))                                             \
    X(sub_sat(x, y), saturate(type, x - y))                                             \
    X(hadd(x, y), (x + y) >> 1)                                                         \
    X(rhadd(x, y), (x + y + 1) >> 1)                                                    \
    X(min(x, y), x < y ? x : y)                                                         \
    X(max(x, y), x < y ? y : x)                                                         \
    X(clamp(x, (S)3, (S)100), x < 3 ? 3 : x > 100 ? 100 : x)                            \
    X(clz(x), u ? __builtin_clzll(u) - (64 - bits) : bits)                              \
    X(ctz(x), u ? __builtin_ctzll(u) : bits)                                            \
    X(popcount(x), __builtin_popcountll(u))                                             \
    X(rotate(x, y), (wide)u << (y & (bits - 1)) | (wide)u >> (bits - (y & (bits - 1)))) \
    X(mul_hi(x, y), product(x, y) >> bits)                                              \
    X(mad_hi(x, y, z), (product(x, y) >> bits) + z)                                     \
    X(mad_sat(x, y, z), saturated_product(type, x, y, z))                               \
    X(bitselect(x, y, z), (x & ~z) | (y & z))                                           \
    X(bit_reverse(x), reversed(u, bits))                                                \
    X(bitfield_insert(x, y, 3, 4), (x & ~(wide)0x78) | (y & 15) << 3)                   \
    X(bitfield_insert(x, y, 0, 8 * sizeof(S)), y)                                       \
    X(bitfield_insert(x, y, 8 * sizeof(S), 0), x)                                       \
    X(bitfield_extract_unsigned(x, 3, 4), u >> 3 & 15)                                  \
    X(bitfield_extract_signed(x, 3, 4), (wide)((u >> 3 & 15) ^ 8) - 8)                  \
    X(bitfield_extract_signed(x, 3, 0), 0)

#define EXPRESSION(expression, value) #expression,
static const char *const expressions[] = { FUNCTIONS(EXPRESSION) };

static wide highest(const struct type *type)
{
    return ((wide)1 << (type->bits - type->is_signed)) - 1;
}

static wide lowest(const struct type *type)
{
    return type->is_signed ? -highest(type) - 1 : 0;
}

static wide wrap(const struct type *type, wide x)
{
    wide low = x & (((wide)1 << type->bits) - 1);
    return low > highest(type) ? low - ((wide)1 << type->bits) : low;
}

static wide saturate(const struct type *type, wide x)
{
    return x < lowest(type) ? lowest(type) : x > highest(type) ? highest(type) : x;
}

static wide product(wide x, wide y)
{
    return (wide)((unsigned __int128)x * y);
}

static wide saturated_product(const struct type *type, wide x, wide y, wide z)
{
    wide exact;
    bool overflows = __builtin_mul_overflow(x, y, &exact) || __builtin_add_overflow(exact, z, &exact);
    return overflows ? highest(type) : saturate(type, exact);
}

static uint64_t reversed(uint64_t x, int bits)
{
    uint64_t result = 0;
    FOR(i, bits)
        result = result << 1 | (x >> i & 1);
    return result;
}

static void compute(const struct type *type, wide x, wide y, wide z, wide *results)
{
    int bits = type->bits;
    uint64_t u = (uint64_t)x << (64 - bits) >> (64 - bits);
#define RESULT(expression, value) *results++ = wrap(type, value);
    FUNCTIONS(RESULT)
}

/* Every triple of edge values comes first, then scattered values of every magnitude. */
static cl_long operand(const struct type *type, unsigned index, unsigned position)
{
    const wide edges[EDGES] = { 0, 1, -1, lowest(type), highest(type), highest(type) / 2 + 1, lowest(type) + 1 };
    const unsigned strides[] = { 1, EDGES, EDGES * EDGES };
    if (index < EDGES * EDGES * EDGES)
        return wrap(type, edges[index / strides[position] % EDGES]);
    uint32_t seed = index * 3 + position;
    return wrap(type, (cl_long)((uint64_t)hash(seed) << 32 | hash(~seed)) >> (64 - 1 - hash(seed) % type->bits));
}

static void check_type(struct fixture *t, const struct type *type, int width)
{
    const char *n = width > 1 ? text(t, "%d", width) : "", *body = "";
    FOR(f, COUNT(expressions))
        body = text(t, "%s STORE(convert_long%s(as_%s%s(%s)), out + %zu * %d);\n", body, n, type->name, n,
                    expressions[f], f, CASES);
    const char *access = width > 1
                             ? text(t, "#define LOAD(p) vload%s(i, p)\n#define STORE(v, p) vstore%s(v, i, p)", n, n)
                             : "#define LOAD(p) (p)[i]\n#define STORE(v, p) (p)[i] = v";
    const char *source = text(t,
                              "%s\n#define S %s\n#define T %s%s\n#define TO_T convert_%s%s\n"
                              "kernel void k(global long *xs, global long *ys, global long *zs, global long *out) {\n"
                              "size_t i = get_global_id(0);\n"
                              "T x = TO_T(LOAD(xs)), y = TO_T(LOAD(ys)), z = TO_T(LOAD(zs));\n%s}",
                              access, type->name, type->name, n, type->name, n, body);
    cl_long in[3][CASES];
    static cl_long out[COUNT(expressions)][CASES];
    FOR(position, 3)
        FOR(i, CASES)
            in[position][i] = operand(type, i, position);
    run(t, build_with(t, source, "-cl-std=CL3.0"), RANGE(CASES / width), IN(in[0]), IN(in[1]), IN(in[2]), OUT(out));
    FOR(i, CASES) {
        wide want[COUNT(expressions)];
        compute(type, wrap(type, in[0][i]), wrap(type, in[1][i]), wrap(type, in[2][i]), want);
        FOR(f, COUNT(expressions))
            EXPECT_THAT(out[f][i] == (cl_long)want[f], "%s on %s%s with %ld, %ld, %ld is %ld, not %ld", expressions[f],
                        type->name, n, in[0][i], in[1][i], in[2][i], out[f][i], (cl_long)want[f]);
    }
}

TEST(scalar_functions_are_exact_for_every_type)
{
    FOR(i, COUNT(types))
        check_type(t, &types[i], 1);
}

TEST(vector_functions_are_exact_for_every_type)
{
    FOR(i, COUNT(types))
        check_type(t, &types[i], 2 + i % 2);
}

TEST(upsample_and_24_bit_products_keep_their_signs)
{
    cl_long out[5] = { -2 };
    run(t, build(t, SOURCE(kernel void k(global long *out) {
                     int x = out[0];
                     out[0] = upsample((char)x, (uchar)0x80);
                     out[1] = upsample(x, 0x80000000u);
                     out[2] = upsample((ushort2)x, (ushort2)(1, 2)).y;
                     out[3] = mul24(x, 0x7fffff);
                     out[4] = mad24((uint)x & 0xffffff, 0x200u, 5u);
                 })),
        RANGE(1), INOUT(out));
    const cl_long want[] = { -384, -0x180000000, 0xfffe0002, -0xfffffe, 0xfffffc05 };
    EXPECT_EACH(out, COUNT(want), want[i]);
}

TEST(integer_dot_products_widen_and_saturate)
{
    cl_uint out[6] = { 0xff80027f };
    run(t,
        build_with(t, SOURCE(kernel void k(global uint * out) {
                       uint x = out[0];
                       out[0] = dot(as_uchar4(x), as_uchar4(x));
                       out[1] = dot(as_char4(x), as_char4(x));
                       out[2] = dot_4x8packed_us_int(x, 0x01ff0000u);
                       out[3] = dot_4x8packed_su_int(x, 0x01ff0000u);
                       out[4] = dot_acc_sat_4x8packed_uu_uint(x, x, UINT_MAX - 1);
                       out[5] = dot_acc_sat(as_char4(x), (uchar4)(0, 0, 1, 1), INT_MIN + 1);
                   }),
                   "-cl-std=CL3.0"),
        RANGE(1), INOUT(out));
    const cl_uint want[] = { 255 * 255 + 128 * 128 + 4 + 127 * 127,
                             1 + 128 * 128 + 4 + 127 * 127,
                             255 - 128,
                             -1 - 128 * 255,
                             CL_UINT_MAX,
                             CL_INT_MIN };
    EXPECT_EACH(out, COUNT(want), want[i]);
}
