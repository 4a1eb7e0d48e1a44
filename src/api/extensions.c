#include "api/platform.h"
#include "compiler/frontend/translator.h"
#include "compiler/language.h"

/* X(name, major, minor, patch). Those that kernels can see are in LANGUAGE_EXTENSIONS. */
#define HOST_EXTENSIONS(X)                             \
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

/* Advertised only if SPIR-V's translator is installed. */
#define SPIRV_EXTENSIONS(X)          \
    X(cl_khr_il_program, 1, 0, 0)    \
    X(cl_khr_spirv_queries, 1, 0, 0) \
    X(cl_khr_spirv_linkonce_odr, 1, 0, 0)

#define ALL_EXTENSIONS(X) SPIRV_EXTENSIONS(X) HOST_EXTENSIONS(X) LANGUAGE_EXTENSIONS(X)
#define NAME(name, ...) " " #name
#define NAME_AND_VERSION(name, major, minor, patch) { CL_MAKE_VERSION(major, minor, patch), #name },

cl_int info_extension_names(struct info out)
{
    static const char names[] = ALL_EXTENSIONS(NAME);
    _Static_assert(sizeof names <= 1024, "some clients have no more room for a device's strings");
    return info_string(out, &names[translator_get()->version_count ? 1 : sizeof SPIRV_EXTENSIONS(NAME)]);
}

cl_int info_extension_versions(struct info out)
{
    static const cl_name_version list[] = { ALL_EXTENSIONS(NAME_AND_VERSION) };
    size_t hidden =
        translator_get()->version_count ? 0 : COUNT_OF(((cl_name_version[]){ SPIRV_EXTENSIONS(NAME_AND_VERSION) }));
    return info_bytes(out, list + hidden, sizeof list - hidden * sizeof *list);
}

cl_int info_language_features(struct info out)
{
    static const cl_name_version list[] = { LANGUAGE_FEATURES(NAME_AND_VERSION) };
    return info_bytes(out, list, sizeof list);
}
