/* Separate compilation, libraries and program binaries. */
#include "support/programs.h"

#define BINARY_TYPE(program) QUERY(cl_uint, clGetProgramBuildInfo, program, t->device, CL_PROGRAM_BINARY_TYPE)
#define CALLER "int f(int); extern constant int c; static int own() { return 1; }" STORES("f(c) + own()")
#define CALLEE "constant int c = 4; static int own() { return 10; } int f(int x) { return x * own(); }"

static cl_program object(struct fixture *t, const char *source)
{
    return compiled(t, program_from(t, source), "");
}

static cl_program reloaded(struct fixture *t, cl_program program)
{
    size_t size;
    const void *binary = binary_of(t, program, &size);
    cl_program copy = program_from_binary(t, binary, size);
    EXPECT_EQ(BINARY_TYPE(copy), BINARY_TYPE(program));
    return copy;
}

TEST(objects_and_libraries_link_also_after_being_stored)
{
    cl_program caller = object(t, CALLER),
               library = LINKED(t, "-create-library -enable-link-options", object(t, CALLEE));
    EXPECT_EQ(BINARY_TYPE(caller), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    EXPECT_EQ(BINARY_TYPE(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, caller, "k");

    cl_program whole = LINKED(t, "-cl-fast-relaxed-math", reloaded(t, library), reloaded(t, caller));
    EXPECT_EQ(result_of(t, whole), 41);
    EXPECT_EQ(result_of(t, built(t, reloaded(t, whole), "")), 41);
}

TEST(failed_link_gives_a_program_with_a_log)
{
    cl_program inputs[] = { object(t, CALLER), object(t, CALLEE), object(t, "int f(int x) { return x; }") };
    const char *complaints[] = { "'k' uses 'c', which is declared but not defined", NULL, "multiply defined" };
    for (cl_uint count = 1; count <= 3; count += 2) {
        cl_int status;
        cl_program program = OWN(t, clLinkProgram(t->context, 0, NULL, "", count, inputs, NULL, NULL, &status));
        EXPECT_EQ(status, CL_LINK_PROGRAM_FAILURE);
        EXPECT_CONTAINS(build_log(t, program), complaints[count - 1]);
    }
}

TEST(link_refuses_bad_arguments)
{
    cl_program unbuilt = program_from(t, ""), good = object(t, STORES("1")), whole = LINKED(t, "", good);
    EXPECT_REFUSED(CL_INVALID_VALUE, clLinkProgram, t->context, 0, NULL, "", 0, NULL, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clLinkProgram, t->context, 0, NULL, "", 1, &unbuilt, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_OPERATION, clLinkProgram, t->context, 0, NULL, "", 1, &whole, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_LINKER_OPTIONS, clLinkProgram, t->context, 0, NULL, "-no-such", 1, &good, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_LINKER_OPTIONS, clLinkProgram, t->context, 0, NULL, "-enable-link-options", 1, &good,
                   NULL, NULL);
    EXPECT_EQ(clBuildProgram(whole, 0, NULL, "", NULL, NULL), CL_INVALID_OPERATION);
}

TEST(embedded_headers_come_first_and_include_each_other)
{
    write_file(scratch_path(t, "y.h"), "#error", 6);
    const char *names[] = { "deep/x.h", "y.h", "y.h" };
    cl_program headers[] = { program_from(t, "#include \"../y.h\"\n#define X Y + 1"),
                             program_from(t, "#pragma once\nenum { Y = 5 };"), program_from(t, "#error") };
    cl_program program = program_from(t, "#include \"y.h\"\n#include <deep/x.h>\n" STORES("X"));
    const char *options = text(t, "-I \"%s\"", scratch_path(t, ""));
    EXPECT_OK(clCompileProgram(program, 0, NULL, options, 3, headers, names, NULL, NULL));
    EXPECT_EQ(result_of(t, LINKED(t, "", program)), 6);
    EXPECT_EQ(clCompileProgram(program, 0, NULL, "", 1, headers, NULL, NULL, NULL), CL_INVALID_VALUE);
}

TEST(any_damage_to_a_binary_is_noticed)
{
    size_t size;
    cl_int status;
    unsigned char *binary = binary_of(t, built(t, program_from(t, STORES("1")), ""), &size);
    const unsigned char **binaries = (const unsigned char **)&binary;
    for (size_t at = 1; at < size; at++) {
        EXPECT_REFUSED(CL_INVALID_BINARY, clCreateProgramWithBinary, t->context, 1, &t->device, &at, binaries, NULL);
        binary[at] ^= 1;
        EXPECT_REFUSED(CL_INVALID_BINARY, clCreateProgramWithBinary, t->context, 1, &t->device, &size, binaries,
                       &status);
        EXPECT_EQ(status, CL_INVALID_BINARY);
        binary[at] ^= 1;
    }
}

/* The sample must never be made anew: it stands for the binaries that users have stored. */
TEST(binary_of_format_1_still_runs)
{
    size_t size;
    const char *binary = read_file(t, TESTS_DIR "/samples/format1.bin", &size);
    cl_kernel k = MAKE(t, clCreateKernel, built(t, program_from_binary(t, binary, size), ""), "k");
    cl_int out[8] = { 0 };
    struct {
        cl_char scale;
        cl_int2 offsets;
    } shape = { 3, { { 100, 200 } } };
    run(t, k, GROUPED(8, 4), OUT(out), VALUE(__typeof__(shape), shape));
    EXPECT_EACH(out, 8, (i ^ 3) * 3 + (i & 1 ? 200 : 100) + 1000 * (i % 4 + 1) + 70000);
}

TEST(binary_of_format_1_from_spirv_still_runs)
{
    size_t size;
    const char *binary = read_file(t, TESTS_DIR "/samples/format1_spirv.bin", &size);
    cl_int out[37] = { 0 };
    run(t, MAKE(t, clCreateKernel, built(t, program_from_binary(t, binary, size), ""), "k"), RANGE(37), INOUT(out));
    EXPECT_EACH(out, 37, i < 2 ? 2 : i * i - i);
}
