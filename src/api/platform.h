/* The platform, and what it and its device say of themselves. */
#pragma once
#include "api/checks.h"
#include "api/info.h"

#define OPENCL_VERSION CL_MAKE_VERSION(3, 1, 0)
#define OPENCL_VERSION_TEXT "OpenCL 3.1 CharCL " CHARCL_VERSION
#define VENDOR_NAME "CharCL project"

#define HOST_QUEUE_FLAGS (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

extern struct _cl_platform_id {
    struct object base;
} the_platform;

/* Finds the root device, if it is of that type. */
cl_int find_device(cl_device_id *result, cl_device_type type);

/* The platform has every extension of its one device. */
cl_int info_extension_names(struct info out);
cl_int info_extension_versions(struct info out);
cl_int info_language_features(struct info out);

/* The last of clGetDeviceInfo's topics. */
cl_int query_spirv(cl_device_info name, struct info out);
