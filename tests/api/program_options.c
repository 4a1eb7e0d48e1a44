#include "support/programs.h"

#include <sys/stat.h>

TEST(definitions_are_read_as_people_type_them)
{
    static const struct {
        const char *options;
        int value;
    } cases[] = {
        { "-DX", 1 },
        { "\xef\xbb\xbf-D X=2\r\n\t", 2 },
        { "-D X=\"1 + 2\"", 3 },
        { "\"-DX=2 + 2\"", 4 },
        { "'-DX=2 + 3'", 5 },
        { "-DX=sizeof(\\\"hello\\\")", 6 },
        { "-DX='\\a'", 7 },
        { "-DX=1 -UX -DF(a,b)=a*b -DX=F(2,4)", 8 },
        { "-DX=4\\ +\\ 5", 9 },
        { "-DX=10\xc2\xa0-w", 10 },
        { "-w \\\n-DX=11 \\\r\n -g", 11 },
    };
    FOR(i, COUNT(cases)) {
        trying("%s", cases[i].options);
        EXPECT_EQ(build_result(t, STORES("X"), cases[i].options), cases[i].value);
    }
}

PROCESS_TEST(include_paths_may_be_quoted_and_are_searched_in_order)
{
    open_device(t);
    const char *first = scratch_path(t, "one -w (2)"), *second = scratch_path(t, "it's");
    EXPECT(!mkdir(first, 0700) && !mkdir(second, 0700));
    write_file(text(t, "%s/x.h", first), "#define X 1", 11);
    write_file(text(t, "%s/x.h", second), "#define X 2", 11);
    const char *source = "#include <x.h>\n" STORES("X");
    EXPECT_EQ(build_result(t, source, text(t, "-I '%s' -I\"%s\"", first, second)), 1);
    EXPECT(chdir(scratch_path(t, ".")) == 0); /* the folder above may need quotes */
    EXPECT_EQ(build_result(t, source, text(t, "-I \"\" -I ./it's -I'%s'", first)), 2);
}

TEST(every_standard_option_is_taken)
{
    const char *options = "-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt "
                          "-cl-opt-disable -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp "
                          "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
                          "-cl-fast-relaxed-math -Werror -cl-kernel-arg-info -g";
    EXPECT_EQ(build_result(t, STORES("sizeof(1.0) + __FAST_RELAXED_MATH__"), options), 5);
}

TEST(each_language_version_has_its_number)
{
    const int versions[] = { 100, 110, 120, 200, 300, 310 };
    FOR(i, COUNT(versions)) {
        const char *options = text(t, "-Werror -cl-std=CL%d.%d", versions[i] / 100, versions[i] / 10 % 10);
        EXPECT_EQ(build_result(t, STORES("__OPENCL_C_VERSION__ * cl_khr_subgroup_ballot"), options), versions[i]);
    }
    EXPECT_EQ(build_result(t, STORES("__OPENCL_C_VERSION__ + __OPENCL_VERSION__"), NULL), 120 + 310);
}

TEST(warnings_can_be_silenced_or_fatal)
{
    cl_program program = program_from(t, "kernel void k(global float2 *a) { global float4 *b = a; *b = 0; }");
    EXPECT_CONTAINS(build_log(t, built(t, program, "")), "warning: incompatible pointer types");
    EXPECT_TEXT(build_log(t, built(t, program, "-w")), "");
    failed_build(t, program_from(t, STORES("1.5f")), "-Werror", CL_BUILD_PROGRAM_FAILURE);
}

TEST(bad_options_are_named_in_the_log)
{
    static const char *const cases[][2] = {
        { "-w -no-such", "'-no-such'" }, { "-cl-std=CL9.9", "'CL9.9'" },          { "-w -D", "'-D'" },
        { "-I \"open", "'open'" },       { "-create-library", "create-library" }, { "-load x.so", "'-load'" },
    };
    cl_program program = program_from(t, STORES("1"));
    FOR(i, COUNT(cases))
        EXPECT_CONTAINS(failed_build(t, program, cases[i][0], CL_INVALID_BUILD_OPTIONS), cases[i][1]);
    EXPECT_EQ(clCompileProgram(program, 0, NULL, "-no-such", 0, NULL, NULL, NULL, NULL), CL_INVALID_COMPILER_OPTIONS);
}

PROCESS_TEST(settings_add_options_and_a_report)
{
    setenv("CHARCL_BUILD_OPTIONS", "-DX=8 -s mine.cl", 1);
    setenv("CHARCL_REPORT", "1", 1);
    open_device(t);
    EXPECT_EQ(build_result(t, STORES("X"), ""), 8);
    const char *source = "kernel void k(global int *a, global int *b) {\n"
                         "    a[get_global_id(0)] = b[a[get_global_id(0)]];\n}";
    EXPECT_CONTAINS(build_log(t, built(t, program_from(t, source), "")), "mine.cl:2: ");
}
