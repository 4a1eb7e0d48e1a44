#include "api/platform.h"

struct _cl_platform_id the_platform = { { &dispatch_table, OBJECT_PLATFORM } };

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    REQUIRE(platforms ? num_entries > 0 : num_platforms != NULL, CL_INVALID_VALUE);
    if (platforms)
        *platforms = &the_platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(!platform || platform == &the_platform, CL_INVALID_PLATFORM);
    switch (name) {
    case CL_PLATFORM_PROFILE:                 return info_string(out, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:                 return info_string(out, OPENCL_VERSION_TEXT);
    case CL_PLATFORM_NUMERIC_VERSION:         return INFO(out, cl_version, OPENCL_VERSION);
    case CL_PLATFORM_NAME:                    return info_string(out, "CharCL");
    case CL_PLATFORM_VENDOR:                  return info_string(out, VENDOR_NAME);
    case CL_PLATFORM_EXTENSIONS:              return info_extension_names(out);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return info_extension_versions(out);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:   return INFO(out, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:          return info_string(out, "CHARCL");
    case CL_PLATFORM_SEMAPHORE_TYPES_KHR:     return INFO(out, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    default:                                  return info_unknown(name);
    }
}

cl_int find_device(cl_device_id *result, cl_device_type type)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    REQUIRE(type & known, CL_INVALID_DEVICE_TYPE);
    cl_device_id root = device_root();
    REQUIRE(root, CL_OUT_OF_HOST_MEMORY);
    if (!(type & (root->type | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND; /* an answer, not a mistake to log: the loader itself asks for each type */
    *result = root;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries, cl_device_id *devices,
                      cl_uint *num_devices)
{
    REQUIRE(!platform || platform == &the_platform, CL_INVALID_PLATFORM);
    REQUIRE(devices ? num_entries > 0 : num_devices != NULL, CL_INVALID_VALUE);
    cl_device_id unwanted;
    cl_int error = find_device(devices ? devices : &unwanted, type);
    if (num_devices)
        *num_devices = error == CL_SUCCESS;
    return error;
}
