/* The costs are throughputs from the vendors' optimization guides, rounded to what a level's usual cores share. */
#include "base/processor.h"

#include <string.h>

#define X86 "x86_64-unknown-linux-gnu"
#define USUAL_COSTS                                                                                            \
    .scalar_operation = 0.6, .scalar_store = 1, .scalar_division = 8, .scalar_product = 2, .float_latency = 8, \
    .load_latency = 10, .branch = 2

enum { AVX512, AVX2, SSE4, SSE2, NEON, LEVELS };

/* With +fast-gather, LLVM keeps the gathers that we choose, which compile much faster than its branches. */
static const struct processor levels[LEVELS] = {
    [AVX512] = {
        " x86-64-v4 avx512 skylake-avx512 cascadelake icelake-server sapphirerapids znver4 znver5 ",
        X86, "x86-64-v4", "+fast-gather,-prefer-256-bit", .vector_bits = 512, .vector_registers = 32,
        .has_mask_registers = true, .has_masked_memory = true, .has_fma = true, .has_fine_rsqrt = true,
        .decoded_instructions = 1200, .sleef_isa = "avx512f",
        .rsqrt_estimate = "llvm.x86.avx512.rsqrt14.ps.512", .ternary_logic = "llvm.x86.avx512.pternlog.d",
        .permutes = { "llvm.x86.avx512.vpermi2var.d.512", 2, 1 },
        .costs = { USUAL_COSTS, .vector_division = 22, .vector_product = 3, .shuffle = 2, .permutation = 4,
                   .lane_load = 2, .lane_store = 3, .gathered_lane = 2.5, .scattered_lane = 4, .masked_store = 1 },
    },
    [AVX2] = {
        " x86-64-v3 avx2 haswell broadwell skylake alderlake znver1 znver2 znver3 ",
        X86, "x86-64-v3", "+fast-gather", .vector_bits = 256, .vector_registers = 16,
        .has_masked_memory = true, .has_fma = true, .decoded_instructions = 1200, .sleef_isa = "avx2",
        .rsqrt_estimate = "llvm.x86.avx.rsqrt.ps.256", .permutes = { "llvm.x86.avx2.permd", 1, 1 },
        .costs = { USUAL_COSTS, .vector_division = 12, .vector_product = 6, .shuffle = 2, .permutation = 4,
                   .lane_load = 2, .lane_store = 3, .gathered_lane = 2.5, .masked_store = 12 },
    },
    [SSE4] = {
        " x86-64-v2 sse4.2 nehalem westmere sandybridge ivybridge ",
        X86, "x86-64-v2", "", .vector_bits = 128, .vector_registers = 16,
        .decoded_instructions = 1200, .sleef_isa = "sse4", .rsqrt_estimate = "llvm.x86.sse.rsqrt.ps",
        .permutes = { "llvm.x86.ssse3.pshuf.b.128", 1, 1, true },
        .costs = { USUAL_COSTS, .vector_division = 14, .vector_product = 6, .shuffle = 1, .permutation = 3,
                   .lane_load = 2, .lane_store = 3 },
    },
    [SSE2] = {
        " x86-64 sse2 ", X86, "x86-64", "", .vector_bits = 128, .vector_registers = 16,
        .decoded_instructions = 1200, .sleef_isa = "sse2",
        .costs = { USUAL_COSTS, .vector_division = 14, .vector_product = 6, .shuffle = 2, .lane_load = 3, .lane_store = 3 },
    },
    /* Moves from a vector to an integer register are slow, no instruction multiplies 64-bit lanes, and a mask is tested
     * by a reduction. */
    [NEON] = {
        " generic neon ", "aarch64-unknown-linux-gnu", "generic", "+neon", .vector_bits = 128, .vector_registers = 32,
        .has_fma = true, .decoded_instructions = 1500, .sleef_isa = "advsimd",
        .permutes = { "llvm.aarch64.neon.tbl2.v16i8", 2, 2, true },
        .costs = { .scalar_operation = 0.6, .scalar_store = 1, .scalar_division = 8, .scalar_product = 2,
                   .float_latency = 6, .load_latency = 8, .branch = 4, .vector_division = 16, .vector_product = 10,
                   .shuffle = 1, .permutation = 2, .lane_load = 3, .lane_store = 3 },
    },
};

#if defined(__x86_64__)
static unsigned host_level(void)
{
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        return AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return AVX2;
    return __builtin_cpu_supports("sse4.2") ? SSE4 : SSE2;
}

struct processor host_processor(void)
{
    struct processor host = levels[host_level()];
    if (host.has_mask_registers && __builtin_cpu_is("amd"))
        host.decoded_instructions *= 4;
    /* On these, such a store holds one of a core's few line buffers all the way across the mesh. */
    host.streams_slowly =
        __builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake") || __builtin_cpu_is("cooperlake");
    return host;
}
#elif defined(__aarch64__)
struct processor host_processor(void)
{
    return levels[NEON];
}
#else
#error "CharCL has no description of this architecture"
#endif

const struct processor *named_processor(const char *name)
{
    size_t length = strlen(name);
    for (const struct processor *level = levels; level < levels + LEVELS; level++)
        for (const char *at = level->names; length && (at = strstr(at, name)); at++)
            if (at > level->names && at[-1] == ' ' && at[length] == ' ')
                return level;
    return NULL;
}
