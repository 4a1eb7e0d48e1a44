/* Bitwise operations give the same bits when several become one instruction. */
#include "support/test.h"

#include <stdio.h>

enum { WORDS = 1024, INPUTS = 4, GATES = 240, KEPT_EVERY = 6, OUTPUTS = GATES / KEPT_EVERY };

struct gate {
    size_t x, y; /* earlier values */
    char operation;
    bool inverts;
};

/* Operands are recent values, so paths part and meet again. Every few gates an input stirs them. */
static struct gate gate_at(size_t value)
{
    uint32_t dice = hash(value);
    size_t y = value % 3 ? value - 2 - dice / 16 % 3 : dice / 16 % INPUTS;
    return (struct gate){ value - 1, y, "&|^^"[dice % 4], dice / 4 % 4 == 0 };
}

static void write_kernel(FILE *source)
{
    fputs("kernel void k(global const T *in, global T *out) { size_t i = get_global_id(0), n = get_global_size(0);",
          source);
    FOR(v, INPUTS)
        fprintf(source, "T v%zu = in[%zu * n + i];", v, v);
    FOR(g, GATES) {
        struct gate gate = gate_at(INPUTS + g);
        fprintf(source, "T v%zu = v%zu %c %sv%zu;", INPUTS + g, gate.x, gate.operation, gate.inverts ? "~" : "",
                gate.y);
        if (g % KEPT_EVERY == KEPT_EVERY - 1)
            fprintf(source, "out[%zu * n + i] = v%zu;", g / KEPT_EVERY, INPUTS + g);
    }
    fputs("}", source);
}

static cl_uint expected(const cl_uint *in, size_t word, size_t output)
{
    cl_uint values[INPUTS + GATES];
    FOR(v, INPUTS)
        values[v] = in[v * WORDS + word];
    for (size_t v = INPUTS; v < COUNT(values); v++) {
        struct gate gate = gate_at(v);
        cl_uint x = values[gate.x], y = gate.inverts ? ~values[gate.y] : values[gate.y];
        values[v] = gate.operation == '&' ? x & y : gate.operation == '|' ? x | y : x ^ y;
    }
    return values[INPUTS + (output + 1) * KEPT_EVERY - 1];
}

TEST(a_network_of_gates_is_right_in_every_width)
{
    static const struct {
        const char *options;
        size_t size;
    } types[] = {
        { "-DT=uchar", 1 }, { "-DT=ushort", 2 }, { "-DT=uint", 4 }, { "-DT=ulong", 8 }, { "-DT=uint16", 64 }
    };
    static cl_uint in[INPUTS * WORDS], out[OUTPUTS * WORDS];
    static char source[1 << 14];
    FILE *stream = fmemopen(source, sizeof source, "w");
    write_kernel(stream);
    EXPECT(fclose(stream) == 0);
    FOR(i, COUNT(in))
        in[i] = hash(i);
    FOR(type, COUNT(types)) {
        memset(out, 0, sizeof out);
        run(t, build_with(t, source, types[type].options), RANGE(WORDS * sizeof(cl_uint) / types[type].size), IN(in),
            OUT(out));
        EXPECT_EACH(out, COUNT(out), expected(in, i % WORDS, i / WORDS));
    }
}
