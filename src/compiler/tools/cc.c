/* charcl-cc: compiles a kernel file without a host program. docs/charcl-cc.1 is its manual. */
#include "compiler/compiler.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static const char help[] =
    "Usage: charcl-cc [OPTION]... FILE\n"
    "Compile OpenCL C, SPIR-V or a program binary as the CharCL driver would. A FILE of - is standard input.\n"
    "With no option that asks for output, only check it.\n"
    "\n"
    "  -o FILE          write the program binary, or what is shown, to FILE\n"
    "  -c               make an object for clLinkProgram, not an executable\n"
    "  --report[=all]   show each kernel's vector width, and its slow lines; or all its loads and stores\n"
    "  --ir[=STAGE]     show the LLVM IR after a stage (by default the last)\n"
    "  -S, --assembly   show the machine code\n"
    "  --kernel=NAME    show only this kernel\n"
    "  --global=X,Y,Z   show the code for a launch of this size; one or two sizes will do\n"
    "  --local=X,Y,Z    ... with this local size\n"
    "  --arg=N=VALUE    ... whose integer argument N, an index or a name, has this value\n"
    "  --recipe=WORDS   show the code for a recipe, such as 'lanes=8' or one from a trace\n"
    "  --doctor         say why programs do not see the driver, or why it cannot build\n"
    "  --cpu=NAME       plan for a processor such as avx2, avx512 or neon; not with -S\n"
    "  -h, --help       show this help\n"
    "  --version        show the version\n"
    "\n"
    "Any other option is one of clBuildProgram's, such as -D, -I, -g or -cl-std=CL3.0.\n"
    "The exit status is 0 on success, 1 if the file does not build, and 2 for a wrong command line.\n";

struct command_line {
    const char *input, *output;
    enum module_kind kind;
    bool inspects;
    struct inspection inspection;
    unsigned local_dims;
    struct given_arg *args; /* with room for all */
    FILE *options;
};

static _Noreturn void usage_error(const char *message, const char *culprit)
{
    errx(EXIT_USAGE, "%s%s\nTry 'charcl-cc --help'.", message, culprit);
}

/* Escaped, so that it stays one word. A tab ends it, since a final backslash would join with other blanks. */
static void add_build_option(FILE *options, const char *word)
{
    for (; *word; word++)
        fprintf(options, strchr("\" ", *word) ? "\\%c" : isspace((unsigned char)*word) ? "\"%c\"" : "%c", *word);
    fputc('\t', options);
}

static void show(struct command_line *line, enum view view, const char *stage)
{
    if (line->inspects)
        usage_error("only one of --report, --ir and --assembly may be given", "");
    line->inspects = true;
    line->inspection.view = view;
    line->inspection.stage = stage;
}

static bool is(const char *word, const char *name)
{
    return strcmp(word, name) == 0;
}

static const char *joined_value(const char *word, const char *name)
{
    return strncmp(word, name, strlen(name)) == 0 ? word + strlen(name) : NULL;
}

static const char *next_value(char ***words)
{
    if (!(*words)[1])
        usage_error("a value must follow ", **words);
    return *++*words;
}

/* The value of an option that is given as `NAME=VALUE` or as `NAME VALUE`, or NULL for another option. */
static const char *value_of(char ***words, const char *name)
{
    const char *rest = joined_value(**words, name);
    return !rest ? NULL : *rest == '=' ? rest + 1 : *rest ? NULL : next_value(words);
}

/* Returns how many there are. */
static unsigned read_sizes(abi_u64 sizes[3], const char *text)
{
    sizes[1] = sizes[2] = 1;
    unsigned count = 0;
    for (char *at = (char *)text; count < 3 && isdigit((unsigned char)*at); at++) {
        uint64_t size = sizes[count++] = strtoull(at, &at, 10);
        if (!size || size > INT64_MAX || !strchr(",x", *at))
            break;
        if (!*at)
            return count;
    }
    usage_error("expected one to three sizes, such as 640,480: ", text);
}

static struct given_arg read_arg(const char *text)
{
    char *value = strchr(text, '='), *end = NULL;
    errno = 0;
    uint64_t number = value ? strtoull(value + 1, &end, strstr(value, "0x") ? 16 : 10) : 0;
    if (!value || end == value + 1 || *end || errno)
        usage_error("expected an argument and an integer, such as 2=1024: ", text);
    *value = '\0';
    return (struct given_arg){ text, number };
}

/* Returns false if the word is none of the options that say which code to show. */
static bool read_subject(struct command_line *line, char ***words)
{
    struct inspection *inspection = &line->inspection;
    const char *value;
    if ((value = value_of(words, "--kernel")))
        inspection->kernel = value;
    else if ((value = value_of(words, "--cpu")))
        inspection->cpu = value;
    else if ((value = value_of(words, "--recipe")))
        inspection->recipe = value;
    else if ((value = value_of(words, "--global")))
        inspection->range.dims = read_sizes(inspection->range.global_size, value);
    else if ((value = value_of(words, "--local")))
        line->local_dims = read_sizes(inspection->range.local_size, value);
    else if ((value = value_of(words, "--arg")))
        line->args[inspection->arg_count++] = read_arg(value);
    return value;
}

