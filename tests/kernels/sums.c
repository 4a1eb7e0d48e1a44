/* Sums of integers give the same bits when their terms are added in another order. */
#include "support/test.h"

#include <stdio.h>

enum { ITEMS = 512, INPUTS = 4, ROUNDS = 24, MOST_TERMS = 12 };

/* Each round adds up the newest value, a constant, and more and more older ones, some of them twice. */
static size_t term_count(size_t round)
{
    return round % MOST_TERMS;
}

static size_t older_value(size_t round, size_t term)
{
    return hash(round * MOST_TERMS + term) % (INPUTS + round);
}

static void write_kernel(FILE *source)
{
    fputs("kernel void k(global const T *in, global T *out) { size_t i = get_global_id(0), n = get_global_size(0);",
          source);
    FOR(v, INPUTS)
        fprintf(source, "T v%zu = in[%zu * n + i];", v, v);
    FOR(round, ROUNDS) {
        size_t newest = INPUTS + round - 1;
        fprintf(source, "T v%zu = (v%zu ^ v%zu >> 3) + (T)%u", newest + 1, newest, newest, hash(round));
        FOR(term, term_count(round))
            fprintf(source, " + v%zu", older_value(round, term));
        fputs(";", source);
    }
    fprintf(source, "out[i] = v%d; }", INPUTS + ROUNDS - 1);
}

static cl_uint expected(const cl_uint *in, size_t item)
{
    cl_uint values[INPUTS + ROUNDS];
    FOR(v, INPUTS)
        values[v] = in[v * ITEMS + item];
    FOR(round, ROUNDS) {
        cl_uint newest = values[INPUTS + round - 1], sum = (newest ^ newest >> 3) + hash(round);
        FOR(term, term_count(round))
            sum += values[older_value(round, term)];
        values[INPUTS + round] = sum;
    }
    return values[INPUTS + ROUNDS - 1];
}

TEST(chained_sums_of_up_to_thirteen_terms_are_right)
{
    static cl_uint in[INPUTS * ITEMS], out[ITEMS];
    static char source[1 << 13];
    FILE *stream = fmemopen(source, sizeof source, "w");
    write_kernel(stream);
    EXPECT(fclose(stream) == 0);
    FOR(i, COUNT(in))
        in[i] = hash(i);
    run(t, build_with(t, source, "-DT=uint"), RANGE(ITEMS), IN(in), OUT(out));
    EXPECT_EACH(out, ITEMS, expected(in, i));
    memset(out, 0, sizeof out);
    run(t, build_with(t, source, "-DT=uint16"), RANGE(ITEMS / 16), IN(in), OUT(out));
    EXPECT_EACH(out, ITEMS, expected(in, i));
}
