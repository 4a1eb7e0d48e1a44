/* The host's access to program-scope variables, on which SYCL's device_global stands. */
#include "api/transfer.h"
#include "core/compiler.h"
#include "core/program.h"
#include "core/queue.h"

/* Gives the build that keeps the variable alive, for the caller to release. */
static cl_int find_variable(struct variable_place *found, struct object **owner, cl_program program,
                            cl_device_id device, const char *name)
{
    REQUIRE(name, CL_INVALID_VALUE);
    REQUIRE(program_attach(program), CL_INVALID_PROGRAM_EXECUTABLE);
    const struct build *build = program_latest_build(program, device);
    const struct module *executable = build_executable(build);
    bool is_loaded = executable && compiler_get()->find_variable(executable, name, found);
    if (is_loaded && found->address)
        object_retain(*owner = (struct object *)&build->base);
    program_detach(program);
    REQUIRE(executable, CL_INVALID_PROGRAM_EXECUTABLE);
    REQUIRE(is_loaded, CL_OUT_OF_RESOURCES);
    REQUIRE_OR_SAY(found->address, CL_INVALID_ARG_VALUE, "the program has no variable '%s' in global memory", name);
    return CL_SUCCESS;
}

static cl_int submit_copy(cl_command_queue queue, cl_command_type type, struct variable_place variable,
                          struct object *owner, cl_bool blocking, size_t size, size_t offset, void *host,
                          cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    REQUIRE(range_fits(offset, size, variable.size), CL_INVALID_VALUE);
    TRY(describe_svm_copy(&cmd, queue, host, (char *)variable.address + offset, size));
    if (cmd.kind == COMMAND_COPY) {
        cmd.copy.owner = owner;
        if (type == CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL)
            reverse_copy(&cmd.copy);
    }
    return queue_submit_blocking(queue, blocking, type, &cmd, num_waits, waits, event);
}

static cl_int enqueue_copy(cl_command_queue queue, cl_command_type type, cl_program program, const char *name,
                           cl_bool blocking, size_t size, size_t offset, void *host, cl_uint num_waits,
                           const cl_event *waits, cl_event *event)
{
    struct variable_place variable;
    struct object *owner = NULL;
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(is_program(program), CL_INVALID_PROGRAM);
    REQUIRE(same_context(queue, program), CL_INVALID_CONTEXT);
    TRY(find_variable(&variable, &owner, program, queue->device, name));
    cl_int error = submit_copy(queue, type, variable, owner, blocking, size, offset, host, num_waits, waits, event);
    object_release(owner);
    return error;
}

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program, const char *name, cl_bool blocking,
                                        size_t size, size_t offset, void *host, cl_uint num_waits,
                                        const cl_event *waits, cl_event *event)
{
    return enqueue_copy(queue, CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL, program, name, blocking, size, offset, host,
                        num_waits, waits, event);
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program, const char *name, cl_bool blocking,
                                         size_t size, size_t offset, const void *host, cl_uint num_waits,
                                         const cl_event *waits, cl_event *event)
{
    return enqueue_copy(queue, CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL, program, name, blocking, size, offset,
                        (void *)host, num_waits, waits, event);
}
