/* That each optimization fires: the plan that a line must get, for each processor, whatever the host. */
#include "support/programs.h"

enum { AVX2, AVX512, NEON, CPUS };
static const char *const cpus[CPUS] = { "--cpu=avx2", "--cpu=avx512", "--cpu=neon" };
static const char program[] = TESTS_BUILD_DIR "/../bin/charcl-cc";

/* The line under test is the third. */
static const char *shown(struct fixture *t, const char *line, const char *view, const char *cpu, const char *launch)
{
    const char *source = text(t,
                              "kernel void k(global float *y, global const float *x, global int *at,"
                              "              global uchar *bytes, constant uchar *box, int n) {"
                              "    int i = get_global_id(0), j = at[i], row = get_global_id(1);"
                              "    float v = y[i];"
                              "    global float4 *y4 = (global float4 *)y;"
                              "    global const float4 *x4 = (global const float4 *)x;\n\n%s\ny[i] = v; }",
                              line);
    const char *output;
    write_file(scratch_path(t, "k.cl"), source, strlen(source));
    trying("%s %s", cpu, line);
    int status = RUN_PROGRAM(t, &output, program, scratch_path(t, "k.cl"), view, cpu, launch, "-cl-std=CL3.0");
    EXPECT_THAT(status == 0, "%s", output);
    return output;
}

static const char *plan_of(struct fixture *t, const char *line, size_t cpu, const char *launch)
{
    return shown(t, line, "--report=all", cpus[cpu], launch);
}

#define ALL(plan) { plan, plan, plan }
#define UNROLLED "gather by an access for each lane"

TEST(each_access_gets_its_method)
{
    static const struct {
        const char *line, *plans[CPUS];
    } cases[] = {
        { "v += x[n];", ALL("broadcast load") },
        { "if (j) y[n] = v;", ALL("broadcast store") },
        { "v += x[i + n];", ALL("contiguous load") },
        { "v += x[(uint)(i + n)];", ALL("contiguous load") },
        { "v += x[clamp(i - 1, 0, n)];", ALL("contiguous load") },
        { "if (j) v += x[i];", ALL("contiguous load") },
        { "float own[50]; for (int k = 0; k < n; k++) own[k] = v * k; v = own[n / 2];", ALL("contiguous store") },
        { "v += x[n - i];", ALL("window load") },
        { "at[n - i] = j;", ALL("window store") },
        { "if (j) v += x[2 * i];", ALL("window load") },
        { "v += x[2 * i];", ALL("window load") },
        { "v += x[3 * i] * x[3 * i + 1] + x[3 * i + 2];", ALL("window load") },
        { "v += x[i ^ 1];", ALL("window load") },
        { "at[i ^ 2] = j;", ALL("window store") },
        { "v += x[i / 2];", ALL("window load") },
        { "v += x[clamp(j, 0, 15)];", ALL("window load") },
        { "v += x[j & 7];", ALL("window load") },
        { "v += x[(uint)j % 12];", ALL("window load") },
        { "v += box[j & 63];", ALL("window load") },
        { "v += box[j & 255];", { UNROLLED, "window load", UNROLLED } },
        { "v += x[i / 21 * n + i % 21];", { "runs load", "runs load", "contiguous load" } },
        { "v += dot(x4[i], x4[i]);", ALL("records load") },
        { "v += dot(x4[j], x4[j]);", ALL("records load") },
        { "for (int k = 0; k < 256; k++) v += x[256 * i + k];", ALL("records load") },
        { "for (int k = 255; k >= 0; k--) v += x[256 * i + k];", ALL("records load") },
        { "v += x[j];", ALL(UNROLLED) },
        { "v += x[100 * i];", ALL(UNROLLED) },
        { "if (j > 0) v += x[j];", { "gather by one instruction", "gather by one instruction", UNROLLED } },
        { "if (j > 0) bytes[j] = 1;", ALL("scatter by an access for each lane") },
    };
    static const char *const lanes[CPUS] = { "--recipe=lanes=8", "--recipe=lanes=16", "--recipe=lanes=4" };
    FOR(c, COUNT(cases))
        FOR(cpu, CPUS)
            EXPECT_CONTAINS(plan_of(t, cases[c].line, cpu, lanes[cpu]), text(t, "k.cl:3: %s", cases[c].plans[cpu]));
}

