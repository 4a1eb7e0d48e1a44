/* What of SPIR-V the reader implements, and the device advertises. */
#pragma once
#include <spirv/unified1/spirv.h>

enum { SPIRV_VERSION_COUNT = 7 }; /* 1.0 to 1.6 */

// clang-format off
#define SPIRV_EXTENSIONS                    \
    "SPV_KHR_linkonce_odr",                 \
    "SPV_KHR_no_integer_wrap_decoration",   \
    "SPV_KHR_bit_instructions",             \
    "SPV_KHR_integer_dot_product",          \
    "SPV_KHR_subgroup_rotate",              \
    "SPV_KHR_shader_clock",                 \
    "SPV_KHR_expect_assume",                \
    "SPV_KHR_non_semantic_info",            \
    "SPV_EXT_shader_atomic_float_add",      \
    "SPV_EXT_shader_atomic_float16_add",    \
    "SPV_EXT_shader_atomic_float_min_max",  \
    "SPV_KHR_uniform_group_instructions",   \
    "SPV_INTEL_subgroups",                  \
    "SPV_INTEL_memory_access_aliasing",     \
    "SPV_INTEL_optnone"

#define SPIRV_CAPABILITIES(X)                                                                                  \
    X(Addresses) X(Linkage) X(Kernel) X(GenericPointer) X(UniformDecoration)                                   \
    X(Int8) X(Int16) X(Int64) X(Float16Buffer) X(Float16) X(Float64) X(Vector16)                               \
    X(ImageBasic) X(ImageReadWrite) X(LiteralSampler) X(Sampled1D) X(Image1D) X(SampledBuffer) X(ImageBuffer)  \
    X(Pipes) X(DeviceEnqueue) X(Groups) X(SubgroupDispatch)                                                    \
    X(GroupNonUniform) X(GroupNonUniformVote) X(GroupNonUniformArithmetic) X(GroupNonUniformBallot)            \
    X(GroupNonUniformShuffle) X(GroupNonUniformShuffleRelative) X(GroupNonUniformClustered)                    \
    X(GroupNonUniformRotateKHR) X(GroupUniformArithmeticKHR)                                                   \
    X(SubgroupShuffleINTEL) X(SubgroupBufferBlockIOINTEL) X(SubgroupImageBlockIOINTEL)                         \
    X(Int64Atomics) X(AtomicFloat16AddEXT) X(AtomicFloat32AddEXT) X(AtomicFloat64AddEXT)                       \
    X(AtomicFloat16MinMaxEXT) X(AtomicFloat32MinMaxEXT) X(AtomicFloat64MinMaxEXT)                              \
    X(DotProduct) X(DotProductInput4x8Bit) X(DotProductInput4x8BitPacked) X(BitInstructions) X(ShaderClockKHR) \
    X(ExpectAssumeKHR) X(MemoryAccessAliasingINTEL) X(OptNoneINTEL)
// clang-format on
