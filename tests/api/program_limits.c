/* What cannot be compiled fails the build, with a log that says why, and leaves the driver working. */
#include "support/programs.h"

static void expect_refusal(struct fixture *t, const char *source, const char *reason)
{
    trying("%.100s", source);
    EXPECT_CONTAINS(failed_build(t, program_from(t, source), "-w -cl-std=CL2.0", CL_BUILD_PROGRAM_FAILURE), reason);
    EXPECT_EQ(build_result(t, STORES("3"), ""), 3);
}

TEST(what_opencl_c_lacks_is_refused)
{
    static const char *const cases[][2] = {
        { "int puts(constant char *);" STORES("puts(\"\")"), "'puts', which is declared but not defined" },
        { "__attribute__((overloadable)) int f(int);" STORES("f(1)"), "'f(int)', which is declared" },
        { "extern global int x; global int *p = &x;" STORES("*p"), "'x', which is declared" },
        { "int f(int); int g(int x) { return f(x); } int f(int x) { return g(x); }" STORES("f(1)"), "recursion" },
        { "kernel void k() { __asm__(\"nop\"); }", "inline assembly" },
        { "__asm__(\"nop\");", "inline assembly" },
        { "int f() { return 1; } kernel void k(global int *out) { int (*p)() = f; *out = p(); }", "pointers to func" },
        { "kernel void k(global int *out) { *out = *(int *)__builtin_alloca(*out); }", "variable length" },
        { "__attribute__((intel_reqd_sub_group_size(3)))" STORES("1"), "sub-groups of 3" },
        { STORES("(long double)*out * *out"), "long double" },
        { "typedef int v __attribute__((vector_size(1 << 20))); kernel void k(global v *p) { *p *= *p; }", "huge" },
        { "#include \"/dev/null\"", "/dev/null" },
        { "#include __FILE__", "not found" },
    };
    FOR(i, COUNT(cases))
        expect_refusal(t, cases[i][0], cases[i][1]);
}

TEST(what_it_lacks_is_judged_once_dead_code_and_tail_calls_are_gone)
{
    static const char *const functions[] = {
        "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; } int f(int x) { return gcd(6 * x, 4 * x); }",
        "int f(int x) { return x ? 2 + f(x - 1) : 0; }",
        "int g(int, int); int h(int x, int s) { return x ? g(x - 1, s + 2) : s; }"
        "int g(int x, int s) { return x ? h(x - 1, s + 2) : s; } int f(int x) { return g(x, 0); }",
        "int f(int x) { __asm__ volatile(\"\" ::: \"memory\"); __asm__(\" \" : \"+r\"(x)); return 2 * x; }",
        "int g(int x, bool ptx) { if (ptx) __asm__(\"shl.b32 %0, %0, 1;\" : \"+r\"(x)); return ptx ? x : 2 * x; }"
        "int f(int x) { return g(x, false); }",
        "int absent(int); bool has(void) { return false; } int f(int x) { return has() ? absent(x) : 2 * x; }",
        "int f(int x) { float y = x; return -(y * 2.1L - 0.1L * x) / -1.0L + 0.5L - (y < 0.1L); }",
        "int f(int x) { int zero = 0; if (zero) __asm__(\"nop\"); return 21 / zero == x ? 2 * x : 0; }",
    };
    FOR(i, COUNT(functions)) {
        trying("%s", functions[i]);
        EXPECT_EQ(build_result(t, text(t, "%s" STORES("f(get_global_id(0) + 21)"), functions[i]), "-w"), 42);
    }
    expect_refusal(t, "int f(int x) { return x < 2 ? x : f(x - 1) + f(x - 2); }" STORES("f(*out)"), "recursion");
}

TEST(clangs_pragmas_for_crashing_do_nothing)
{
    const char *source = "#pragma clang __debug crash\n#pragma clang __debug overflow_stack\n"
                         "#pragma clang __debug parser_crash\n#pragma clang __debug dump k\n" STORES("2");
    EXPECT_EQ(build_result(t, source, ""), 2);
}

TEST(memory_past_its_limit_is_refused)
{
    expect_refusal(t, "kernel void k(global int *p) { int a[1 << 25]; *p = a[*p]; }", "bytes of private memory");
    expect_refusal(t, "kernel void k(global int *p) { local int a[1 << 19]; *p = a[*p]; }", "bytes of local memory");
    expect_refusal(t, "global int a[1 << 27];", "'a' needs 536870912 bytes");
    expect_refusal(t, "constant int a[] = { [1 << 28] = 1 };", "1 GiB of memory in one piece");
    expect_refusal(t, "struct big { int a[1 << 20]; }; kernel void k(struct big b) {}", "bytes of arguments");
}

