/* The steps of a build: options, the cache, a front end or the linker, the checks, a module. */
#include "compiler/compiler.h"
#include "base/setting.h"
#include "compiler/driver/executable.h"
#include "compiler/driver/host.h"
#include "compiler/frontend/describe.h"
#include "compiler/frontend/portable.h"
#include "compiler/frontend/source.h"
#include "compiler/frontend/spirv/spirv.h"
#include "compiler/frontend/spirv/words.h"
#include "compiler/lower/extract.h"
#include "compiler/lower/lower.h"
#include "compiler/store/cache.h"
#include "compiler/store/container.h"
#include "compiler/support/ir.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

struct build {
    const struct build_request *request; /* NULL when linking */
    const struct bytes *binaries;
    size_t binary_count;
    const char *option_text;
    struct options options;
    struct module *module;
};

static bool read_options(struct job *job, struct build *build)
{
    const char *extra = build->request ? getenv("CHARCL_BUILD_OPTIONS") : NULL;
    if (!build->option_text)
        build->option_text = "";
    if (extra)
        build->option_text = job_format(job, "%s\n%s", build->option_text, extra);
    return options_parse(&job->arena, &build->options, build->option_text,
                         build->request ? FOR_COMPILER : FOR_LINKER) ||
           job_error(job, "%s '%s'", build->options.error, build->options.culprit);
}

static cache_key key_for(struct job *job, const struct build *build)
{
    const struct build_request *request = build->request;
    struct writer facts = { &job->arena };
    put_string(&facts, build->option_text);
    put_number(&facts, build->binary_count);
    FOR(i, build->binary_count)
        put_bytes(&facts, container_checksum(build->binaries[i]));
    if (request) {
        XXH128_hash_t input = XXH3_128bits(request->input.data, request->input.size);
        put_bytes(&facts, (struct bytes){ &input, sizeof input });
        put_number(&facts, request->input_kind);
        put_number(&facts, request->output);
        put_number(&facts, source_needs_lines(request));
        put_number(&facts, lists_all_extensions());
        put_string(&facts, request->name ? request->name : "");
        put_bytes(&facts, (struct bytes){ request->specializations,
                                          request->specialization_count * sizeof *request->specializations });
        FOR(i, request->header_count) {
            put_string(&facts, request->headers[i].name);
            put_bytes(&facts, request->headers[i].text);
        }
    }
    return cache_key_of(&facts);
}

static LLVMModuleRef make_ir(struct job *job, const struct build *build, struct dependencies *dependencies)
{
    if (!build->request)
        return portable_link(job, build->binaries, build->binary_count);
    switch (build->request->input_kind) {
    case INPUT_SOURCE: return source_compile(job, build->request, &build->options, dependencies);
    case INPUT_SPIRV:  return spirv_compile(job, build->request, &build->options);
    case INPUT_BINARY: return portable_link(job, &build->request->input, 1);
    }
    return NULL;
}

/* Written anew, the same program would have other bytes, and so miss the code that the cache has for it. */
static bool keeps_binary(const struct build *build, enum module_kind kind)
{
    enum module_kind given;
    return build->request->input_kind == INPUT_BINARY &&
           !(build->options.flags & (OPTION_DEBUG | OPTION_FLUSH_DENORMALS)) &&
           container_check(build->request->input, &given) && given == kind;
}

/* What OpenCL C lacks is judged once dead code is gone. */
static bool check_program(struct job *job, LLVMModuleRef module, struct interface *interface)
{
    bool lacks = false;
    return describe_program(job, module, interface, &lacks) ||
           (lacks && fold_away(job, module) && describe_program(job, module, interface, NULL));
}

