/* Checked mode: skipping checks, exporting reports, running on several cores, and the memory that it takes. */
#include "faults.h"
#include "support/host.h"

#include <sys/resource.h>

#define TWO_FAULTS "a[i] = 1 / (bad - 1);\nb[i + bad] = 2;"

static cl_kernel open_with(struct fixture *t, const char *name, const char *value, const char *body)
{
    setenv(name, value, 1);
    open_device(t);
    cl_kernel kernel = build_pair(t, "", body);
    SET_ARG(kernel, 3, cl_int, 1);
    return kernel;
}

PROCESS_TEST(kind_is_skipped_everywhere_or_in_some_kernels)
{
    keep_stderr(t);
    cl_kernel kernel = open_with(t, "CHARCL_CHECK_SKIP", "race, division,bounds:other_*,nonsense", TWO_FAULTS);
    EXPECT_FAULT(t, kernel, PAIR_RANGE, "out of bounds");
    EXPECT_CONTAINS(kept_stderr(t), "CHARCL_CHECK_SKIP names 'nonsense', but the kinds are bounds, ");
}

PROCESS_TEST(skipped_kernel_runs_as_written_and_safely)
{
    cl_kernel kernel =
        open_with(t, "CHARCL_CHECK_SKIP", "all:[jk]",
                  "int x; b[i + 100000000] = x; if (l) " BARRIER "a[i] = *(global short *)((global char *)b + 3);");
    cl_mem mem = MAKE(t, clCreateBuffer, t->context, CL_MEM_READ_ONLY, 256, NULL);
    SET_ARG(kernel, 0, cl_mem, mem);
    expect_clean(t, kernel, PAIR_RANGE);
    cl_int *after = read_buffer(t, mem, 256);
    EXPECT_EACH(after + 1, 31, 256);
}

PROCESS_TEST(launch_with_faults_can_be_made_to_complete)
{
    cl_kernel kernel = open_with(t, "CHARCL_CHECK_CONTINUE", "1", TWO_FAULTS);
    EXPECT_OK(outcome(t, kernel, PAIR_RANGE));
    EXPECT_EQ(reports.count, 2);
}

/* Python's parsers read the file, and print the parts that are compared. */
static void expect_exported(struct fixture *t, const char *name, const char *script, const char *expected)
{
    const char *output, *path = scratch_path(t, text(t, "%d%s", getpid(), name));
    setenv("CHARCL_BUILD_OPTIONS", "-s \"a b&.cl\"", 1);
    cl_kernel kernel = open_with(t, "CHARCL_CHECK_REPORT", scratch_path(t, text(t, "%%p%s", name)),
                                 "b[i + bad] = 2; // </failure>]]>\"\\ {0} \xc3\xa9\xff.");
    EXPECT_EQ(RUN_PROGRAM(t, &output, "python3", "-c", script, path), 0);
    EXPECT_TEXT(output, "");
    EXPECT_FAULT(t, kernel, PAIR_RANGE, "out of bounds");
    EXPECT_EQ(RUN_PROGRAM(t, &output, "python3", "-c", script, path), 0);
    EXPECT_TEXT(output, expected);
}

PROCESS_TEST(sarif_has_the_kind_the_place_and_the_text)
{
    expect_exported(t, ".sarif",
                    "import json, sys\n"
                    "for r in json.load(open(sys.argv[1], 'rb'))['runs'][0]['results']:\n"
                    "    at = r['locations'][0]['physicalLocation']\n"
                    "    print(r['ruleId'], at['artifactLocation']['uri'], at['region']['startLine'],\n"
                    "          ascii(r['message']['text'].split('//')[1]))",
                    "bounds a%20b%26.cl 4 ' </failure>]]>\"\\\\ {{0}} \\xe9\\xff.'\n");
}

PROCESS_TEST(junit_has_the_kind_the_place_and_the_text)
{
    expect_exported(t, ".xml",
                    "import sys, xml.etree.ElementTree as xml\n"
                    "for case in xml.parse(sys.argv[1]).findall('testsuite/testcase[failure]'):\n"
                    "    print(case[0].get('type'), case.get('file'), case.get('line'),\n"
                    "          ascii(case[0].text.split('//')[1]))",
                    "bounds a b&.cl 4 ' </failure>]]>\"\\\\ {0} \\xe9\\ufffd.'\n");
}

enum { MANY = 1 << 15 };

/* Whatever ends the trial on all cores, each work-item must have added one exactly once. */
static void expect_large_launch(struct fixture *t, const char *more, const char *report)
{
    cl_kernel kernel = build_pair(t, "", text(t, "a[i] += 1; int last = get_global_size(0) - 1;\n%s", more));
    cl_mem counts = buffer(t, MANY * sizeof(cl_int), NULL);
    SET_ARG(kernel, 0, cl_mem, counts);
    if (report)
        EXPECT_FAULT(t, kernel, GROUPED(MANY, 32), report);
    else
        expect_clean(t, kernel, GROUPED(MANY, 32));
    cl_int *after = read_buffer(t, counts, MANY * sizeof(cl_int));
    EXPECT_EACH(after, MANY, 1);
}

PROCESS_TEST(several_cores_report_what_one_would)
{
    setenv("CHARCL_THREADS", "4", 1);
    open_device(t);
    expect_large_launch(t, "t[l] = i;" BARRIER "a[i] *= t[l ^ 1] == (i ^ 1);", NULL);
    expect_large_launch(t, "if (i == last) b[1] = atomic_inc(b);", NULL);
    expect_large_launch(t, "a[i]--; atomic_inc(a + i); atomic_inc(b);", NULL);
    expect_large_launch(t, "atomic_inc(b); if (i == last) a[i] *= *b > 0;", "data race");
    expect_large_launch(t, "*b = 7;", NULL);
    expect_large_launch(t, "if (i > last / 2) b[i] = 0;", "work-item 16384 ");
    expect_large_launch(t, "if (i % (last / 8) == 0) *b = i + 1;", "work-item 4095 (local id 31 in group 127) writes");
}

static size_t peak_memory(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

/* The buffer, its unset bits, two kinds of marks, the record of accesses, and the trial's copy: under 9 in all. */
PROCESS_TEST(memory_for_each_byte_is_as_stated)
{
    enum { SIZE = 16 << 20 };
    SKIP_IF_SANITIZED();
    open_device(t);
    cl_kernel kernel = build_pair(t, "", "a[i] = i; a[i] += 1;");
    expect_clean(t, kernel, PAIR_RANGE);
    size_t before = memory_use().resident;
    SET_ARG(kernel, 0, cl_mem, MAKE(t, clCreateBuffer, t->context, 0, SIZE, NULL));
    expect_clean(t, kernel, GROUPED(SIZE / sizeof(cl_int), 256));
    EXPECT_THAT(peak_memory() - before < 9 * (size_t)SIZE, "%zu bytes", peak_memory() - before);
}
