#include "api/info.h"
#include "api/kernel.h"
#include "core/program.h"

#include <string.h>
#include <sys/param.h>

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_kernel(kernel), CL_INVALID_KERNEL);
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:   return info_string(out, kernel->description->name);
    case CL_KERNEL_ATTRIBUTES:      return info_string(out, kernel->description->attributes);
    case CL_KERNEL_NUM_ARGS:        return INFO(out, cl_uint, kernel->description->arg_count);
    case CL_KERNEL_REFERENCE_COUNT: return INFO(out, cl_uint, object_user_refs(&kernel->base));
    case CL_KERNEL_CONTEXT:         return info_handle(out, kernel->context);
    case CL_KERNEL_PROGRAM:         return info_handle(out, kernel->program);
    default:                        return info_unknown(name);
    }
}

static cl_kernel_arg_type_qualifier type_qualifier(const struct kernel_arg *arg)
{
    return (arg->is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) | (arg->is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (arg->is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) | (arg->kind == ARG_PIPE ? CL_KERNEL_ARG_TYPE_PIPE : 0);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size, void *value,
                          size_t *size_ret)
{
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [ARG_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,     [ARG_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [ARG_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT, [ARG_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
        [ARG_IMAGE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,      [ARG_SAMPLER] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [ARG_PIPE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,      [ARG_QUEUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    };
    static const cl_kernel_arg_access_qualifier accesses[] = {
        [ACCESS_NONE] = CL_KERNEL_ARG_ACCESS_NONE,
        [ACCESS_READ_ONLY] = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        [ACCESS_WRITE_ONLY] = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        [ACCESS_READ_WRITE] = CL_KERNEL_ARG_ACCESS_READ_WRITE,
    };
    struct info out = { size, value, size_ret };
    REQUIRE(is_kernel(kernel), CL_INVALID_KERNEL);
    REQUIRE(index < kernel->description->arg_count, CL_INVALID_ARG_INDEX);
    const struct kernel_arg *arg = &kernel->description->args[index];
    switch (name) {
    case CL_KERNEL_ARG_NAME:              return info_string(out, arg->name);
    case CL_KERNEL_ARG_TYPE_NAME:         return info_string(out, arg->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:    return INFO(out, cl_kernel_arg_type_qualifier, type_qualifier(arg));
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return INFO(out, cl_kernel_arg_address_qualifier, spaces[arg->kind]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:  return INFO(out, cl_kernel_arg_access_qualifier, accesses[arg->access]);
    default:                              return info_unknown(name);
    }
}

static cl_int describe_on_device(const struct kernel_description **description, cl_kernel kernel, cl_device_id device)
{
    REQUIRE(is_kernel(kernel), CL_INVALID_KERNEL);
    REQUIRE(device ? program_device_index(kernel->program, device) >= 0 : kernel->program->device_count == 1,
            CL_INVALID_DEVICE);
    const struct module *executable = build_executable(program_latest_build(kernel->program, device));
    *description = executable ? kernel_description_in(kernel, executable) : kernel->description;
    return CL_SUCCESS;
}

static size_t largest_group(const struct kernel_description *kernel)
{
    const uint32_t *required = kernel->required_size;
    size_t items = required[0] ? (size_t)required[0] * required[1] * required[2]
                               : (size_t)kernel->required_sub_groups * kernel->sub_group_size;
    return items ? MIN(items, MAX_WORK_GROUP_SIZE) : MAX_WORK_GROUP_SIZE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t size,
                                void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    const struct kernel_description *description;
    TRY(describe_on_device(&description, kernel, device));
    const uint32_t *required = description->required_size;
    size_t multiple = preferred_multiple(context_hardware(kernel->context));
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:         return INFO(out, size_t, largest_group(description));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return INFO(out, size_t, required[0], required[1], required[2]);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return INFO(out, size_t, MIN(multiple, largest_group(description)));
    case CL_KERNEL_LOCAL_MEM_SIZE:       return INFO(out, cl_ulong, kernel_local_size(description, kernel->arguments));
    case CL_KERNEL_PRIVATE_MEM_SIZE:     return INFO(out, cl_ulong, description->private_size);
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL: return INFO(out, cl_ulong, 0);
    default:                             return info_unknown(name);
    }
}

static bool is_size_list(const void *list, size_t size)
{
    return list && size && size <= 3 * sizeof(size_t) && size % sizeof(size_t) == 0;
}

/* All zeros if no work-group of the kernel has that many sub-groups. */
static cl_int info_local_size_for(struct info out, const struct kernel_description *kernel, size_t sub_groups)
{
    const uint32_t *required = kernel->required_size;
    size_t local[3] = { 0 };
    if (required[0] && sub_groups == howmany(largest_group(kernel), kernel->sub_group_size))
        memcpy(local, (size_t[]){ required[0], required[1], required[2] }, sizeof local);
    else if (!required[0] && sub_groups && sub_groups <= MAX_WORK_GROUP_SIZE / kernel->sub_group_size &&
             (!kernel->required_sub_groups || sub_groups == kernel->required_sub_groups))
        memcpy(local, (size_t[]){ sub_groups * kernel->sub_group_size, 1, 1 }, sizeof local);
    size_t dims = out.value || out.size ? MIN(out.size / sizeof *local, 3) : 3;
    return info_bytes(out, local, MAX(dims, 1) * sizeof *local);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name, size_t input_size,
                               const void *input, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    const struct kernel_description *description;
    TRY(describe_on_device(&description, kernel, device));
    size_t lanes = description->sub_group_size, given[3] = { 1, 1, 1 };
    switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        REQUIRE(is_size_list(input, input_size), CL_INVALID_VALUE);
        return INFO(out, size_t, lanes);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        REQUIRE(is_size_list(input, input_size), CL_INVALID_VALUE);
        memcpy(given, input, input_size);
        return INFO(out, size_t, howmany(given[0] * given[1] * given[2], lanes));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        REQUIRE(input && input_size == sizeof(size_t), CL_INVALID_VALUE);
        memcpy(given, input, input_size);
        return info_local_size_for(out, description, given[0]);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:           return INFO(out, size_t, howmany(largest_group(description), lanes));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:       return INFO(out, size_t, description->required_sub_groups);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: return INFO(out, size_t, description->required_sub_group_size);
    default:                                     return info_unknown(name);
    }
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                                  size_t input_size, const void *input, size_t size, void *value, size_t *size_ret)
{
    return clGetKernelSubGroupInfo(kernel, device, name, input_size, input, size, value, size_ret);
}
