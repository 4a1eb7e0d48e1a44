/* Every built-in that Clang declares for our extensions has a definition. Clang lists the declarations of its own
 * header; the driver then builds a call of each, and a build fails on a function that is not defined. */
#include "compiler/language.h"
#include "support/test.h"

#define ENABLE(name, major, minor, patch) ",+" #name
#define EXTENSIONS "-all" LANGUAGE_EXTENSIONS(ENABLE) QUIET_LANGUAGE_EXTENSIONS(ENABLE) LANGUAGE_FEATURES(ENABLE)
#define LIST_DECLARATIONS                                                                                  \
    "echo '#include <opencl-c.h>' | clang-22 -x cl -target spir64 -cl-no-stdinc -fsyntax-only -cl-std=%s " \
    "-Xclang -ast-dump -Xclang -cl-ext=" EXTENSIONS " - | "                                                \
    "LC_ALL=C sed -nE \"/^.-FunctionDecl/ s/^[^']* ([a-zA-Z0-9_]+) '([^(]*)\\((.*)\\)'.*/\\2,\\1, \\3/p\""

enum { MAX_PARAMETERS = 8 };

/* Turns "RESULT,NAME, TYPE, TYPE" into a kernel that calls NAME with those types. Images and samplers must be its
 * arguments, and most other types must not. It keeps the result, since a dead call needs no definition. */
static void write_caller(FILE *source, char *declaration, unsigned number)
{
    const char *result = strsep(&declaration, ","), *name = strsep(&declaration, ","), *types[MAX_PARAMETERS];
    unsigned count = 0;
    for (const char *type; count < MAX_PARAMETERS && (type = strsep(&declaration, ",\n")) && *type;)
        if (strcmp(type, " void") != 0 && strcmp(type, " ...") != 0)
            types[count++] = type;
    fprintf(source, "kernel void caller%u(sampler_t sampler", number);
    FOR(i, count)
        if (strstr(types[i], "image"))
            fprintf(source, ", %s a%zu", types[i] + strlen(" __private"), i);
    fputs(") {", source);
    FOR(i, count)
        if (!strstr(types[i], "image"))
            fprintf(source, "%s a%zu%s;", types[i], i, strstr(types[i], "sampler_t") ? " = sampler" : "");
    fprintf(source, " %s%s(", strcmp(result, "void ") == 0 ? "" : "volatile __auto_type kept = ", name);
    FOR(i, count)
        fprintf(source, "%sa%zu", i ? ", " : "", i);
    fputs("); }\n", source);
}

static void expect_all_defined(struct fixture *t, const char *version)
{
    char *callers, *line = NULL;
    size_t size, capacity;
    unsigned count = 0;
    FILE *source = open_memstream(&callers, &size);
    FILE *declarations = popen(text(t, LIST_DECLARATIONS, version), "r"); /* NOLINT(bugprone-command-processor) */
    EXPECT(source && declarations);
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source);
    while (getline(&line, &capacity, declarations) > 0)
        if (!strstr(line, "block_write") || !strstr(line, "read_only")) /* a slip of the header's */
            write_caller(source, line, count++);
    free(line);
    pclose(declarations);
    fclose(source);
    defer(t, free, callers);
    EXPECT_THAT(count > 10000, "Clang listed only %u declarations", count);
    built(t, program_from(t, callers), text(t, "-w -cl-std=%s", version));
}

TEST(every_built_in_of_opencl_c_1_2_is_defined)
{
    expect_all_defined(t, "CL1.2");
}

TEST(every_built_in_of_opencl_c_3_is_defined)
{
    expect_all_defined(t, "CL3.0");
}

TEST(such_a_caller_of_an_undefined_function_fails_the_build)
{
    cl_program program = program_from(t, "__attribute__((overloadable, const)) int missing(int);"
                                         "kernel void caller0(sampler_t sampler) {"
                                         "int a0; volatile __auto_type kept = missing(a0); }");
    EXPECT_EQ(clBuildProgram(program, 0, NULL, "-w", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_CONTAINS(build_log(t, program), "missing");
}
