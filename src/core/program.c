#include "core/program.h"
#include "base/clock.h"
#include "core/compiler.h"
#include "core/context.h"
#include "core/fork.h"
#include "core/log.h"
#include "core/trace.h"

#include <stdlib.h>
#include <string.h>

static void destroy_program(struct object *object)
{
    cl_program program = (cl_program)object;
    if (program->module)
        compiler_get()->release(program->module);
    object_release(&program->context->base);
    free((void *)program->input.data);
    free(program->specializations);
    free(program->options);
    free(program->log);
    free(program->faults);
    free(program);
}

cl_int program_create(cl_program *result, cl_context context, struct device_list devices, enum input_kind input_kind,
                      struct bytes input)
{
    cl_program program = calloc(1, sizeof *program + devices.count * (sizeof(cl_device_id) + sizeof(bool)));
    if (!program)
        free((void *)input.data);
    REQUIRE(program, CL_OUT_OF_HOST_MEMORY);
    *program = (struct _cl_program){ .context = context,
                                     .devices = (cl_device_id *)(program + 1),
                                     .device_count = devices.count,
                                     .input_kind = input_kind,
                                     .input = input,
                                     .lock = fork_safe_lock(),
                                     .status = CL_BUILD_NONE };
    program->built_for = mempcpy(program->devices, devices.items, devices.count * sizeof(cl_device_id));
    object_init(&program->base, OBJECT_PROGRAM, destroy_program);
    object_retain(&context->base);
    *result = program;
    return CL_SUCCESS;
}

int program_device_index(cl_program program, cl_device_id device)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->devices[i] == device)
            return i;
    return -1;
}

struct bytes program_binary(cl_program program, enum module_kind *kind)
{
    *kind = program->module ? program->module->kind : program->binary_kind;
    if (program->module)
        return program->module->binary;
    return program->input_kind == INPUT_BINARY ? program->input : (struct bytes){ 0 };
}

static cl_int add_specialization(cl_program program, struct specialization constant)
{
    size_t at = 0, count = program->specialization_count;
    while (at < count && program->specializations[at].id != constant.id)
        at++;
    if (at == count) {
        struct specialization *longer = reallocarray(program->specializations, count + 1, sizeof *longer);
        REQUIRE(longer, CL_OUT_OF_HOST_MEMORY);
        program->specializations = longer;
        program->specialization_count++;
    }
    program->specializations[at] = constant;
    return CL_SUCCESS;
}

cl_int program_specialize(cl_program program, struct specialization constant)
{
    pthread_mutex_lock(program->lock);
    cl_int error = add_specialization(program, constant);
    pthread_mutex_unlock(program->lock);
    return error;
}

static void *duplicate(const void *data, size_t size)
{
    void *copy = malloc(size + 1);
    return copy && size ? memcpy(copy, data, size) : copy;
}

