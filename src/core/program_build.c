/* Building and linking a program for each of its devices. */
#include "base/clock.h"
#include "core/compiler.h"
#include "core/log.h"
#include "core/program.h"
#include "core/trace.h"

#include <stdlib.h>
#include <string.h>

/* One call of clBuildProgram, clCompileProgram or clLinkProgram. */
struct order {
    cl_program program;
    const char *options;
    const struct build_request *request; /* NULL to link */

    /* The binaries to start from, for the device at hand. */
    size_t input_count;
    struct bytes *inputs;

    struct build *previous; /* made from the same inputs for another device, or NULL */
    enum build_status status;
};

static struct build_result compile(const struct order *order)
{
    if (!order->request)
        return compiler_get()->link(order->inputs, order->input_count, order->options);
    struct build_result absent = { .status = BUILD_FAILED };
    struct build_request request = *order->request;
    request.input = *order->inputs;
    const struct compiler *compiler = compiler_get_or_explain(&absent.log);
    return compiler ? compiler->build(&request) : absent;
}

/* Returns NULL when out of memory. */
static struct build *make_build(struct order *order)
{
    struct build *build = build_begin(order->options);
    struct build_result result = build ? compile(order) : (struct build_result){ BUILD_NO_MEMORY };
    if (result.status != BUILD_OK) {
        order->status = result.status;
        if (result.log) {
            log_text("the build failed, with this log:");
            log_text(result.log);
        }
    }
    if (build)
        build_end(build, result);
    return build;
}

/* Call with the lock. */
static void set_latest(cl_program program, cl_device_id device, struct build *build)
{
    struct build **latest = &program->builds[program_device_index(program, device)].latest;
    object_retain((struct object *)build);
    object_release((struct object *)*latest);
    *latest = build;
}

static void forget_previous(struct order *order)
{
    object_release((struct object *)order->previous);
    order->previous = NULL;
}

static void set_input(struct order *order, size_t index, struct bytes input)
{
    if (order->inputs[index].data != input.data)
        forget_previous(order);
    order->inputs[index] = input;
}

static void build_for(struct order *order, cl_device_id device)
{
    const struct module *executable = build_executable(order->previous);
    if (executable && executable->variables_size)
        forget_previous(order);
    if (!order->previous)
        order->previous = make_build(order);
    pthread_mutex_lock(order->program->lock);
    set_latest(order->program, device, order->previous);
    pthread_mutex_unlock(order->program->lock);
}

/* Marks the devices' builds as running, and copies the constants, which the application may set anew meanwhile. */
static cl_int begin_builds(cl_program program, struct device_list devices, struct build_request *request)
{
    REQUIRE(program->attached_kernels == 0, CL_INVALID_OPERATION);
    for (cl_uint i = 0; i < devices.count; i++) {
        const struct build *latest = program->builds[program_device_index(program, devices.items[i])].latest;
        REQUIRE(!latest || latest->status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
    }
    size_t size = program->specialization_count * sizeof(struct specialization);
    struct build *running = build_begin(request->options);
    void *constants = running ? malloc(size + 1) : NULL;
    if (constants) {
        request->specializations = size ? memcpy(constants, program->specializations, size) : constants;
        request->specialization_count = program->specialization_count;
        for (cl_uint i = 0; i < devices.count; i++)
            set_latest(program, devices.items[i], running);
        program->running_builds++;
    }
    object_release((struct object *)running);
    REQUIRE(constants, CL_OUT_OF_HOST_MEMORY);
    return CL_SUCCESS;
}

cl_int program_build(cl_program program, struct device_list devices, const char *options, enum module_kind output,
                     const struct header *headers, size_t header_count, enum build_status *status)
{
    struct build_request request = { .input_kind = program->input_kind,
                                     .options = options,
                                     .output = output,
                                     .headers = headers,
                                     .header_count = header_count };
    pthread_mutex_lock(program->lock);
    cl_int error = begin_builds(program, devices, &request);
    pthread_mutex_unlock(program->lock);
    TRY(error);

    uint64_t start = clock_now();
    struct order order = { program, options, &request, 1, &(struct bytes){ 0 } };
    for (cl_uint i = 0; i < devices.count; i++) {
        const struct build *given = program->builds[program_device_index(program, devices.items[i])].given;
        set_input(&order, 0, given ? given->binary : program->input);
        build_for(&order, devices.items[i]);
    }
    forget_previous(&order);
    trace_work("build", output == MODULE_EXECUTABLE ? "BuildProgram" : "CompileProgram", start);
    free((void *)request.specializations);

    pthread_mutex_lock(program->lock);
    program->running_builds--;
    pthread_mutex_unlock(program->lock);
    *status = order.status;
    REQUIRE(order.status != BUILD_FAILED || compiler_get(), CL_COMPILER_NOT_AVAILABLE);
    return CL_SUCCESS;
}

/* Holds an input's object or library for each device, since another thread may build it anew. */
static cl_int hold_binaries(struct build **held, cl_program input, struct device_list devices)
{
    bool is_running = false;
    pthread_mutex_lock(input->lock);
    for (cl_uint i = 0; i < devices.count; i++) {
        const struct build *latest = program_latest_build(input, devices.items[i]);
        struct build *binary = program_binary(input, devices.items[i]);
        is_running |= latest && latest->status == CL_BUILD_IN_PROGRESS;
        held[i] = binary && binary->kind != MODULE_EXECUTABLE ? binary : NULL;
        object_retain((struct object *)held[i]);
    }
    pthread_mutex_unlock(input->lock);
    REQUIRE(!is_running, CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

/* `held` has a row for each input, and a column for each device. */
static cl_int link_held(struct order *order, struct build *const *held)
{
    cl_uint device_count = order->program->device_count, linked = 0;
    for (size_t i = device_count; i < order->input_count * device_count; i++)
        REQUIRE(!held[i] == !held[i % device_count], CL_INVALID_OPERATION);
    for (cl_uint place = 0; place < device_count; place++) {
        if (!held[place])
            continue;
        for (size_t i = 0; i < order->input_count; i++)
            set_input(order, i, held[i * device_count + place]->binary);
        build_for(order, order->program->devices[place]);
        linked++;
    }
    forget_previous(order);
    REQUIRE(linked > 0, CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

cl_int program_link(cl_program program, const char *options, const cl_program *inputs, size_t count,
                    enum build_status *status)
{
    REQUIRE(compiler_get(), CL_LINKER_NOT_AVAILABLE);
    struct device_list devices = { program->devices, program->device_count };
    struct bytes *binaries = calloc(count, sizeof *binaries + devices.count * sizeof(struct build *));
    REQUIRE(binaries, CL_OUT_OF_HOST_MEMORY);
    struct build **held = (struct build **)&binaries[count];

    uint64_t start = clock_now();
    struct order order = { program, options, NULL, count, binaries };
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < count && !error; i++)
        error = hold_binaries(&held[i * devices.count], inputs[i], devices);
    if (!error)
        error = link_held(&order, held);
    trace_work("build", "LinkProgram", start);
    for (size_t i = 0; i < count * devices.count; i++)
        object_release((struct object *)held[i]);
    free(binaries);
    *status = order.status;
    return error;
}
