#pragma once
#include "core/context.h"

struct sampling {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

struct _cl_sampler {
    struct object base;
    cl_context context;
    struct sampling mode;
    struct properties properties;
};

cl_int sampler_create(cl_sampler *result, cl_context context, struct sampling mode,
                      const cl_sampler_properties *properties);

/* What a kernel's argument block holds for the sampler: the CLK_ bits of OpenCL C. */
uint64_t sampler_bits(cl_sampler sampler);
