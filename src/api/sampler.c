#include "core/sampler.h"

#include "api/info.h"
#include "api/memory.h"

static cl_int create_sampler(cl_sampler *result, cl_context context, struct sampling mode,
                             const cl_sampler_properties *properties)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    for (const cl_sampler_properties *entry = properties; entry && entry[0]; entry += 2) {
        REQUIRE(!property_is_repeated(properties, entry) && entry[1] <= CL_UINT_MAX, CL_INVALID_VALUE);
        REQUIRE(entry[0] >= CL_SAMPLER_NORMALIZED_COORDS && entry[0] <= CL_SAMPLER_FILTER_MODE, CL_INVALID_VALUE);
        switch (entry[0]) {
        case CL_SAMPLER_NORMALIZED_COORDS: mode.normalized = entry[1]; break;
        case CL_SAMPLER_ADDRESSING_MODE:   mode.addressing = entry[1]; break;
        case CL_SAMPLER_FILTER_MODE:       mode.filter = entry[1]; break;
        }
    }
    REQUIRE(mode.normalized == CL_TRUE || mode.normalized == CL_FALSE, CL_INVALID_VALUE);
    REQUIRE(mode.addressing >= CL_ADDRESS_NONE && mode.addressing <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE);
    REQUIRE(mode.filter == CL_FILTER_NEAREST || mode.filter == CL_FILTER_LINEAR, CL_INVALID_VALUE);
    return sampler_create(result, context, mode, properties);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *properties,
                                         cl_int *errcode_ret)
{
    cl_sampler sampler = NULL;
    struct sampling defaults = { CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST };
    set_error(errcode_ret, create_sampler(&sampler, context, defaults, properties));
    return sampler;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int *errcode_ret)
{
    cl_sampler sampler = NULL;
    set_error(errcode_ret,
              create_sampler(&sampler, context, (struct sampling){ normalized, addressing, filter }, NULL));
    return sampler;
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return retain_handle(sampler, OBJECT_SAMPLER, CL_INVALID_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    return release_handle(sampler, OBJECT_SAMPLER, CL_INVALID_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_sampler(sampler), CL_INVALID_SAMPLER);
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:   return INFO(out, cl_uint, object_user_refs(&sampler->base));
    case CL_SAMPLER_CONTEXT:           return info_handle(out, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS: return INFO(out, cl_bool, sampler->mode.normalized);
    case CL_SAMPLER_ADDRESSING_MODE:   return INFO(out, cl_addressing_mode, sampler->mode.addressing);
    case CL_SAMPLER_FILTER_MODE:       return INFO(out, cl_filter_mode, sampler->mode.filter);
    case CL_SAMPLER_PROPERTIES:        return info_bytes(out, sampler->properties.list, sampler->properties.size);
    default:                           return info_unknown(name);
    }
}
