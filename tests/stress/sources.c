/* Source and options that are broken, oddly saved, or very large. */
#include "support/host.h"
#include "support/programs.h"
#include <sys/stat.h>
#include <time.h>

TEST(failed_builds_log_why_and_can_be_mended)
{
    cl_program program = program_from(t, "uint absent(uint);\n"
                                         "kernel void k(global uint *o) { uint i = get_global_id(0); o[i] = VALUE; }");
    const char *broken[][2] = { { "", "VALUE" },
                                { "", "VALUE" },
                                { "-DVALUE=)", "expected" },
                                { "-DVALUE=absent(i)", "absent" },
                                { "-DVALUE=absent(i)", "absent" } };
    FOR(n, COUNT(broken)) {
        trying("options '%s'", broken[n][0]);
        EXPECT_EQ(clBuildProgram(program, 1, &t->device, broken[n][0], NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        EXPECT_CONTAINS(build_log(t, program), broken[n][1]);
        EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "k");
    }
    cl_uint out[64] = { 0 };
    run(t, MAKE(t, clCreateKernel, built(t, program, "-DVALUE=i+5"), "k"), RANGE(64), OUT(out));
    EXPECT_EACH(out, 64, i + 5);
}

static const char *folder_with_header(struct fixture *t, const char *name, const char *header, const char *contents)
{
    const char *folder = scratch_path(t, name);
    EXPECT_EQ(mkdir(folder, 0700), 0);
    write_file(text(t, "%s/%s", folder, header), contents, strlen(contents));
    return folder;
}

TEST(options_take_quoted_paths_stray_blanks_and_500_definitions)
{
    char *options = text(t, "  -I \"%s\"   -I\"%s\" -D SUM=(10+20) -DFLAG -cl-mad-enable -Werror ",
                         folder_with_header(t, "my  kernels -g (v2)", "a.h", "#define A 1000\n"),
                         folder_with_header(t, "lib-cl-opt-disable-w", "b.h", "#define B 200\n"));
    FOR(n, 500)
        options = text(t, "%s-DFILLER_%zu=%zu ", options, n, n * 10000);
    cl_uint out[1] = { 0 };
    const char *source = "#include \"a.h\"\n#include <b.h>\n"
                         "kernel void k(global uint *o) { *o = A + B + SUM + FLAG + FILLER_499; }";
    run(t, build_with(t, source, options), RANGE(1), OUT(out));
    EXPECT_EQ(out[0], 4991231);
}

TEST(source_may_have_any_encoding_and_come_in_pieces)
{
    static const char source[] = "\xef\xbb\xbf// UTF-8 \xe2\x82\xac, Latin-1 \xe9\xfc, stray \xff\xfe\r\n"
                                 "#define TWICE(x) \\\r\n"
                                 "    ((x) * 2)\r\n"
                                 "/* Shift-JIS \x83\x65\x83\x58\x83\x67 */\f\r\n"
                                 "kernel void k(global uint *o) {\r\n"
                                 "\to[get_global_id(0)] = TWICE(get_global_id(0)) + __LINE__;\r\n"
                                 "} // the end";
    const char *pieces[sizeof source];
    size_t lengths[sizeof source], count = 0;
    for (size_t at = 0; at < strlen(source); at += lengths[count++]) {
        lengths[count] = strnlen(source + at, 5);
        pieces[count] = text(t, "%.5s#error past the given length", source + at);
    }
    cl_program programs[] = { program_from(t, source),
                              MAKE(t, clCreateProgramWithSource, t->context, count, pieces, lengths) };
    FOR(p, COUNT(programs)) {
        cl_uint out[64] = { 0 };
        run(t, MAKE(t, clCreateKernel, built(t, programs[p], ""), "k"), RANGE(64), OUT(out));
        EXPECT_EACH(out, 64, i * 2 + 6);
    }
}

TEST(text_may_be_put_before_a_file_with_a_byte_order_mark)
{
    cl_uint out[1] = { 0 };
    run(t, build(t, "#define X 7\n\xef\xbb\xbfkernel void k(global uint *o) { *o = X; }"), RANGE(1), OUT(out));
    EXPECT_EQ(out[0], 7);
}

PROCESS_TEST(deep_nesting_works_or_fails_to_build)
{
    static const struct {
        const char *head, *open, *middle, *close;
    } shapes[] = {
        { "x = ", "(", "x + 1", ")" },
        { "", "{", "x++;", "}" },
        { "x = 1 + ", "~", "x", "" },
        { "x += ", "(uint)", "1", "" },
    };
    size_t depths[] = { 50, 20000 };
    open_device_with_empty_cache(t);
    FOR(d, COUNT(depths))
        FOR(s, COUNT(shapes)) {
            trying("%zu times %s", depths[d], shapes[s].open);
            const char *head = text(t, "kernel void k(global uint *o) { uint x = get_global_id(0); %s", shapes[s].head);
            const char *source = repeated(t, repeated(t, head, shapes[s].open, depths[d], shapes[s].middle),
                                          shapes[s].close, depths[d], "; o[get_global_id(0)] = x; }");
            cl_kernel k = try_to_build(t, CHECKED(clCreateProgramWithSource, t->context, 1, &source, NULL));
            EXPECT(k || d > 0);
            if (k) {
                cl_uint out[16] = { 0 };
                run(t, k, RANGE(16), OUT(out));
                EXPECT_EACH(out, 16, i + 1);
            }
        }
    expect_working(t, 1);
}

/* Copying code for each path through the barriers would never finish. */
PROCESS_TEST(many_conditional_barriers_build_in_bounded_time)
{
    enum { GROUP = 32, STAGES = 24, TERMS = 20, MASK = 0xb6d6ad, CPU_SECONDS = 10 };
    SKIP_IF_SANITIZED();
    cl_uint out[GROUP] = { 0 }, x[GROUP], ring[GROUP];
    char *source = "kernel void k(global uint *out, uint mask) { local uint ring[32]; uint l = get_local_id(0), x = l;";
    FOR(l, GROUP)
        x[l] = l;
    FOR(s, STAGES) {
        source = text(t,
                      "%s if (mask >> %zu & 1) { ring[l] = x; barrier(CLK_LOCAL_MEM_FENCE);"
                      "x += ring[l ^ %zu]; barrier(CLK_LOCAL_MEM_FENCE); }\n",
                      source, s, s + 1);
        memcpy(ring, x, sizeof ring);
        FOR(l, GROUP)
            x[l] += MASK >> s & 1 ? ring[l ^ (s + 1)] : 0;
        FOR(term, TERMS) {
            cl_uint factor = hash(s * TERMS + term) | 1;
            source = text(t, "%s x = (x ^ x >> %zu) * %uu + l;\n", source, term + 1, factor);
            FOR(l, GROUP)
                x[l] = (x[l] ^ x[l] >> (term + 1)) * factor + l;
        }
    }
    open_device_with_empty_cache(t);
    run(t, build(t, text(t, "%s out[l] = x; }", source)), GROUPED(GROUP, GROUP), OUT(out), VALUE(cl_uint, MASK));
    EXPECT_EACH(out, GROUP, x[i]);
    EXPECT(clock() < CPU_SECONDS * CLOCKS_PER_SEC);
}