TEST(lanes_follow_the_processor_the_elements_and_the_memory)
{
    static const struct {
        const char *line, *launch, *plans[CPUS];
    } cases[] = {
        { "v += x[i];", "--global=65536", { "width 8,", "width 16,", "width 4," } },
        { "v += x[i ^ 2]; at[i ^ 1] = j;", "--global=65536", { "width 8,", "width 16,", "width 4," } },
        { "v += x[clamp(j, 0, 15)];", "--global=65536", { "width 8,", "width 16,", "width 4," } },
        { "uchar m = 0; for (int k = 0; k < n; k++) m = max(m, box[k * n + i]); bytes[i] = m;",
          "--global=65536",
          { "width 32,", "width 64,", "width 16," } },
        { "at[512 * i + row] = x[512 * i + row]; return;", "--global=512,512", ALL("axis=y") },
        { "for (int k = 0; k < n; k++) v += x[row * n + k] * x[k * n + i];", "--global=512,512", ALL("rows=4") },
        { "for (int k = 0; k < n; k++) v += exp(x[k] * j) / x[k + 1];", "--global=2", ALL("along its loops") },
        { "for (int k = j; k < at[i + 1]; k++) v += x[k] * x[at[k]];", "--global=65536", ALL("width 1: gathers") },
    };
    FOR(c, COUNT(cases))
        FOR(cpu, CPUS)
            EXPECT_CONTAINS(plan_of(t, cases[c].line, cpu, cases[c].launch), cases[c].plans[cpu]);
}

TEST(only_the_loop_that_waits_stays_scalar)
{
    static const char *const lines[] = {
        "if (v < 0) { int old; do old = *(volatile global int *)at; while (atomic_cmpxchg(at, old, old + j) != old); }",
        "if (v < 0) { while (atomic_xchg(at, 1)); bytes[0]++; atomic_xchg(at, 0); }",
    };
    FOR(l, COUNT(lines))
        FOR(cpu, CPUS) {
            const char *plan = plan_of(t, lines[l], cpu, "--recipe=lanes=8");
            EXPECT_CONTAINS(plan, "k.cl:3: stays scalar: a loop");
            EXPECT_CONTAINS(plan, "k.cl:4: contiguous store");
        }
    const char *counter = "while ((j = atomic_inc(at + 1)) < n) v += x[j];";
    EXPECT(!strstr(plan_of(t, counter, AVX2, "--recipe=lanes=8"), "a loop that"));
}

TEST(loop_of_gathers_is_set_aside_in_a_kernel_with_barriers)
{
    const char *line = "for (int k = j; k < at[i + 1]; k++) v += x[k] * x[at[k]]; barrier(CLK_GLOBAL_MEM_FENCE);";
    FOR(cpu, CPUS) {
        const char *plan = plan_of(t, line, cpu, "--recipe=tuned");
        EXPECT_CONTAINS(plan, "k.cl:3: stays scalar: gathers");
        EXPECT_CONTAINS(plan, "k.cl:4: contiguous store");
        EXPECT(!strstr(plan_of(t, line, cpu, "--recipe=tuned lanes=8 parts=off"), "stays scalar"));
    }
}

TEST(last_field_of_an_aligned_record_joins_the_others)
{
    const char *line = "for (int k = 0; k < 4; k++) v += x[j / 4u * 4 + k];";
    FOR(cpu, CPUS) {
        const char *plan = plan_of(t, line, cpu, "--recipe=tuned lanes=8");
        EXPECT_CONTAINS(plan, "k.cl:3: records load");
        EXPECT(!strstr(plan, "gather"));
    }
}

TEST(rows_of_unknown_length_are_walked_by_records)
{
    FOR(cpu, CPUS)
        EXPECT_CONTAINS(plan_of(t, "for (int k = 0; k < n; k++) v += x[i * n + k];", cpu, "--recipe=tuned lanes=8"),
                        "k.cl:3: records load");
}

TEST(vectors_that_fill_half_a_register_share_one)
{
    const char *line = "for (int k = 0; k < n; k++) v += x[k * n + i] * x[row * n + k];";
    const char *launch = "--recipe=tuned many-rows lanes=8 vectors=2";
    EXPECT_CONTAINS(shown(t, line, "--ir", cpus[AVX512], launch), "llvm.fma.v16f32");
    EXPECT(!strstr(shown(t, line, "--ir", cpus[AVX2], launch), "llvm.fma.v16f32"));
}

TEST(condition_that_all_lanes_share_is_not_put_into_a_mask_bit_by_bit)
{
    const char *line = "int a = get_local_id(0), b = get_local_id(1); y[i] = 0;"
                       "if (a >= 1 && a <= 14 && b >= 1 && b <= 14 && a >= n) v += x[i];";
    const char *ir = shown(t, line, "--ir", cpus[AVX512], "--recipe=tuned uniform dims=2 local=16,16,1 lanes=16");
    EXPECT_CONTAINS(ir, "<16 x i1>");
    EXPECT(!strstr(ir, "insertelement <16 x i1>"));
}

