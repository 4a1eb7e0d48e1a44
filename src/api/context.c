#include "api/platform.h"

static cl_int check_properties(const cl_context_properties *properties)
{
    const cl_properties *list = (const cl_properties *)properties;
    for (const cl_properties *entry = list; entry && *entry; entry += 2) {
        REQUIRE(!property_is_repeated(list, entry), CL_INVALID_PROPERTY);
        if (entry[0] == CL_CONTEXT_PLATFORM)
            REQUIRE(entry[1] == (uintptr_t)&the_platform, CL_INVALID_PLATFORM);
        else
            REQUIRE(entry[0] == CL_CONTEXT_INTEROP_USER_SYNC && entry[1] <= CL_TRUE, CL_INVALID_PROPERTY);
    }
    return CL_SUCCESS;
}

static cl_int create_context(cl_context *result, const cl_context_properties *properties, cl_uint num_devices,
                             const cl_device_id *devices, context_notify *notify, void *data)
{
    TRY(check_properties(properties));
    REQUIRE(devices && num_devices, CL_INVALID_VALUE);
    REQUIRE(notify || !data, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < num_devices; i++)
        REQUIRE(is_device(devices[i]), CL_INVALID_DEVICE);
    return context_create(result, properties, num_devices, devices, notify, data);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices, const cl_device_id *devices,
                           context_notify *notify, void *data, cl_int *errcode_ret)
{
    cl_context context = NULL;
    set_error(errcode_ret, create_context(&context, properties, num_devices, devices, notify, data));
    return context;
}

static cl_int create_context_from_type(cl_context *result, const cl_context_properties *properties, cl_device_type type,
                                       context_notify *notify, void *data)
{
    cl_device_id device;
    TRY(check_properties(properties));
    TRY(find_device(&device, type));
    return create_context(result, properties, 1, &device, notify, data);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type, context_notify *notify,
                                   void *data, cl_int *errcode_ret)
{
    cl_context context = NULL;
    set_error(errcode_ret, create_context_from_type(&context, properties, type, notify, data));
    return context;
}

cl_int clRetainContext(cl_context context)
{
    return retain_handle(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
}

cl_int clReleaseContext(cl_context context)
{
    return release_handle(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
}

cl_int clSetContextDestructorCallback(cl_context context, void (*notify)(cl_context, void *), void *data)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(notify, CL_INVALID_VALUE);
    return object_on_destroy(&context->base, (object_notify *)notify, data);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return INFO(out, cl_uint, object_user_refs(&context->base));
    case CL_CONTEXT_NUM_DEVICES:     return INFO(out, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:         return info_bytes(out, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:      return info_bytes(out, context->properties.list, context->properties.size);
    default:                         return info_unknown(name);
    }
}
