#include "support/test.h"

enum { MAX_ARGUMENTS = 64, GUARD_SIZE = 512, GUARD_BYTE = 0xa5 };

cl_program program_from(struct fixture *t, const char *source)
{
    return MAKE(t, clCreateProgramWithSource, t->context, 1, &source, NULL);
}

const char *build_log(struct fixture *t, cl_program program)
{
    return QUERY_TEXT(t, clGetProgramBuildInfo, program, t->device, CL_PROGRAM_BUILD_LOG);
}

cl_program built(struct fixture *t, cl_program program, const char *options)
{
    cl_int status = clBuildProgram(program, 1, &t->device, options, NULL, NULL);
    EXPECT_THAT(status == CL_SUCCESS, "the build gave status %d:\n%s", status, build_log(t, program));
    return program;
}

cl_kernel build_with(struct fixture *t, const char *source, const char *options)
{
    return MAKE(t, clCreateKernel, built(t, program_from(t, source), options), "k");
}

cl_kernel build(struct fixture *t, const char *source)
{
    return build_with(t, source, "");
}

cl_mem buffer(struct fixture *t, size_t size, const void *data)
{
    return MAKE(t, clCreateBuffer, t->context, CL_MEM_COPY_HOST_PTR, size, data ? (void *)data : allocate(t, size));
}

void *read_buffer(struct fixture *t, cl_mem mem, size_t size)
{
    void *data = allocate(t, size);
    EXPECT_OK(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 0, size, data, 0, NULL, NULL));
    return data;
}

cl_int enqueue(struct fixture *t, cl_kernel kernel, struct range range, cl_event *event)
{
    cl_uint dimensions = range.global[2] ? 3 : range.global[1] ? 2 : 1;
    return clEnqueueNDRangeKernel(t->queue, kernel, dimensions, range.offset, range.global,
                                  range.local[0] ? range.local : NULL, 0, NULL, event);
}

static cl_mem create_guarded(struct fixture *t, const struct argument *argument)
{
    char *staging = malloc(argument->size + GUARD_SIZE);
    EXPECT(staging);
    memset(mempcpy(staging, argument->data, argument->size), GUARD_BYTE, GUARD_SIZE);
    cl_mem mem = CHECKED(clCreateBuffer, t->context, CL_MEM_COPY_HOST_PTR, argument->size + GUARD_SIZE, staging);
    free(staging);
    return mem;
}

static void collect_guarded(struct fixture *t, cl_mem mem, const struct argument *argument, size_t index)
{
    size_t size = argument->size;
    unsigned char *data = malloc(size + GUARD_SIZE);
    EXPECT(data);
    EXPECT_OK(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 0, size + GUARD_SIZE, data, 0, NULL, NULL));
    FOR(i, GUARD_SIZE)
        EXPECT_THAT(data[size + i] == GUARD_BYTE, "the kernel wrote past the end of argument %zu", index);
    if (argument->kind == ARGUMENT_INOUT)
        memcpy((void *)argument->data, data, size);
    else
        EXPECT_THAT(memcmp(argument->data, data, size) == 0, "the kernel changed input argument %zu", index);
    free(data);
    release_mem(mem);
}

void run_kernel(struct fixture *t, cl_kernel kernel, struct range range, const struct argument *arguments)
{
    cl_mem buffers[MAX_ARGUMENTS] = { 0 };
    for (cl_uint i = 0; arguments[i].kind != ARGUMENT_END; i++) {
        EXPECT(i < MAX_ARGUMENTS);
        if (arguments[i].kind == ARGUMENT_VALUE) {
            EXPECT_OK(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].data));
        } else {
            buffers[i] = create_guarded(t, &arguments[i]);
            SET_ARG(kernel, i, cl_mem, buffers[i]);
        }
    }
    cl_event done;
    EXPECT_OK(enqueue(t, kernel, range, &done));
    EXPECT_OK(clWaitForEvents(1, &done));
    release_event(done);
    FOR(i, MAX_ARGUMENTS)
        if (buffers[i])
            collect_guarded(t, buffers[i], &arguments[i], i);
}