/* Marks the build as running, and copies the constants, which the application may set anew meanwhile. */
static cl_int begin_build(cl_program program, struct device_list devices, struct build_request *request)
{
    REQUIRE(program->status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
    REQUIRE(program->attached_kernels == 0, CL_INVALID_OPERATION);
    char *options = strdup(request->options ? request->options : "");
    void *constants =
        duplicate(program->specializations, program->specialization_count * sizeof(struct specialization));
    if (!options || !constants) {
        free(options);
        free(constants);
        return CL_OUT_OF_HOST_MEMORY;
    }
    request->specializations = constants;
    request->specialization_count = program->specialization_count;

    /* The devices share one module, so those of an earlier build keep theirs only if it comes out the same. */
    if (!program->options || strcmp(program->options, options) != 0)
        memset(program->built_for, 0, program->device_count * sizeof(bool));
    for (cl_uint i = 0; i < devices.count; i++)
        for (cl_uint own = 0; own < program->device_count; own++)
            program->built_for[own] |= device_is_within(program->devices[own], devices.items[i]);
    free(program->options);
    program->options = options;
    program->status = CL_BUILD_IN_PROGRESS;
    return CL_SUCCESS;
}

static enum build_status end_build(cl_program program, struct build_result result)
{
    if (result.status != BUILD_OK && result.log) {
        log_text("the build failed, with this log:");
        log_text(result.log);
    }
    pthread_mutex_lock(program->lock);
    struct module *replaced = program->module;
    free(program->log);
    program->log = result.log;
    program->module = result.module;
    program->status = result.status == BUILD_OK ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    pthread_mutex_unlock(program->lock);
    if (replaced)
        compiler_get()->release(replaced);
    return result.status;
}

cl_int program_build(cl_program program, struct device_list devices, const char *options, enum module_kind output,
                     const struct header *headers, size_t header_count, enum build_status *status)
{
    struct build_request request = { .input_kind = program->input_kind,
                                     .input = program->input,
                                     .options = options,
                                     .output = output,
                                     .headers = headers,
                                     .header_count = header_count };
    pthread_mutex_lock(program->lock);
    cl_int error = begin_build(program, devices, &request);
    pthread_mutex_unlock(program->lock);
    TRY(error);
    uint64_t start = clock_now();
    struct build_result absent = { .status = BUILD_FAILED };
    const struct compiler *compiler = compiler_get_or_explain(&absent.log);
    *status = end_build(program, compiler ? compiler->build(&request) : absent);
    trace_work("build", output == MODULE_EXECUTABLE ? "BuildProgram" : "CompileProgram", start);
    free((void *)request.specializations);
    REQUIRE(compiler, CL_COMPILER_NOT_AVAILABLE);
    return CL_SUCCESS;
}

/* A copy, since another thread may build the input anew. */
static cl_int copy_link_input(cl_program input, struct bytes *copy)
{
    enum module_kind kind;
    pthread_mutex_lock(input->lock);
    struct bytes binary = program_binary(input, &kind);
    bool is_linkable = binary.data && kind != MODULE_EXECUTABLE && input->status != CL_BUILD_IN_PROGRESS;
    if (is_linkable)
        *copy = (struct bytes){ duplicate(binary.data, binary.size), binary.size };
    pthread_mutex_unlock(input->lock);
    REQUIRE(is_linkable, CL_INVALID_OPERATION);
    REQUIRE(copy->data, CL_OUT_OF_HOST_MEMORY);
    return CL_SUCCESS;
}

cl_int program_link(cl_program program, const char *options, const cl_program *inputs, size_t count,
                    enum build_status *status)
{
    const struct compiler *compiler = compiler_get();
    REQUIRE(compiler, CL_LINKER_NOT_AVAILABLE);
    program->options = strdup(options ? options : "");
    REQUIRE(program->options, CL_OUT_OF_HOST_MEMORY);
    memset(program->built_for, true, program->device_count * sizeof(bool));

    struct bytes *binaries = calloc(count, sizeof *binaries);
    REQUIRE(binaries, CL_OUT_OF_HOST_MEMORY);
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < count && !error; i++)
        error = copy_link_input(inputs[i], &binaries[i]);
    uint64_t start = clock_now();
    if (!error)
        *status = end_build(program, compiler->link(binaries, count, options));
    trace_work("build", "LinkProgram", start);
    for (size_t i = 0; i < count; i++)
        free((void *)binaries[i].data);
    free(binaries);
    return error;
}

const struct module *program_attach(cl_program program)
{
    pthread_mutex_lock(program->lock);
    bool is_built = program->status == CL_BUILD_SUCCESS && program->module->kind == MODULE_EXECUTABLE;
    const struct module *executable = is_built ? program->module : NULL;
    program->attached_kernels += is_built;
    pthread_mutex_unlock(program->lock);
    return executable;
}

void program_detach(cl_program program)
{
    pthread_mutex_lock(program->lock);
    program->attached_kernels--;
    pthread_mutex_unlock(program->lock);
}

const struct kernel_description *program_find_kernel(const struct module *executable, const char *name)
{
    for (uint32_t i = 0; i < executable->kernel_count; i++)
        if (strcmp(executable->kernels[i]->name, name) == 0)
            return executable->kernels[i];
    return NULL;
}

struct selection program_select_code(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    struct selection selection = compiler_get()->select(kernel, facts);
    if (selection.waited)
        trace_work("build", "GenerateCode", clock_now() - selection.waited);
    return selection;
}

void program_report_lap(const struct kernel_description *kernel, const struct launch_facts *facts,
                        const struct lap *lap)
{
    compiler_get()->report_lap(kernel, facts, lap);
}

bool program_note_fault(cl_program program, uint64_t fault)
{
    bool is_new = true;
    pthread_mutex_lock(program->lock);
    for (size_t i = 0; i < program->fault_count; i++)
        is_new &= program->faults[i] != fault;
    uint64_t *faults = is_new ? realloc(program->faults, (program->fault_count + 1) * sizeof *faults) : NULL;
    if (faults) {
        faults[program->fault_count++] = fault;
        program->faults = faults;
    }
    pthread_mutex_unlock(program->lock);
    return is_new;
}
