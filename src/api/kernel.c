/* Making kernel objects. */
#include "api/kernel.h"
#include "core/program.h"

static cl_int attach(const struct module **executable, cl_program program)
{
    REQUIRE(is_program(program), CL_INVALID_PROGRAM);
    *executable = program_attach(program);
    REQUIRE(*executable, CL_INVALID_PROGRAM_EXECUTABLE);
    return CL_SUCCESS;
}

static cl_int create_named(cl_kernel *result, cl_program program, const struct module *executable, const char *name)
{
    REQUIRE(name, CL_INVALID_VALUE);
    const struct kernel_description *description = program_find_kernel(executable, name);
    REQUIRE_OR_SAY(description, CL_INVALID_KERNEL_NAME, "the program has no kernel '%s'", name);
    REQUIRE(program_agrees_on(program, description), CL_INVALID_KERNEL_DEFINITION);
    return kernel_create(result, program, description);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode_ret)
{
    cl_kernel kernel = NULL;
    const struct module *executable;
    cl_int error = attach(&executable, program);
    if (!error) {
        error = create_named(&kernel, program, executable, name);
        program_detach(program);
    }
    set_error(errcode_ret, error);
    return kernel;
}

static cl_uint count_common_kernels(cl_program program, const struct module *executable)
{
    cl_uint count = 0;
    for (cl_uint i = 0; i < executable->kernel_count; i++)
        count += program_agrees_on(program, executable->kernels[i]);
    return count;
}

static cl_int create_all(cl_kernel *kernels, cl_uint capacity, cl_program program, const struct module *executable)
{
    REQUIRE(capacity >= count_common_kernels(program, executable), CL_INVALID_VALUE);
    for (cl_uint i = 0, made = 0; i < executable->kernel_count; i++) {
        if (!program_agrees_on(program, executable->kernels[i]))
            continue;
        cl_int error = kernel_create(&kernels[made], program, executable->kernels[i]);
        if (error) {
            while (made--)
                object_user_release(&kernels[made]->base);
            return error;
        }
        made++;
    }
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *kernels, cl_uint *num_kernels)
{
    const struct module *executable;
    TRY(attach(&executable, program));
    cl_int error = kernels ? create_all(kernels, capacity, program, executable) : CL_SUCCESS;
    if (num_kernels && !error)
        *num_kernels = count_common_kernels(program, executable);
    program_detach(program);
    return error;
}

cl_kernel clCloneKernel(cl_kernel source, cl_int *errcode_ret)
{
    cl_kernel kernel = NULL;
    set_error(errcode_ret, is_kernel(source) ? kernel_clone(&kernel, source) : CL_INVALID_KERNEL);
    return kernel;
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return retain_handle(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return release_handle(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
}
