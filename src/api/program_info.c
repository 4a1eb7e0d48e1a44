#include "api/checks.h"
#include "api/info.h"
#include "core/program.h"

#include <string.h>

static cl_int info_binaries(struct info out, cl_program program, bool sizes_only)
{
    TRY(info_reserve(out, program->device_count * (sizes_only ? sizeof(size_t) : sizeof(char *))));
    for (cl_uint i = 0; out.value && i < program->device_count; i++) {
        const struct build *build = program_binary(program, program->devices[i]);
        struct bytes binary = build ? build->binary : (struct bytes){ 0 };
        if (sizes_only)
            ((size_t *)out.value)[i] = binary.size;
        else if (binary.data && ((char **)out.value)[i])
            memcpy(((char **)out.value)[i], binary.data, binary.size);
    }
    return CL_SUCCESS;
}

static cl_int info_kernel_names(struct info out, const struct module *executable)
{
    size_t size = 1;
    for (uint32_t i = 0; i < executable->kernel_count; i++)
        size += strlen(executable->kernels[i]->name) + (i > 0);
    TRY(info_reserve(out, size));
    char *end = out.value;
    if (end)
        *end = '\0';
    for (uint32_t i = 0; end && i < executable->kernel_count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? ";" : ""), executable->kernels[i]->name);
    return CL_SUCCESS;
}

static cl_int executable_info(struct info out, const struct module *module, cl_program_info name)
{
    REQUIRE(module, CL_INVALID_PROGRAM_EXECUTABLE);
    switch (name) {
    case CL_PROGRAM_NUM_KERNELS:                return INFO(out, size_t, module->kernel_count);
    case CL_PROGRAM_KERNEL_NAMES:               return info_kernel_names(out, module);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: return INFO(out, cl_bool, module->has_constructors);
    default:                                    return INFO(out, cl_bool, CL_FALSE); /* destructors */
    }
}

static cl_int program_info(struct info out, cl_program program, cl_program_info name)
{
    struct bytes input = program->input;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:            return INFO(out, cl_uint, object_user_refs(&program->base));
    case CL_PROGRAM_CONTEXT:                    return info_handle(out, program->context);
    case CL_PROGRAM_NUM_DEVICES:                return INFO(out, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:                    return info_bytes(out, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:                     return info_string(out, program->input_kind == INPUT_SOURCE ? input.data : "");
    case CL_PROGRAM_IL:                         return info_bytes(out, input.data, program->input_kind == INPUT_SPIRV ? input.size : 0);
    case CL_PROGRAM_BINARY_SIZES:               return info_binaries(out, program, true);
    case CL_PROGRAM_BINARIES:                   return info_binaries(out, program, false);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return executable_info(out, program_first_executable(program), name);
    default:                                    return info_unknown(name);
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value, size_t *size_ret)
{
    REQUIRE(is_program(program), CL_INVALID_PROGRAM);
    pthread_mutex_lock(program->lock);
    cl_int error = program_info((struct info){ size, value, size_ret }, program, name);
    pthread_mutex_unlock(program->lock);
    return error;
}

static cl_program_binary_type binary_type(const struct build *binary)
{
    static const cl_program_binary_type types[] = { [MODULE_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                                                    [MODULE_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
                                                    [MODULE_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE };
    return binary ? types[binary->kind] : CL_PROGRAM_BINARY_TYPE_NONE;
}

static cl_int build_info(struct info out, cl_program program, cl_device_id device, cl_program_build_info name)
{
    const struct build *build = program_latest_build(program, device);
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:  return INFO(out, cl_build_status, build ? build->status : CL_BUILD_NONE);
    case CL_PROGRAM_BUILD_OPTIONS: return info_string(out, build ? build->options : "");
    case CL_PROGRAM_BUILD_LOG:     return info_string(out, build && build->log ? build->log : "");
    case CL_PROGRAM_BINARY_TYPE:   return INFO(out, cl_program_binary_type, binary_type(program_binary(program, device)));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return INFO(out, size_t, build && build->module ? build->module->variables_size : 0);
    default: return info_unknown(name);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t size,
                             void *value, size_t *size_ret)
{
    REQUIRE(is_program(program), CL_INVALID_PROGRAM);
    REQUIRE(program_device_index(program, device) >= 0, CL_INVALID_DEVICE);
    pthread_mutex_lock(program->lock);
    cl_int error = build_info((struct info){ size, value, size_ret }, program, device, name);
    pthread_mutex_unlock(program->lock);
    return error;
}
