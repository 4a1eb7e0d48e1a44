/* The list of extensions. Some clients read it into 1,024 bytes, so the rarer ones work without being in it, and
 * CHARCL_EXTENSIONS=all adds them. */
#include "api/platform.h"
#include "base/setting.h"
#include "compiler/language.h"

/* X(name, major, minor, patch). Those that kernels can see are in language.h. */
#define LISTED_HOST_EXTENSIONS(X)                      \
    X(cl_khr_il_program, 1, 0, 0)                      \
    X(cl_khr_spirv_queries, 1, 0, 0)                   \
    X(cl_khr_spirv_linkonce_odr, 1, 0, 0)              \
    X(cl_khr_icd, 1, 0, 0)                             \
    X(cl_khr_device_uuid, 1, 0, 0)                     \
    X(cl_khr_suggested_local_work_size, 1, 0, 0)       \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)             \
    X(cl_khr_semaphore, 1, 0, 0)                       \
    X(cl_khr_command_buffer, 0, 9, 8)                  \
    X(cl_khr_command_buffer_mutable_dispatch, 0, 9, 5) \
    X(cl_ext_cxx_for_opencl, 1, 0, 0)                  \
    X(cl_ext_buffer_device_address, 1, 0, 2)           \
    X(cl_intel_unified_shared_memory, 1, 0, 0)

#define UNLISTED_HOST_EXTENSIONS(X)                     \
    X(cl_khr_create_command_queue, 1, 0, 0)             \
    X(cl_khr_priority_hints, 1, 0, 0)                   \
    X(cl_khr_throttle_hints, 1, 0, 0)                   \
    X(cl_ext_image_requirements_info, 0, 5, 0)          \
    X(cl_ext_image_from_buffer, 1, 0, 0)                \
    X(cl_ext_immutable_memory_objects, 1, 0, 0)         \
    X(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0) \
    X(cl_khr_expect_assume, 1, 0, 0)                    \
    X(cl_intel_spirv_subgroups, 1, 0, 0)                \
    X(cl_intel_global_variable_access, 1, 0, 0)         \
    X(cl_intel_devicelib_assert, 1, 0, 0)

#define LISTED(X) LISTED_HOST_EXTENSIONS(X) LANGUAGE_EXTENSIONS(X)
#define ALL(X) LISTED(X) UNLISTED_HOST_EXTENSIONS(X) QUIET_LANGUAGE_EXTENSIONS(X) UNLISTED_LANGUAGE_EXTENSIONS(X)
#define NAME(name, ...) " " #name
#define NAME_AND_VERSION(name, major, minor, patch) { CL_MAKE_VERSION(major, minor, patch), #name },

cl_int info_extension_names(struct info out)
{
    _Static_assert(sizeof LISTED(NAME) <= 1024, "some clients have no more room for a device's strings");
    const char *names = lists_all_extensions() ? ALL(NAME) : LISTED(NAME);
    return info_string(out, &names[1]);
}

cl_int info_extension_versions(struct info out)
{
    static const cl_name_version list[] = { ALL(NAME_AND_VERSION) };
    size_t size = lists_all_extensions() ? sizeof list : sizeof((cl_name_version[]){ LISTED(NAME_AND_VERSION) });
    return info_bytes(out, list, size);
}

cl_int info_language_features(struct info out)
{
    static const cl_name_version list[] = { LANGUAGE_FEATURES(NAME_AND_VERSION) };
    return info_bytes(out, list, sizeof list);
}