TEST(volatile_value_ends_a_loop_with_a_barrier_for_the_whole_group)
{
    const char *line = "volatile local int more; do { barrier(CLK_LOCAL_MEM_FENCE); more = --n;"
                       "barrier(CLK_LOCAL_MEM_FENCE); } while (more%s);";
    EXPECT(!strstr(shown(t, text(t, line, ""), "--ir=regions", cpus[AVX2], "--recipe=tuned"), "resume"));
    EXPECT_CONTAINS(shown(t, text(t, line, " > j"), "--ir=regions", cpus[AVX2], "--recipe=tuned"), "resume");
}

TEST(bounds_that_every_group_meets_are_not_tested)
{
    const char *line = "if (get_group_id(0) * 64 + get_local_id(0) >= n) bytes[i] = 77;";
    EXPECT(!strstr(plan_of(t, line, AVX2, "--recipe=tuned uniform dims=1 local=64,1,1 groups=8,1,1 arg5=512"),
                   "k.cl:3: "));
    EXPECT_CONTAINS(plan_of(t, line, AVX2, "--recipe=tuned uniform dims=1 local=64,1,1 groups=8,1,1 arg5=511"),
                    "k.cl:3: ");
}

TEST(tiles_that_divide_the_groups_need_no_code_for_edges)
{
    const char *launch = "--recipe=tuned uniform lanes=8 vectors=2 rows=1 dims=1 local=%d,1,1";
    EXPECT(!strstr(shown(t, "v++;", "--ir=vectorize", cpus[AVX2], text(t, launch, 48)), "one_vector"));
    EXPECT_CONTAINS(shown(t, "v++;", "--ir=vectorize", cpus[AVX2], text(t, launch, 24)), "one_vector");
}

TEST(saturating_conversion_is_clamped_once)
{
    const char *ir = shown(t, "bytes[i] = convert_uchar_sat(v);", "--ir=optimize", cpus[AVX2], "--recipe=tuned");
    const char *upper = strstr(ir, "2.550000e+02");
    EXPECT(upper && (upper = strstr(upper + 1, "2.550000e+02"))); /* compared, and chosen */
    EXPECT(!strstr(upper + 1, "2.550000e+02"));
}

TEST(hints_can_be_refused)
{
    const char *line = "for (int k = 0; k < 1000; k++) v += x[4096 * k + i];";
    EXPECT_CONTAINS(shown(t, line, "--ir", cpus[AVX2], "--recipe=hints=on"), "llvm.prefetch");
    EXPECT(!strstr(shown(t, line, "--ir", cpus[AVX2], "--recipe=hints=off"), "llvm.prefetch"));
    EXPECT_CONTAINS(plan_of(t, "bytes[i] = j;", AVX512, "--recipe=streamed=3 lanes=64"), "around the cache");
    EXPECT(!strstr(plan_of(t, "bytes[i] = j;", AVX512, "--recipe=streamed=3 lanes=64 hints=off"), "around the cache"));
}

/* A load could not be the head of a release sequence. */
TEST(maximum_that_releases_always_writes)
{
    static const char *const orders[] = { "relaxed", "acquire", "release", "acq_rel", "seq_cst" };
    FOR(o, COUNT(orders)) {
        const char *line =
            text(t, "atomic_fetch_max_explicit((global atomic_int *)at + j, n, memory_order_%s);", orders[o]);
        EXPECT_EQ(!strstr(shown(t, line, "--ir", cpus[AVX2], "--recipe=lanes=1"), "load atomic"), o >= 2);
    }
}

TEST(unknown_processor_is_named)
{
    const char *output;
    write_file(scratch_path(t, "k.cl"), "kernel void k() {}", 18);
    EXPECT_EQ(RUN_PROGRAM(t, &output, program, scratch_path(t, "k.cl"), "--cpu=z80"), 1);
    EXPECT_CONTAINS(output, "'z80'");
}

TEST(small_group_needs_no_regions)
{
    const char *line = "local float l[16]; l[i % 16] = v; barrier(CLK_LOCAL_MEM_FENCE); v += l[15 - i % 16];";
    const char *fits = "--recipe=uniform local=16,1,1 lanes=8 vectors=2",
               *halves = "--recipe=uniform local=16,1,1 lanes=8 vectors=1";
    EXPECT(!strstr(shown(t, line, "--ir=regions", cpus[AVX2], fits), "@region"));
    EXPECT_CONTAINS(shown(t, line, "--ir=regions", cpus[AVX2], halves), "@region");
}

TEST(passes_that_all_lanes_take_have_no_masks)
{
    const char *line = "for (int k = i + 1; k < n; k++) v += x[k];";
    FOR(cpu, CPUS)
        EXPECT_CONTAINS(shown(t, line, "--ir=vectorize", cpus[cpu], "--global=4096"), "common");
}
