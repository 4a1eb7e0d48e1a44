#include "compiler/frontend/source.h"
#include "base/setting.h"
#include "compiler/frontend/clang.h"
#include "compiler/language.h"

#include "compiler/support/embed.h"
#include "compiler/support/ir.h"
#include <string.h>

/* Folders that exist only in memory. */
#define SYSTEM_FOLDER "/<charcl>"
#define HEADERS_FOLDER "/<headers>"

#define QUOTE(text) #text
#define DEFINE_AS(name, value) "-D" name "=" QUOTE(value)
#define ENABLE(name, ...) ",+" #name
#define DEFINE(name, ...) "-D" #name,

EMBED(base_header, BASE_HEADER_PATH);
EMBED(prelude, FRONTEND_PATH "/prelude.cl");
EMBED(extensions_header, FRONTEND_PATH "/extensions.cl");

// clang-format off
static const char *const common_args[] = {
    "-cl-ext=-all" LANGUAGE_EXTENSIONS(ENABLE) QUIET_LANGUAGE_EXTENSIONS(ENABLE) LANGUAGE_FEATURES(ENABLE),
    LANGUAGE_EXTENSIONS(DEFINE) EXTENSION_FEATURES(DEFINE) /* Clang alone would define some only from OpenCL C 2.0 on */
    QUIET_LANGUAGE_EXTENSIONS(DEFINE)
    /* Sub-groups work in every version. The extension is not claimed: it promises them independent progress. */
    "-cl-ext=+cl_khr_subgroups", "-Ucl_khr_subgroups", "-D__opencl_c_subgroups",
    "-D__OPENCL_VERSION__=310", "-DCL_VERSION_3_1=310", "-D__IMAGE_SUPPORT__",
    DEFINE_AS("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", MAX_VARIABLE_SIZE),
    "-include" SYSTEM_FOLDER "/prelude.h", "-isystem" SYSTEM_FOLDER, "-I" HEADERS_FOLDER,
    "-cl-kernel-arg-info", "-ferror-limit", "20",
    /* Older compilers took these, and programs in use rely on it. */
    "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion", "-Wno-error=implicit-int",
};
// clang-format on
static const char *const version_3_args[] = { LANGUAGE_FEATURES(DEFINE) };
static const char *const unlisted_args[] = { UNLISTED_LANGUAGE_EXTENSIONS(DEFINE) };
static const char *const version_3_1_args[] = { "-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310" };
static const char *const debug_args[] = { "-debug-info-kind=limited", "-dwarf-version=5", "-debugger-tuning=gdb" };
static const char *const line_args[] = { "-debug-info-kind=line-tables-only", "-dwarf-version=5", "-gembed-source" };

bool source_needs_lines(const struct build_request *request)
{
    return request->wants_lines || setting_is_on("CHARCL_REPORT") || setting_is_on("CHARCL_CHECK") ||
           setting_is("CHARCL_PERF", "lines");
}

static struct list arguments_for(struct job *job, const struct build_request *request, const struct options *options)
{
    struct list args = { 0 };
#define ADD(arg) list_add(&job->arena, &args, (void *)(arg))
#define ADD_ALL(array)   \
    FOR(i, COUNT(array)) \
    ADD((array)[i])
    ADD(options->dialect->is_cxx ? "-xclcpp" : "-xcl");
    ADD(job_format(job, "-cl-std=%s", options->dialect->clang_name));
    ADD_ALL(common_args);
    if (options->dialect->version >= 300)
        ADD_ALL(version_3_args);
    if (options->dialect->version == 310)
        ADD_ALL(version_3_1_args);
    if (lists_all_extensions())
        ADD_ALL(unlisted_args);
    if (source_needs_lines(request))
        ADD_ALL(line_args);
    else
        ADD("-discard-value-names"); /* they name variables in the reports of checked code */
    if (options->flags & OPTION_DEBUG)
        ADD_ALL(debug_args);
    ADD("-fdebug-compilation-dir=.");
    FOR_EACH(const char *, arg, options->clang_args)
        ADD(arg);
    ADD("-I.");
    return args;
}

enum { OWN_FILES = 3 };

static struct clang_file *files_for(struct job *job, const struct build_request *request)
{
    struct clang_file *files = NEW(&job->arena, struct clang_file, request->header_count + OWN_FILES);
    files[0] = (struct clang_file){ SYSTEM_FOLDER "/opencl-c-base.h", base_header, EMBEDDED_SIZE(base_header) };
    files[1] = (struct clang_file){ SYSTEM_FOLDER "/prelude.h", prelude, EMBEDDED_SIZE(prelude) };
    files[2] =
        (struct clang_file){ SYSTEM_FOLDER "/extensions.h", extensions_header, EMBEDDED_SIZE(extensions_header) };
    FOR(i, request->header_count) {
        const struct header *header = &request->headers[i];
        const char *path = *header->name == '/' ? header->name : job_format(job, HEADERS_FOLDER "/%s", header->name);
        files[OWN_FILES + i] = (struct clang_file){ path, header->text.data, header->text.size };
    }
    return files;
}

static void looking_for(void *dependencies, const char *path)
{
    depend_on_path(dependencies, path);
}

/* Declaring the built-ins that Clang lacks takes milliseconds. So only a program that has failed for want of one gets
 * them, and others may have functions of those names. */
static LLVMModuleRef compile_with_what_it_needs(struct job *job, struct clang_job *clang, struct list *args)
{
    size_t start = strlen(job_log(job));
    LLVMModuleRef module = clang_compile(job_context(job), clang);
    const char *log = job_log(job) + start;
    if (module || (!strstr(log, "identifier 'intel_sub_group_") && !strstr(log, "identifier 'work_group_")))
        return module;
    job_cut_log(job, start);
    list_add(&job->arena, args, "-include" SYSTEM_FOLDER "/extensions.h");
    clang->args = (const char *const *)args->items;
    clang->arg_count = args->count;
    return clang_compile(job_context(job), clang);
}

LLVMModuleRef source_compile(struct job *job, const struct build_request *request, const struct options *options,
                             struct dependencies *dependencies)
{
    if (request->input.size > MAX_SOURCE_SIZE) {
        job_error(job, "the source is larger than the limit of %d MiB", MAX_SOURCE_SIZE >> 20);
        return NULL;
    }
    depend_on_text(dependencies, request->input);
    FOR(i, request->header_count)
        depend_on_text(dependencies, request->headers[i].text);

    struct list args = arguments_for(job, request, options);
    const char *name = options->source_name ? options->source_name : request->name ? request->name : "program.cl";
    list_add(&job->arena, &args, "-main-file-name");
    list_add(&job->arena, &args, (void *)name);
    struct clang_job clang = { .source = { name, request->input.data, request->input.size },
                               .args = (const char *const *)args.items,
                               .arg_count = args.count,
                               .files = files_for(job, request),
                               .file_count = request->header_count + OWN_FILES,
                               .log = job->log,
                               .looking_for = looking_for,
                               .context = dependencies };
    LLVMModuleRef module = compile_with_what_it_needs(job, &clang, &args);

    /* By C99, an `inline` function is defined in some other file. Authors of kernels mean the one that they wrote. */
    if (module)
        FOR_FUNCTIONS(function, module)
            if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
                LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    return module;
}
