/* What the device says of SPIR-V, which depends on the translator that is installed. */
#include "api/platform.h"
#include "compiler/frontend/translator.h"

static const char *const extensions[] = {
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_subgroup_rotate",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    /* Only a complete translator has the rest. */
    "SPV_KHR_shader_clock",
    "SPV_EXT_shader_atomic_float16_add",
};

static const cl_uint capabilities[] = {
    4,    /* Addresses */
    5,    /* Linkage */
    6,    /* Kernel */
    7,    /* Vector16 */
    8,    /* Float16Buffer */
    9,    /* Float16 */
    10,   /* Float64 */
    11,   /* Int64 */
    12,   /* Int64Atomics */
    13,   /* ImageBasic */
    14,   /* ImageReadWrite */
    17,   /* Pipes */
    18,   /* Groups */
    19,   /* DeviceEnqueue */
    20,   /* LiteralSampler */
    22,   /* Int16 */
    38,   /* GenericPointer */
    39,   /* Int8 */
    43,   /* Sampled1D */
    44,   /* Image1D */
    46,   /* SampledBuffer */
    47,   /* ImageBuffer */
    58,   /* SubgroupDispatch */
    61,   /* GroupNonUniform */
    62,   /* GroupNonUniformVote */
    63,   /* GroupNonUniformArithmetic */
    64,   /* GroupNonUniformBallot */
    65,   /* GroupNonUniformShuffle */
    66,   /* GroupNonUniformShuffleRelative */
    67,   /* GroupNonUniformClustered */
    5612, /* AtomicFloat32MinMaxEXT */
    5613, /* AtomicFloat64MinMaxEXT */
    5616, /* AtomicFloat16MinMaxEXT */
    6017, /* DotProductInput4x8Bit */
    6018, /* DotProductInput4x8BitPacked */
    6019, /* DotProduct */
    6025, /* BitInstructions */
    6026, /* GroupNonUniformRotateKHR */
    6033, /* AtomicFloat32AddEXT */
    6034, /* AtomicFloat64AddEXT */
    /* Only a complete translator has the rest. */
    71,   /* UniformDecoration */
    5055, /* ShaderClockKHR */
    6095, /* AtomicFloat16AddEXT */
};

enum { LATE_EXTENSIONS = 2, LATE_CAPABILITIES = 3 };

static size_t supported(size_t count, size_t late_count)
{
    unsigned versions = translator_get()->version_count;
    return versions == ALL_SPIRV_VERSIONS ? count : versions ? count - late_count : 0;
}

static cl_int info_version_names(struct info out, unsigned count)
{
    char names[] = "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6";
    names[count ? count * sizeof "SPIR-V_1.0" - 1 : 0] = '\0';
    return info_string(out, names);
}

static cl_int info_versions(struct info out, unsigned count)
{
    cl_name_version versions[ALL_SPIRV_VERSIONS];
    for (unsigned minor = 0; minor < count; minor++)
        versions[minor] = (cl_name_version){ CL_MAKE_VERSION(1, minor, 0), "SPIR-V" };
    return info_bytes(out, versions, count * sizeof *versions);
}

cl_int query_spirv(cl_device_info name, struct info out)
{
    static const char *const instruction_sets[] = { "OpenCL.std" };
    switch (name) {
    case CL_DEVICE_IL_VERSION:       return info_version_names(out, translator_get()->version_count);
    case CL_DEVICE_ILS_WITH_VERSION: return info_versions(out, translator_get()->version_count);
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS:
        return info_bytes(out, instruction_sets, supported(COUNT_OF(instruction_sets), 0) * sizeof(char *));
    case CL_DEVICE_SPIRV_EXTENSIONS:
        return info_bytes(out, extensions, supported(COUNT_OF(extensions), LATE_EXTENSIONS) * sizeof(char *));
    case CL_DEVICE_SPIRV_CAPABILITIES:
        return info_bytes(out, capabilities, supported(COUNT_OF(capabilities), LATE_CAPABILITIES) * sizeof(cl_uint));
    default: return info_unknown(name);
    }
}