static bool make_entry(struct job *job, const struct build *build, struct build_entry *entry,
                       struct dependencies *dependencies)
{
    enum module_kind kind = build->options.flags & OPTION_LIBRARY ? MODULE_LIBRARY
                            : build->request                      ? build->request->output
                                                                  : MODULE_EXECUTABLE;
    struct interface interface = { 0 };
    LLVMModuleRef module = make_ir(job, build, dependencies);
    if (module && build->options.flags & OPTION_FLUSH_DENORMALS)
        FOR_FUNCTIONS(function, module)
            if (!LLVMIsDeclaration(function))
                ir_set_text_attribute(function, FLUSHING_ATTRIBUTE, "");
    if (!module || (kind == MODULE_EXECUTABLE && !check_program(job, module, &interface)))
        return false;
    if (build->options.flags & OPTION_DEBUG)
        LLVMGetOrInsertNamedMetadata(module, DEBUGGED_METADATA, strlen(DEBUGGED_METADATA));
    struct bytes binary =
        build->request && keeps_binary(build, kind) ? build->request->input : portable_write(job, module, kind);
    divide_program(job, binary, &interface);
    *entry = (struct build_entry){ binary, interface_write(&job->arena, &interface), job_log(job) };
    return true;
}

static bool load_cached(struct job *job, struct build *build, cache_key key)
{
    struct build_entry entry;
    if (build_entry_read(&job->arena, cache_read(&job->arena, key), &entry) && (build->module = module_create(&entry)))
        fputs(entry.log, job->log);
    return build->module;
}

static enum build_status build_job(struct job *job, void *data)
{
    struct build *build = data;
    if (!read_options(job, build))
        return BUILD_BAD_OPTIONS;

    cache_key key = key_for(job, build);
    if (!load_cached(job, build, key)) {
        struct build_entry entry;
        struct dependencies dependencies = { { &job->arena } };
        depend_on_text(&dependencies, (struct bytes){ build->option_text, strlen(build->option_text) });
        if (!make_entry(job, build, &entry, &dependencies))
            return BUILD_FAILED;
        if (!dependencies.on_time)
            cache_write(key, build_entry_write(&job->arena, &entry, &dependencies));
        if (!(build->module = module_create(&entry)))
            return BUILD_NO_MEMORY;
    }
    if (setting_is_on("CHARCL_REPORT"))
        module_inspect(job, build->module, &(struct inspection){ VIEW_REPORT });
    return BUILD_OK;
}

static struct build_result run_build(struct build build)
{
    struct build_result result;
    result.status = job_run(build_job, &build, &result.log);
    result.module = result.status == BUILD_OK ? build.module : NULL;
    return result;
}

static struct build_result build_program(const struct build_request *request)
{
    enum module_kind kind;
    if (request->input_kind == INPUT_BINARY && !container_check(request->input, &kind))
        return (struct build_result){ BUILD_BAD_INPUT, .log = strdup("error: this is no intact program binary\n") };
    return run_build((struct build){ .request = request, .option_text = request->options });
}

static struct build_result link_program(const struct bytes *binaries, size_t count, const char *options)
{
    return run_build((struct build){ .binaries = binaries, .binary_count = count, .option_text = options });
}

struct visit {
    const struct module *module;
    const struct inspection *inspection;
};

static enum build_status inspect_job(struct job *job, void *data)
{
    const struct visit *visit = data;
    return module_inspect(job, visit->module, visit->inspection) ? BUILD_OK : BUILD_FAILED;
}

static struct build_result inspect(const struct module *module, const struct inspection *inspection)
{
    struct build_result result = { 0 };
    result.status = job_run(inspect_job, &(struct visit){ module, inspection }, &result.log);
    return result;
}

__attribute__((visibility("default"))) const struct compiler charcl_compiler = {
    .version = CHARCL_VERSION,
    .build = build_program,
    .link = link_program,
    .check_binary = container_check,
    .check_spirv = spirv_check,
    .specialization_size = spirv_specialization_size,
    .inspect = inspect,
    .find_variable = module_find_variable,
    .release = module_release,
    .attach = host_attach,
    .prepare = module_prepare,
    .select = module_select,
    .report_lap = module_report_lap,
};
