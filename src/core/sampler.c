#include "core/sampler.h"

#include "core/log.h"

#include <stdlib.h>

static void destroy_sampler(struct object *object)
{
    cl_sampler sampler = (cl_sampler)object;
    free(sampler->properties.list);
    object_release(&sampler->context->base);
    object_free(&sampler->base);
}

cl_int sampler_create(cl_sampler *result, cl_context context, struct sampling mode,
                      const cl_sampler_properties *properties)
{
    struct properties copy;
    TRY(properties_copy(&copy, properties));
    cl_sampler sampler = malloc(sizeof *sampler);
    if (!sampler) {
        free(copy.list);
        return CL_OUT_OF_HOST_MEMORY;
    }
    *sampler = (struct _cl_sampler){ .context = context, .mode = mode, .properties = copy };
    object_init(&sampler->base, OBJECT_SAMPLER, destroy_sampler);
    object_retain(&context->base);
    *result = sampler;
    return CL_SUCCESS;
}

/* The API and the language list the addressing modes in the same order. */
uint64_t sampler_bits(cl_sampler sampler)
{
    struct sampling mode = sampler->mode;
    return mode.normalized | (mode.addressing - CL_ADDRESS_NONE) << 1 | (mode.filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
}
