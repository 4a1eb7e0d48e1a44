/* A kernel's printf, as it reaches the host's standard output. */
#include "support/test.h"

#include <fcntl.h>
#include <locale.h>

/* Runs the statements in each work-item, and returns what they print. They may set `*status`, and read `text`. */
static char *output_of(struct fixture *t, const char *statements, size_t items, cl_int *status)
{
    cl_kernel kernel = build(t, text(t, "kernel void k(global int *status, global char *text) { %s }", statements));
    const char *path = scratch_path(t, "stdout");
    fflush(stdout);
    int saved = dup(STDOUT_FILENO), file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    EXPECT(saved >= 0 && file >= 0);
    dup2(file, STDOUT_FILENO);
    run(t, kernel, GROUPED(items, 1 + items / 101), OUT_N(status, 1), IN("from a buffer"));
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    return read_file(t, path, NULL);
}

static void expect_printf(struct fixture *t, const char *arguments, const char *want, cl_int want_status)
{
    cl_int status = 1;
    trying("printf(%s)", arguments);
    EXPECT_TEXT(output_of(t, text(t, "*status = printf(%s);", arguments), 1, &status), want);
    EXPECT_EQ(status, want_status);
}

TEST(scalars_print_as_in_c)
{
    expect_printf(t, SOURCE("%5d|%-4u|%#x|%hhd|%lo|%zu|%td", -7, 8u, 255, 254, 8L, (size_t)1 << 40, (ptrdiff_t)-1),
                  "   -7|8   |0xff|-2|10|1099511627776|-1", 0);
    expect_printf(t, SOURCE("%08.2f %e %G %.1a %f", 3.14159f, 1e10, 1e-9f, 1.5, -INFINITY),
                  "00003.14 1.000000e+10 1E-09 0x1.8p+0 -inf", 0);
    expect_printf(t, SOURCE("%c%3s%.2s%s %% %s", 'a', "b", "cde", "", *status ? text : 0), "a  bcd % from a buffer", 0);
}

TEST(vectors_print_with_commas)
{
    expect_printf(t,
                  SOURCE("%.1v3hlf %v2hhd %#v2lx %v4d", (float3)(1, 2, 3), (char2)(-1, 2), (ulong2)(1, -1), (int4)-4),
                  "1.0,2.0,3.0 -1,2 0x1,0xffffffffffffffff -4,-4,-4,-4", 0);
}

TEST(a_format_that_does_not_match_fails_without_a_crash)
{
    expect_printf(t, SOURCE("%s|%s|%s", 1, 2.5, (global char *)0), "(not a string)|(not a string)|(not a string)", -1);
    expect_printf(t, SOURCE("%d %d %s", 1), "1 %d %s", -1);
    expect_printf(t, SOURCE("%n %1$d %", status), "%n %1$d %", -1);
    expect_printf(t, SOURCE("%99999999999d", 1), "%99999999999d", -1);
    expect_printf(t, SOURCE("%v16hld", 5), "5", 0);
}

TEST(each_call_stays_in_one_piece)
{
    enum { ITEMS = 400 };
    cl_int status, seen[ITEMS] = { 0 };
    char *lines = output_of(t, SOURCE(int i = get_global_id(0); if (i % 3) printf("<%d %s %d>\n", i, "and", -i);),
                            ITEMS, &status);
    for (char *line; (line = strsep(&lines, "\n")) && *line;) {
        long i = strtol(line + 1, NULL, 10);
        EXPECT(i >= 0 && i < ITEMS);
        EXPECT_TEXT(line, text(t, "<%ld and %ld>", i, -i));
        seen[i]++;
    }
    EXPECT_EACH(seen, ITEMS, i % 3 != 0);
}

PROCESS_TEST(the_host_s_locale_changes_nothing)
{
    const char definition[] = "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n";
    write_file(scratch_path(t, "definition"), definition, strlen(definition));
    EXPECT_EQ(chdir(scratch_path(t, "")), 0);
    /* It complains of the missing categories, so only the locale tells whether it worked. */
    EXPECT(system("localedef -c -i ./definition ./comma 2>/dev/null") != -1); /* NOLINT(bugprone-command-processor) */
    setenv("LOCPATH", scratch_path(t, ""), true);
    if (!setlocale(LC_NUMERIC, "comma"))
        skip_test("localedef could not make a locale");
    open_device(t);
    expect_printf(t, SOURCE("%.1f", 1.5f), "1.5", 0);
    EXPECT_TEXT(text(t, "%.1f", 1.5), "1,5");
}
