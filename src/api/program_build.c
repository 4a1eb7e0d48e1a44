/* Building, compiling and linking. Each is done, and its callback called, before the entry point returns. */
#include "api/checks.h"
#include "core/context.h"
#include "core/program.h"

#include <stdlib.h>

struct callback {
    void (*notify)(cl_program, void *);
    void *data;
};

static cl_int error_for(enum build_status status, cl_int bad_options, cl_int failure)
{
    switch (status) {
    case BUILD_OK:          return CL_SUCCESS;
    case BUILD_BAD_OPTIONS: return bad_options;
    case BUILD_BAD_INPUT:   return CL_INVALID_BINARY;
    case BUILD_FAILED:      return failure;
    case BUILD_NO_MEMORY:   break;
    }
    return CL_OUT_OF_HOST_MEMORY;
}

static cl_int check_call(struct device_list devices, struct callback callback)
{
    REQUIRE(!devices.items == !devices.count, CL_INVALID_VALUE);
    REQUIRE(callback.notify || !callback.data, CL_INVALID_VALUE);
    return CL_SUCCESS;
}

/* No devices stand for all of the program's. */
static cl_int check_build(cl_program program, struct device_list *devices, struct callback callback)
{
    REQUIRE(is_program(program), CL_INVALID_PROGRAM);
    TRY(check_call(*devices, callback));
    for (cl_uint i = 0; i < devices->count; i++)
        REQUIRE(program_device_index(program, devices->items[i]) >= 0, CL_INVALID_DEVICE);
    if (!devices->count)
        *devices = (struct device_list){ program->devices, program->device_count };
    return CL_SUCCESS;
}

static void call_back(struct callback callback, cl_program program)
{
    if (callback.notify)
        callback.notify(program, callback.data);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                      void (*notify)(cl_program, void *), void *data)
{
    struct device_list devices = { device_list, num_devices };
    struct callback callback = { notify, data };
    enum build_status status;
    TRY(check_build(program, &devices, callback));
    REQUIRE(program->input.data || program->builds->given, CL_INVALID_OPERATION); /* it came from clLinkProgram */
    TRY(program_build(program, devices, options, MODULE_EXECUTABLE, NULL, 0, &status));
    call_back(callback, program);
    return error_for(status, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE);
}

static cl_int check_headers(cl_program program, cl_uint count, const cl_program *headers, const char **names)
{
    REQUIRE(!count == !headers && !count == !names, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(is_program(headers[i]), CL_INVALID_PROGRAM);
        REQUIRE(same_context(program, headers[i]), CL_INVALID_CONTEXT);
        REQUIRE(names[i], CL_INVALID_VALUE);
        REQUIRE(headers[i]->input_kind == INPUT_SOURCE, CL_INVALID_OPERATION);
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                        cl_uint num_headers, const cl_program *header_programs, const char **header_names,
                        void (*notify)(cl_program, void *), void *data)
{
    struct device_list devices = { device_list, num_devices };
    struct callback callback = { notify, data };
    enum build_status status;
    TRY(check_build(program, &devices, callback));
    if (program->input_kind == INPUT_SPIRV) /* which has no use for headers */
        num_headers = 0;
    else
        TRY(check_headers(program, num_headers, header_programs, header_names));
    REQUIRE(program->input_kind != INPUT_BINARY, CL_INVALID_OPERATION);

    struct header *headers = calloc(num_headers + 1, sizeof *headers);
    REQUIRE(headers, CL_OUT_OF_HOST_MEMORY);
    for (cl_uint i = 0; i < num_headers; i++)
        headers[i] = (struct header){ header_names[i], header_programs[i]->input };
    cl_int error = program_build(program, devices, options, MODULE_OBJECT, headers, num_headers, &status);
    free(headers);
    TRY(error);
    call_back(callback, program);
    return error_for(status, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE);
}

static cl_int check_link(cl_context context, struct device_list devices, cl_uint count, const cl_program *inputs,
                         struct callback callback)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    TRY(check_call(devices, callback));
    REQUIRE(count > 0 && inputs, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(is_program(inputs[i]), CL_INVALID_PROGRAM);
        REQUIRE(inputs[i]->context == context, CL_INVALID_CONTEXT);
    }
    for (cl_uint i = 0; i < devices.count; i++)
        REQUIRE(context_has_device(context, devices.items[i]), CL_INVALID_DEVICE);
    return CL_SUCCESS;
}

/* A link that fails still gives a program, for the sake of its log. */
static cl_int link_programs(cl_program *result, cl_context context, struct device_list devices, const char *options,
                            cl_uint count, const cl_program *inputs, struct callback callback)
{
    cl_program program;
    enum build_status status;
    TRY(check_link(context, devices, count, inputs, callback));
    if (!devices.count)
        devices = (struct device_list){ context->devices, context->device_count };
    TRY(program_create(&program, context, devices, INPUT_BINARY, (struct bytes){ 0 }));

    cl_int error = program_link(program, options, inputs, count, &status);
    if (!error)
        error = error_for(status, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE);
    if (error && error != CL_LINK_PROGRAM_FAILURE) {
        object_user_release(&program->base);
        return error;
    }
    *result = program;
    call_back(callback, program);
    return error;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *devices, const char *options,
                         cl_uint num_inputs, const cl_program *inputs, void (*notify)(cl_program, void *), void *data,
                         cl_int *errcode_ret)
{
    cl_program program = NULL;
    set_error(errcode_ret, link_programs(&program, context, (struct device_list){ devices, num_devices }, options,
                                         num_inputs, inputs, (struct callback){ notify, data }));
    return program;
}
