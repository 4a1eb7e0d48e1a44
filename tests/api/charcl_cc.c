/* The offline compiler, and the names that profilers see. */
#include "support/programs.h"

static const char cc[] = TESTS_BUILD_DIR "/../bin/charcl-cc";
#define CC(t, output, ...) RUN_PROGRAM(t, output, cc, __VA_ARGS__)

static const char *file_of(struct fixture *t, const char *name, const char *content)
{
    write_file(scratch_path(t, name), content, strlen(content));
    return scratch_path(t, name);
}

TEST(written_binary_runs_in_the_driver)
{
    const char *output, *path = scratch_path(t, "k.bin");
    size_t size;
    file_of(t, "beside.h", "#define Y 10");
    const char *source = file_of(t, "a \"b\\\" c.cl", "#include \"beside.h\"\n" STORES("sizeof(X) + Y"));
    EXPECT_EQ(CC(t, &output, "-D", "X=\"a \\\"\\\\\"", source, "-o", path), 0);
    EXPECT_TEXT(output, "");
    const char *binary = read_file(t, path, &size);
    EXPECT_EQ(result_of(t, built(t, program_from_binary(t, binary, size), "")), 15);

    EXPECT_EQ(CC(t, &output, "-c", file_of(t, "part.cl", "int f();" STORES("f()")), "-o", path), 0);
    binary = read_file(t, path, &size);
    cl_program rest = compiled(t, program_from(t, "int f() { return 6; }"), "");
    EXPECT_EQ(result_of(t, LINKED(t, "", program_from_binary(t, binary, size), rest)), 6);
}

TEST(exit_status_tells_bad_source_from_a_bad_command_line)
{
    const char *output, *bad = file_of(t, "bad.cl", STORES("missing")), *good = file_of(t, "good.cl", STORES("1"));
    EXPECT_EQ(CC(t, &output, bad, "-o", scratch_path(t, "none")), 1);
    EXPECT_CONTAINS(output, "bad.cl:1:41: error");
    EXPECT(access(scratch_path(t, "none"), F_OK) != 0);
    EXPECT_EQ(CC(t, &output, scratch_path(t, "absent.cl")), 1);
    EXPECT_EQ(CC(t, &output, file_of(t, "bad.spv", "text")), 1);
    EXPECT_CONTAINS(output, "not a SPIR-V module");
    EXPECT_EQ(CC(t, &output, good, "--no-such"), 2);
    EXPECT_EQ(CC(t, &output, good, "-o"), 2);
    EXPECT_EQ(CC(t, &output, good, "--ir=no-such"), 1);
    EXPECT_CONTAINS(output, "vectorize");
    EXPECT_EQ(CC(t, &output, "--help"), 0);
    EXPECT_CONTAINS(output, "Usage: charcl-cc");
    EXPECT_EQ(CC(t, &output, "--version"), 0);
    EXPECT_TEXT(output, "charcl-cc " CHARCL_VERSION "\n");
}

TEST(views_show_the_chosen_kernel)
{
    const char *output, *source = file_of(t, "two.cl",
                                          "kernel void gathers(global int *a, global int *b) {\n"
                                          "    a[get_global_id(0)] = b[a[get_global_id(0)]];\n"
                                          "}\n" STORES("1"));
    EXPECT_EQ(CC(t, &output, "--report", source), 0);
    EXPECT_CONTAINS(output, "two.cl:2: ");
    EXPECT_EQ(CC(t, &output, "--ir=isolate", "--kernel", "k", source), 0);
    EXPECT(strstr(output, "spir_kernel void @k(") && !strstr(output, "@gathers"));
    EXPECT_EQ(CC(t, &output, "-S", source), 0);
    EXPECT(strstr(output, "kernel.gathers:") && strstr(output, "kernel.k:"));
}

static const char slow_lines[] = "kernel void k(global float *a, global int *at, global int *counts) {\n"
                                 "    size_t i = get_global_id(0);\n"
                                 "    float x = a[at[i]];\n"
                                 "    while (x > 1)\n"
                                 "        x = log(x);\n"
                                 "    a[100 * i] = x;\n"
                                 "    atomic_inc(counts + at[i]);\n"
                                 "}\n";