/* That is a program of its own, since this one cannot start without the compiler's library. */
static _Noreturn void become_doctor(void)
{
    char self[PATH_MAX], *doctor;
    if (realpath("/proc/self/exe", self) && asprintf(&doctor, "%s/charcl-doctor", dirname(self)) > 0)
        execl(doctor, doctor, NULL);
    err(EXIT_FAILURE, "charcl-doctor");
}

/* Not getopt, which cannot hand on the options that it does not know. */
static void read_command_line(struct command_line *line, char **words)
{
    for (const char *word; (word = *words); words++) {
        if (is(word, "-h") || is(word, "--help") || is(word, "--version")) {
            fputs(is(word, "--version") ? "charcl-cc " CHARCL_VERSION "\n" : help, stdout);
            exit(EXIT_SUCCESS);
        } else if (is(word, "--doctor")) {
            become_doctor();
        } else if (is(word, "-o")) {
            line->output = next_value(&words);
        } else if (is(word, "-c")) {
            line->kind = MODULE_OBJECT;
        } else if (is(word, "--report") || is(word, "--report=all")) {
            line->inspection.is_detailed = is(word, "--report=all");
            show(line, VIEW_REPORT, NULL);
        } else if (is(word, "--ir") || joined_value(word, "--ir=")) {
            show(line, VIEW_IR, is(word, "--ir") ? "sleef" : joined_value(word, "--ir="));
        } else if (is(word, "-S") || is(word, "--assembly")) {
            show(line, VIEW_ASSEMBLY, NULL);
        } else if (read_subject(line, &words)) {
            continue;
        } else if (word[0] == '-' && word[1]) {
            add_build_option(line->options, word);
            if (strchr("DUIs", word[1]) && !word[2])
                add_build_option(line->options, next_value(&words));
        } else if (line->input) {
            usage_error("more than one file: ", word);
        } else {
            line->input = word;
        }
    }
    if (!line->input)
        usage_error("no file to compile", "");
    const struct inspection *inspection = &line->inspection;
    if (line->local_dims && line->local_dims != inspection->range.dims)
        usage_error("--local needs a --global with as many sizes", "");
    if (!line->inspects && (inspection->recipe || inspection->cpu || inspection->range.dims || inspection->arg_count))
        show(line, VIEW_REPORT, NULL);
    if (inspection->cpu && inspection->view == VIEW_ASSEMBLY)
        usage_error("--cpu makes no machine code; CHARCL_CPU does, for a lesser processor than the host", "");
    if (line->inspects && line->kind == MODULE_OBJECT)
        usage_error("an object has no code to show; leave out -c", "");
}

static struct bytes read_input(const char *path)
{
    enum { MOST = 1 << 29 }; /* past every limit of the compiler, which then refuses it */
    FILE *file = is(path, "-") ? stdin : fopen(path, "rb");
    char *data = file ? malloc(MOST) : NULL;
    size_t size = data ? fread(data, 1, MOST, file) : 0;
    if (!data || ferror(file))
        err(EXIT_FAILURE, "%s", path);
    fclose(file);
    return (struct bytes){ data, size };
}

static enum input_kind kind_of(const char *path, struct bytes input)
{
    const char *suffix = strrchr(path, '.');
    if (input.size >= 7 && memcmp(input.data, "CharCL\x1a", 7) == 0)
        return INPUT_BINARY;
    if ((input.size >= 4 && memcmp(input.data, "\x03\x02\x23\x07", 4) == 0) || (suffix && is(suffix, ".spv")))
        return INPUT_SPIRV;
    return INPUT_SOURCE;
}

static void write_output(const char *path, struct bytes bytes)
{
    FILE *file = is(path, "-") ? stdout : fopen(path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
}

static void expect_success(struct build_result result)
{
    if (result.status == BUILD_OK)
        return;
    fputs(result.log && *result.log ? result.log : "error: out of memory\n", stderr);
    exit(result.status == BUILD_BAD_OPTIONS ? EXIT_USAGE : EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    char *options;
    size_t options_size;
    struct command_line line = { .kind = MODULE_EXECUTABLE, .options = open_memstream(&options, &options_size) };
    line.inspection.args = line.args = calloc(argc + 1, sizeof *line.args);
    if (!line.options || !line.args)
        err(EXIT_FAILURE, NULL);
    read_command_line(&line, argv + (argc > 0));
    add_build_option(line.options, "-I"); /* as C compilers do, look for headers beside the file */
    add_build_option(line.options, dirname(strdupa(line.input)));
    fclose(line.options);

    struct build_request request = { .input = read_input(line.input),
                                     .name = is(line.input, "-") ? NULL : line.input,
                                     .options = options,
                                     .output = line.kind,
                                     .wants_lines = line.inspects && line.inspection.view == VIEW_REPORT };
    request.input_kind = kind_of(line.input, request.input);
    struct build_result built = charcl_compiler.build(&request);
    expect_success(built);
    fputs(built.log, stderr);

    if (line.inspects) {
        struct build_result shown = charcl_compiler.inspect(built.module, &line.inspection);
        expect_success(shown);
        write_output(line.output ? line.output : "-", (struct bytes){ shown.log, strlen(shown.log) });
        free(shown.log);
    } else if (line.output) {
        write_output(line.output, built.module->binary);
    }
    charcl_compiler.release(built.module);
    free(built.log);
    free((void *)request.input.data);
    free(line.args);
    free(options);
    return EXIT_SUCCESS;
}