static const char *nested_structs(struct fixture *t, int depth)
{
    char *source = allocate(t, 64 * (depth + 2)), *end = stpcpy(source, "struct s0 { int a; };");
    for (int i = 1; i <= depth; i++)
        end += sprintf(end, "struct s%d { struct s%d a; };", i, i - 1);
    sprintf(end, "int f(int x) { struct s%d s = { x }; return *(int *)&s; }", depth);
    return source;
}

TEST(source_past_its_limit_is_refused)
{
    expect_refusal(t, repeated(t, "", "                ", (2 << 20) + 1, ""), "limit of 32 MiB");
    expect_refusal(t, repeated(t, "int f(int x) { return ", "~", 49000, "x; }"), "nested too deeply");
    expect_refusal(t, repeated(t, "int f(int x) { return x", "&&x", 5001, "; }"), "5,000 comparisons");
    expect_refusal(t, repeated(t, "int f(int x) { return x", "+x", 60000, "; }"), "50,000 operators");
    expect_refusal(t, repeated(t, "int f(int x) { return x", ",x", 60000, "; }"), "50,000 operators");
    expect_refusal(t, repeated(t, "typedef int a", "[1]", 2049, ";"), "nested too deeply");
    expect_refusal(t, nested_structs(t, 20000), "8,192 typedefs, structs and unions");
    expect_refusal(t, repeated(t, "#if ", "!", 1000000, "1\n#endif"), "nested too deeply");
}

TEST(source_just_within_its_limits_compiles)
{
    compiled(t, program_from(t, repeated(t, "int f(int x) { return x", "+x", 49000, "; }")), "");
    compiled(t, program_from(t, repeated(t, "int f(int x) { ", "if (x) x++; else ", 2000, "; return x; }")), "");
    compiled(t, program_from(t, nested_structs(t, 2000)), "");
    EXPECT_EQ(build_result(t, repeated(t, "constant int a[] = { ", "-1, ", 60000, "5 };" STORES("a[60000]")), ""), 5);
}

static const char *numbered(struct fixture *t, const char *head, const char *before, const char *after, int count,
                            const char *tail)
{
    char *source = allocate(t, strlen(head) + count * (strlen(before) + strlen(after) + 8) + strlen(tail) + 1);
    char *end = stpcpy(source, head);
    FOR(i, count)
        end += sprintf(end, "%s%zu%s", before, i, after);
    stpcpy(end, tail);
    return source;
}

TEST(cases_and_arguments_are_limited)
{
    const char *choice = "kernel void k(global int *p) { switch (*p) {", *kernel = "kernel void k(global int *p";
    built(t, program_from(t, numbered(t, choice, "case ", ": ++*p;", 4096, "} }")), "");
    expect_refusal(t, numbered(t, choice, "case ", ": ++*p;", 4097, "} }"), "4097 case labels");
    built(t, program_from(t, numbered(t, kernel, ", int a", "", 2047, ") {}")), "");
    built(t, program_from(t, numbered(t, kernel, ", char a", "", 4088, ") {}")), "");
    expect_refusal(t, numbered(t, kernel, ", int a", "", 2048, ") {}"), "2049 arguments");
}

TEST(log_holds_the_first_thousand_warnings)
{
    const char *log = build_log(t, compiled(t, program_from(t, repeated(t, "", "#warning again\n", 5000, "")), ""));
    EXPECT_CONTAINS(log, "program.cl:1000:");
    EXPECT(!strstr(log, "program.cl:1100:"));
}

TEST(exponential_growth_is_refused)
{
    const char *calls = doubling_calls(t, 80), *macros = "#define M0 + 1\n";
    for (int i = 1; i <= 80; i++)
        macros = text(t, "%s#define M%d M%d M%d\n", macros, i, i - 1, i - 1);
    expect_refusal(t, text(t, "%s" STORES("f80(0)"), calls), "once its calls are inlined");
    expect_refusal(t, text(t, "#define return barrier(0); return\n%s" STORES("f18(0)"), calls), "limit is 1048576");
    EXPECT_EQ(build_result(t, text(t, "%s" STORES("f22(0)"), calls), ""), 1 << 22);
    expect_refusal(t, text(t, "%s#if M80\n#endif", macros), "one use of a macro");
    const char *long_token = repeated(t, "#undef M0\n#define DROP(x)\n#define M0 DROP(", "a", 3200, ");\n");
    expect_refusal(t, text(t, "%s%sM80", macros, long_token), "16,777,216 tokens");
    const char *pastes = repeated(t, "#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)\n", "TWICE(", 40, "a");
    expect_refusal(t, repeated(t, pastes, ")", 40, ""), "one use of a macro");
}
