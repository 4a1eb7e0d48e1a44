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
    for (cl_uint i = 0; i < program->device_count; i++) {
        object_release((struct object *)program->builds[i].given);
        object_release((struct object *)program->builds[i].latest);
    }
    object_release(&program->context->base);
    free((void *)program->input.data);
    free(program->specializations);
    free(program->faults);
    object_free(object);
}

cl_int program_create(cl_program *result, cl_context context, struct device_list devices, enum input_kind input_kind,
                      struct bytes input)
{
    cl_program program = calloc(1, sizeof *program + devices.count * (sizeof *program->builds + sizeof(cl_device_id)));
    if (!program)
        free((void *)input.data);
    REQUIRE(program, CL_OUT_OF_HOST_MEMORY);
    *program = (struct _cl_program){ .context = context,
                                     .devices = (cl_device_id *)&program->builds[devices.count],
                                     .device_count = devices.count,
                                     .input_kind = input_kind,
                                     .input = input,
                                     .lock = fork_safe_lock() };
    memcpy(program->devices, devices.items, devices.count * sizeof(cl_device_id));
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

cl_int program_give_binary(cl_program program, cl_uint place, struct bytes binary, enum module_kind kind)
{
    struct build *given = place ? program->builds[place - 1].given : NULL;
    if (given && given->binary.size == binary.size && memcmp(given->binary.data, binary.data, binary.size) == 0)
        object_retain(&given->base);
    else
        given = build_from_binary(binary, kind);
    program->builds[place].given = given;
    REQUIRE(given, CL_OUT_OF_HOST_MEMORY);
    return CL_SUCCESS;
}

const struct build *program_latest_build(cl_program program, cl_device_id device)
{
    for (; device; device = device->parent) {
        int place = program_device_index(program, device);
        if (place >= 0 && program->builds[place].latest)
            return program->builds[place].latest;
    }
    return NULL;
}

struct build *program_binary(cl_program program, cl_device_id device)
{
    const struct build *latest = program_latest_build(program, device);
    if (latest && latest->binary.data)
        return (struct build *)latest;
    for (; device; device = device->parent) {
        int place = program_device_index(program, device);
        if (place >= 0)
            return program->builds[place].given;
    }
    return NULL;
}

const struct module *program_first_executable(cl_program program)
{
    const struct module *executable = NULL;
    for (cl_uint i = 0; i < program->device_count && !executable; i++)
        executable = build_executable(program->builds[i].latest);
    return executable;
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

const struct module *program_attach(cl_program program)
{
    pthread_mutex_lock(program->lock);
    const struct module *executable = program->running_builds ? NULL : program_first_executable(program);
    program->attached_kernels += executable != NULL;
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

static bool same_parameters(const struct kernel_description *a, const struct kernel_description *b)
{
    bool same = a->arg_count == b->arg_count;
    for (uint32_t i = 0; same && i < a->arg_count; i++) {
        const struct kernel_arg *x = &a->args[i], *y = &b->args[i];
        same = x->kind == y->kind && x->access == y->access && x->offset == y->offset && x->size == y->size &&
               strcmp(x->type_name, y->type_name) == 0;
    }
    return same;
}

bool program_agrees_on(cl_program program, const struct kernel_description *kernel)
{
    const struct module *checked = program_first_executable(program);
    for (cl_uint i = 0; i < program->device_count; i++) {
        const struct module *executable = build_executable(program->builds[i].latest);
        if (!executable || executable == checked)
            continue;
        const struct kernel_description *other = program_find_kernel(checked = executable, kernel->name);
        if (!other || !same_parameters(kernel, other))
            return false;
    }
    return true;
}

void program_prepare_code(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    compiler_get()->prepare(kernel, facts);
}

struct selection program_select_code(const struct kernel_description *kernel, const struct launch_facts *facts)
{
    struct selection selection = compiler_get()->select(kernel, facts);
    if (selection.waited)
        trace_work("build", "WaitForCode", clock_now() - selection.waited);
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