static void expect_slow_lines(const char *report)
{
    static const char *const parts[] = { "k: width ",   ":3: gather",      ":4: diverges",
                                         ":6: scatter", "400 bytes apart", ":7: stays scalar: an atomic" };
    EXPECT(!strstr(report, ":2: ") && !strstr(report, ":5: "));
    FOR(i, COUNT(parts)) {
        EXPECT_CONTAINS(report, parts[i]);
        report = strstr(report, parts[i]) + 1;
        EXPECT(!strstr(report, parts[i]));
    }
}

TEST(report_names_each_slow_line_once_and_in_order)
{
    const char *output;
    EXPECT_EQ(CC(t, &output, "--report", file_of(t, "slow.cl", slow_lines)), 0);
    expect_slow_lines(output);
}

TEST(report_says_why_a_kernel_is_scalar)
{
    const char *output,
        *source = file_of(t, "sparse.cl",
                          "kernel void k(global float *a, global int *at, global int *ends) {\n"
                          "    float sum = 0;\n"
                          "    for (int n = ends[get_global_id(0)]; n < ends[get_global_id(0) + 1]; n++)\n"
                          "        sum += a[at[n]] * a[n];\n"
                          "    a[get_global_id(0)] = sum;\n"
                          "}\n");
    EXPECT_EQ(CC(t, &output, "--report", source), 0);
    EXPECT_CONTAINS(output, "k: width 1: gathers");
    EXPECT_CONTAINS(output, "sparse.cl:4: gather");
}

PROCESS_TEST(setting_puts_the_report_in_the_build_log)
{
    setenv("CHARCL_REPORT", "1", 1);
    open_device(t);
    FOR(pass, 2) /* the second build comes from the cache */
        expect_slow_lines(build_log(t, built(t, program_from(t, slow_lines), "")));
}

PROCESS_TEST(perf_map_names_kernels)
{
    setenv("CHARCL_PERF", "1", 1);
    open_device(t);
    EXPECT_EQ(build_result(t, STORES("1"), ""), 1);
    const char *path = text(t, "/tmp/perf-%d.map", getpid()), *map = read_file(t, path, NULL);
    unlink(path);
    char *end;
    EXPECT(strtoull(map, &end, 16) > 0 && strtoull(end, &end, 16) > 0);
    EXPECT_TEXT(end, " kernel.k\n");
}

static const char *final_ir(struct fixture *t, const char *source, const char *recipe)
{
    const char *output, *path = scratch_path(t, "k.cl");
    write_file(path, source, strlen(source));
    EXPECT_EQ(CC(t, &output, "--ir", text(t, "--recipe=%s", recipe), path), 0);
    return output;
}

TEST(shared_function_is_vector_code_of_its_own)
{
    const char *function = repeated(t, "uint f(uint x) {", "x = x * 3 ^ x >> 5;", 40, "return x; }");
    const char *kernel = "kernel void k(global uint *p) { uint x = p[get_global_id(0)];";
    const char *twice = repeated(t, kernel, "x = f(x);", 2, "p[get_global_id(0)] = x; }");
    const char *often = repeated(t, kernel, "x = f(x);", 20, "p[get_global_id(0)] = x; }");
    const char *version = "[1 x <8 x i32>] @\"one_vector.routine.f(";
    EXPECT(!strstr(final_ir(t, text(t, "%s%s", function, twice), "plain lanes=8"), "routine"));
    EXPECT_CONTAINS(final_ir(t, text(t, "%s%s", function, often), "plain lanes=8"), version);
    EXPECT_CONTAINS(final_ir(t, text(t, "__attribute__((noinline)) %s%s", function, twice), "plain lanes=8"), version);
}

TEST(long_function_is_compiled_in_pieces)
{
    const char *source = repeated(t, "kernel void k(global uint *p) { uint x = p[get_global_id(0)];",
                                  "x = x * 3 ^ x >> 5;", 2500, "p[get_global_id(0)] = x; }");
    EXPECT_CONTAINS(final_ir(t, source, "plain lanes=8"), ".piece");
}

TEST(struct_argument_that_is_only_read_is_not_copied)
{
    const char *source = "typedef struct { int v[200]; } table; int get(table t, int i) { return t.v[i]; }"
                         "kernel void k(global int *p, table t) { p[get_global_id(0)] = get(t, p[get_global_id(0)]); }";
    const char *output = final_ir(t, source, "plain lanes=1"), *store = strstr(output, "store ");
    EXPECT(!strstr(output, "memcpy") && store && !strstr(store + 1, "store "));
}
