/* What the device says of SPIR-V. */
#include "api/platform.h"
#include "compiler/frontend/spirv/features.h"

#define CAPABILITY(name) SpvCapability##name,

static cl_int info_versions(struct info out)
{
    cl_name_version versions[SPIRV_VERSION_COUNT];
    for (unsigned minor = 0; minor < SPIRV_VERSION_COUNT; minor++)
        versions[minor] = (cl_name_version){ CL_MAKE_VERSION(1, minor, 0), "SPIR-V" };
    return info_bytes(out, versions, sizeof versions);
}

cl_int query_spirv(cl_device_info name, struct info out)
{
    static const char versions[] = "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6";
    static const char *const sets[] = { "OpenCL.std" }, *const extensions[] = { SPIRV_EXTENSIONS };
    static const cl_uint capabilities[] = { SPIRV_CAPABILITIES(CAPABILITY) };
    switch (name) {
    case CL_DEVICE_IL_VERSION:                      return info_string(out, versions);
    case CL_DEVICE_ILS_WITH_VERSION:                return info_versions(out);
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS: return info_bytes(out, sets, sizeof sets);
    case CL_DEVICE_SPIRV_EXTENSIONS:                return info_bytes(out, extensions, sizeof extensions);
    case CL_DEVICE_SPIRV_CAPABILITIES:              return info_bytes(out, capabilities, sizeof capabilities);
    default:                                        return info_unknown(name);
    }
}
