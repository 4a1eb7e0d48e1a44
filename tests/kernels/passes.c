/* Loops of a lone work-item, whose passes tuned code may run as lanes. Sums keep their order, and so their bits. */
#include "support/test.h"

enum { WORDS = 4096 };

#define ON_BOTH(name, ...)                            \
    static const char name##_source[] = #__VA_ARGS__; \
    static __VA_ARGS__

/* Makes a pass heavy enough to be worth it. */
ON_BOTH(
    scramble, uint scramble(uint x) {
        x ^= x >> 15, x *= 0x2c1b3c6d, x ^= x >> 12, x *= 0x297a2d39, x ^= x >> 15, x *= 0x85ebca6b;
        x ^= x >> 13, x *= 0xc2b2ae35, x ^= x >> 11, x *= 0x27d4eb2f;
        return x ^ x >> 16;
    })

typedef void loop_on_host(uint *out, float *sums, const uint *in, int n);

static void compare(struct fixture *t, const char *body, loop_on_host *on_host)
{
    static const int lengths[] = { 1, 15, 32, 333 };
    static uint in[WORDS], got[WORDS], want[WORDS];
    const char *source = text(t,
                              "#pragma OPENCL FP_CONTRACT OFF\n%s"
                              "kernel void k(global uint *out, global float *sums, global const uint *in, global const "
                              "int *length) { int n = *length; %s }",
                              scramble_source, body);
    cl_kernel kernel = build(t, source);
    FOR(l, COUNT(lengths)) {
        float got_sums[4] = { 0 }, want_sums[4] = { 0 };
        FOR(i, WORDS)
            got[i] = want[i] = in[i] = hash(i + l);
        trying("n = %d", lengths[l]);
        on_host(want, want_sums, in, lengths[l]);
        run(t, kernel, RANGE(1), INOUT(got), INOUT(got_sums), IN(in), IN_N(&lengths[l], 1));
        EXPECT_EACH(got, WORDS, want[i]);
        EXPECT_BYTES(got_sums, want_sums, sizeof got_sums);
    }
}

#define LOOP_TEST(name, ...)                                                                                           \
    static void name##_on_host(__attribute__((unused)) uint *out, __attribute__((unused)) float *sums, const uint *in, \
                               int n){ _Pragma("STDC FP_CONTRACT OFF") __VA_ARGS__ } TEST(name)                        \
    {                                                                                                                  \
        compare(t, #__VA_ARGS__, name##_on_host);                                                                      \
    }

LOOP_TEST(sums_under_conditions, {
    float a = -0.0f, b = 1e9f, c = 1;
    for (int j = 0; j < n; j++) {
        uint x = scramble(in[j]);
        if (x % 3) {
            a += (float)(int)scramble(x) * 0x1p-9f;
            if (x & 16)
                b -= (float)in[x % 100];
        } else {
            c *= 1 + (float)(x & 255) * 0x1p-12f;
        }
        b += (float)(x >> 20);
    }
    sums[0] = a, sums[1] = b, sums[2] = c;
})

LOOP_TEST(nothing_added_leaves_a_negative_zero, {
    float a = -0.0f;
    for (int j = 0; j < n; j++)
        if (scramble(scramble(in[j])) == 12345)
            a += (float)in[j + 1];
    sums[0] = a;
})

LOOP_TEST(counters_pointers_and_shifted_words, {
    uint flags = in[0], least = ~0u, odd = 0;
    int other = 7, j = n;
    for (; j > 0; j--, other += 3, flags >>= 1) {
        uint x = scramble(in[j] + other);
        least = x < least ? x : least;
        odd += flags & 1 ? scramble(x) : 0;
    }
    out[0] = least, out[1] = odd, out[2] = other, out[3] = j;
})

LOOP_TEST(records_are_updated_in_place, {
    float sum = 0;
    for (int j = 0; j < n; j++) {
        uint x = scramble(out[3 * j] + out[3 * j + 2]);
        if (x & 3)
            out[3 * j + 1] += scramble(x), sum += (float)x;
    }
    sums[0] = sum + (float)in[0];
})

LOOP_TEST(passes_that_depend_on_each_other_stay_in_order, {
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += (float)(out[j + 3] = scramble(out[j] + in[j]));
    for (int j = 0; j < n; j++)
        out[1000 + scramble(in[j]) % 8] += scramble(j), sum += (float)in[j];
    for (int j = 0; j < n; j++)
        out[2000 + j] = scramble(scramble((uint)(sum > 1e11f) + in[j])), sum += (float)in[j];
    for (int j = 0; j < n; j++)
        sum = (float)scramble(scramble(in[j])) - sum;
    sums[0] = sum;
})

LOOP_TEST(loops_in_a_row_and_in_a_nest, {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = i; j < n; j++)
            sum += (float)scramble(scramble(in[j] + i));
        for (uint j = n; j < 400; j += 7)
            sum -= (float)scramble(scramble(in[j])) / (float)(j + 1);
        sums[i] = sum;
    }
})
