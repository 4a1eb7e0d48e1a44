/* Creating programs. */
#include "core/program.h"
#include "api/checks.h"
#include "core/compiler.h"
#include "core/context.h"

#include <stdlib.h>
#include <string.h>

static struct device_list all_devices(cl_context context)
{
    return (struct device_list){ context->devices, context->device_count };
}

static cl_int check_devices(cl_context context, struct device_list devices)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(devices.items && devices.count > 0, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < devices.count; i++)
        REQUIRE(context_has_device(context, devices.items[i]), CL_INVALID_DEVICE);
    return CL_SUCCESS;
}

static size_t piece_length(const char **strings, const size_t *lengths, cl_uint i)
{
    return lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
}

/* Leaves out null characters, and the byte-order marks of files that follow other text. */
static char *append_piece(char *out, const char *piece, size_t length, bool is_first)
{
    for (size_t i = 0; i < length; i++) {
        bool may_start_file = i ? piece[i - 1] == '\n' : !is_first;
        if (may_start_file && length - i >= 3 && memcmp(piece + i, "\xef\xbb\xbf", 3) == 0)
            i += 2;
        else if (piece[i])
            *out++ = piece[i];
    }
    return out;
}

static cl_int create_with_source(cl_program *result, cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths)
{
    size_t size = 1;
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(count > 0 && strings, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(strings[i], CL_INVALID_VALUE);
        REQUIRE(!__builtin_add_overflow(size, piece_length(strings, lengths, i), &size), CL_OUT_OF_HOST_MEMORY);
    }
    char *source = malloc(size), *end = source;
    REQUIRE(source, CL_OUT_OF_HOST_MEMORY);
    for (cl_uint i = 0; i < count; i++)
        end = append_piece(end, strings[i], piece_length(strings, lengths, i), i == 0);
    *end = '\0';
    return program_create(result, context, all_devices(context), INPUT_SOURCE, (struct bytes){ source, end - source });
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *errcode_ret)
{
    cl_program program = NULL;
    set_error(errcode_ret, create_with_source(&program, context, count, strings, lengths));
    return program;
}

static cl_int give_binary(cl_program program, cl_uint place, struct bytes binary)
{
    enum module_kind kind;
    REQUIRE(binary.data && binary.size > 0, CL_INVALID_VALUE);
    REQUIRE(compiler_get(), CL_OUT_OF_RESOURCES);
    REQUIRE(compiler_get()->check_binary(binary, &kind), CL_INVALID_BINARY);
    return program_give_binary(program, place, binary, kind);
}

static cl_int create_with_binary(cl_program *result, cl_context context, struct device_list devices,
                                 const size_t *lengths, const unsigned char **binaries, cl_int *statuses)
{
    TRY(check_devices(context, devices));
    REQUIRE(lengths && binaries, CL_INVALID_VALUE);
    cl_program program;
    TRY(program_create(&program, context, devices, INPUT_BINARY, (struct bytes){ 0 }));
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < devices.count; i++) {
        cl_int status = give_binary(program, i, (struct bytes){ binaries[i], lengths[i] });
        if (statuses)
            statuses[i] = status;
        if (status && error != CL_INVALID_VALUE)
            error = status;
    }
    if (error)
        object_user_release(&program->base);
    else
        *result = program;
    return error;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    cl_program program = NULL;
    set_error(errcode_ret, create_with_binary(&program, context, (struct device_list){ devices, num_devices }, lengths,
                                              binaries, binary_status));
    return program;
}

static cl_int create_with_il(cl_program *result, cl_context context, struct bytes il)
{
    cl_program program;
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(il.data && il.size > 0, CL_INVALID_VALUE);
    REQUIRE(compiler_get(), CL_OUT_OF_RESOURCES);
    void *copy = malloc(il.size);
    REQUIRE(copy, CL_OUT_OF_HOST_MEMORY);
    il.data = memcpy(copy, il.data, il.size);
    TRY(program_create(&program, context, all_devices(context), INPUT_SPIRV, il));
    const char *fault = compiler_get()->check_spirv(program->input); /* the copy is aligned */
    if (fault) {
        context_report(context, fault);
        object_user_release(&program->base);
        return CL_INVALID_VALUE;
    }
    *result = program;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    cl_program program = NULL;
    set_error(errcode_ret, create_with_il(&program, context, (struct bytes){ il, length }));
    return program;
}

cl_program clCreateProgramWithILKHR(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    return clCreateProgramWithIL(context, il, length, errcode_ret);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size, const void *value)
{
    REQUIRE(is_program(program) && program->input_kind == INPUT_SPIRV, CL_INVALID_PROGRAM);
    struct specialization constant = { id, compiler_get()->specialization_size(program->input, id) };
    REQUIRE(constant.size > 0, CL_INVALID_SPEC_ID);
    REQUIRE(value && size == constant.size, CL_INVALID_VALUE);
    memcpy(&constant.value, value, size);
    return program_specialize(program, constant);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices, const cl_device_id *devices,
                                             const char *kernel_names, cl_int *errcode_ret)
{
    (void)kernel_names; /* the device has no built-in kernels, so no name is valid */
    cl_int error = check_devices(context, (struct device_list){ devices, num_devices });
    set_error(errcode_ret, error ? error : CL_INVALID_VALUE);
    return NULL;
}

cl_int clRetainProgram(cl_program program)
{
    return retain_handle(program, OBJECT_PROGRAM, CL_INVALID_PROGRAM);
}

cl_int clReleaseProgram(cl_program program)
{
    return release_handle(program, OBJECT_PROGRAM, CL_INVALID_PROGRAM);
}

/* Only devices that run destructors of program-scope variables have this callback. */
cl_int clSetProgramReleaseCallback(cl_program program, void (*notify)(cl_program, void *), void *data)
{
    (void)notify, (void)data;
    REQUIRE(is_program(program), CL_INVALID_PROGRAM);
    return CL_INVALID_OPERATION;
}

/* These two are hints. The compiler stays, since a launch may need it at any time. */
cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    REQUIRE(object_is(platform, OBJECT_PLATFORM), CL_INVALID_PLATFORM);
    return CL_SUCCESS;
}
