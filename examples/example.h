/* The set-up that the examples share. Nothing here is particular to CharCL. */
#pragma once
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

struct session {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
};

static inline void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with OpenCL error %d\n", what, status);
        exit(EXIT_FAILURE);
    }
}

/* Opens the first platform's first device, and builds the named kernel for it. */
static inline struct session open_session(const char *source, const char *kernel_name)
{
    struct session s;
    cl_platform_id platform;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a driver");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &s.device, NULL), "finding a device");
    s.context = clCreateContext(NULL, 1, &s.device, NULL, NULL, &status);
    check(status, "creating a context");
    s.queue = clCreateCommandQueueWithProperties(s.context, s.device, NULL, &status);
    check(status, "creating a queue");
    s.program = clCreateProgramWithSource(s.context, 1, &source, NULL, &status);
    check(status, "creating the program");
    if ((status = clBuildProgram(s.program, 1, &s.device, "", NULL, NULL)) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(s.program, s.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    check(status, "building the program");
    s.kernel = clCreateKernel(s.program, kernel_name, &status);
    check(status, "creating the kernel");
    return s;
}

static inline void close_session(struct session *s)
{
    clReleaseKernel(s->kernel);
    clReleaseProgram(s->program);
    clReleaseCommandQueue(s->queue);
    clReleaseContext(s->context);
}
