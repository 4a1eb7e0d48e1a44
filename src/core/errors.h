/* The error codes that the driver's checks return, in words. */
#pragma once
#include <charcl/opencl.h>

struct error_description {
    const char *name, *meaning;
};

struct error_description describe_error(cl_int code);
