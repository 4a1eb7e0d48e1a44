/* Binaries and SPIR-V modules that a client's cache has cut short or overwritten. */
#include "support/host.h"
#include "support/programs.h"

static void *copy_of(struct fixture *t, const void *data, size_t size)
{
    return memcpy(allocate(t, size), data, size);
}

static void expect_squares(struct fixture *t, cl_kernel k)
{
    cl_uint out[64] = { 0 };
    EXPECT(k);
    run(t, k, RANGE(64), OUT(out));
    EXPECT_EACH(out, 64, i * i);
}

TEST(damaged_binary_is_refused)
{
    cl_program program =
        built(t, program_from(t, "kernel void k(global uint *o) { uint i = get_global_id(0); o[i] = i * i; }"), "");
    size_t size;
    const unsigned char *binary = binary_of(t, program, &size);

    FOR(overwrite, 2)
        FOR(part, 16) {
            size_t at = size * part / 16 + !overwrite, length = overwrite ? size : at;
            const unsigned char *damaged = copy_of(t, binary, length);
            if (overwrite)
                memset((void *)(damaged + at), 0xa5, size / 32);
            trying("%s at byte %zu of %zu", overwrite ? "overwritten" : "cut", at, size);
            EXPECT_REFUSED(CL_INVALID_BINARY, clCreateProgramWithBinary, t->context, 1, &t->device, &length, &damaged,
                           NULL);
        }
    trying("intact");
    expect_squares(
        t, try_to_build(t, CHECKED(clCreateProgramWithBinary, t->context, 1, &t->device, &size, &binary, NULL)));
}

#define OP(code, ...) (COUNT(((cl_uint[]){ 0, ##__VA_ARGS__ })) << 16 | (code)), ##__VA_ARGS__
// clang-format off
static const cl_uint squares[] = {
    0x07230203, 0x00010000, 0, 17, 0,
    OP(17, 4), OP(17, 6), OP(17, 11), OP(14, 2, 2),                       /* capabilities, memory model */
    OP(15, 6, 1, 'k', 2), OP(71, 2, 11, 28),                              /* entry point, global id */
    OP(21, 3, 64, 0), OP(21, 4, 32, 0), OP(23, 5, 3, 3), OP(32, 6, 1, 5), /* types */
    OP(19, 7), OP(32, 8, 5, 4), OP(33, 9, 7, 8), OP(59, 6, 2, 1),
    OP(54, 7, 1, 0, 9), OP(55, 8, 10), OP(248, 11),                       /* function, parameter, label */
    OP(61, 5, 12, 2), OP(81, 3, 13, 12, 0), OP(113, 4, 14, 13),
    OP(132, 4, 15, 14, 14), OP(70, 8, 16, 10, 13), OP(62, 16, 15), OP(253), OP(56),
};
// clang-format on
enum { MULTIPLY = COUNT(squares) - 15 };

static cl_kernel load_module(struct fixture *t, const void *words, size_t size)
{
    return try_to_build(t, clCreateProgramWithIL(t->context, words, size, NULL));
}

TEST(damaged_spirv_is_refused)
{
    static const struct {
        const char *what;
        cl_uint at, word;
    } faults[] = {
        { "wrong magic number", 0, 0x12345678 },
        { "instruction of length zero", MULTIPLY, 132 },
        { "instruction longer than the module", MULTIPLY, 0x7fff0000 | 132 },
        { "unknown opcode", MULTIPLY, 5 << 16 | 0xfff0 },
        { "operand that is never defined", MULTIPLY + 3, 9999 },
        { "value used as a type", MULTIPLY + 1, 14 },
    };
    for (size_t size = 3; size < sizeof squares; size += 13) {
        trying("cut at byte %zu", size);
        EXPECT(!load_module(t, copy_of(t, squares, size), size));
    }
    FOR(f, COUNT(faults)) {
        cl_uint *damaged = copy_of(t, squares, sizeof squares);
        damaged[faults[f].at] = faults[f].word;
        trying("%s", faults[f].what);
        EXPECT(!load_module(t, damaged, sizeof squares));
    }
    trying("intact");
    expect_squares(t, load_module(t, squares, sizeof squares));
}
