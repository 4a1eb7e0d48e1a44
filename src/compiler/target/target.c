#include "compiler/target/target.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A level of an instruction set, best first. `names` are the values of CHARCL_CPU that ask for it. */
struct level {
    const char *names, *host_needs[3];
    struct target target;
};

#if defined(__x86_64__)
#define TRIPLE "x86_64-unknown-linux-gnu"
/* Gathers compile much faster than the branches that LLVM prefers on some CPUs, and run as fast. */
static const struct level levels[] = {
    { " x86-64-v4 avx512 skylake-avx512 cascadelake icelake-server sapphirerapids znver4 znver5 ",
      { "+avx512vl", "+avx512bw", "+avx512dq" },
      { TRIPLE, "x86-64-v4", "+fast-gather,-prefer-256-bit", 512, 32, true, true, true, true, .sleef_isa = "avx512f",
        .rsqrt_estimate = "llvm.x86.avx512.rsqrt14.ps.512", .ternary_logic = "llvm.x86.avx512.pternlog.d" } },
    { " x86-64-v3 avx2 haswell broadwell skylake alderlake znver1 znver2 znver3 ",
      { "+avx2", "+fma", "+f16c" },
      { TRIPLE, "x86-64-v3", "+fast-gather", 256, 16, false, true, true, .sleef_isa = "avx2",
        .rsqrt_estimate = "llvm.x86.avx.rsqrt.ps.256" } },
    { " x86-64-v2 sse4.2 nehalem westmere sandybridge ivybridge ",
      { "+sse4.2" },
      { TRIPLE, "x86-64-v2", "", 128, 16, .sleef_isa = "sse4", .rsqrt_estimate = "llvm.x86.sse.rsqrt.ps" } },
    { " x86-64 sse2 ", { 0 }, { TRIPLE, "x86-64", "", 128, 16, .sleef_isa = "sse2" } },
};
#elif defined(__aarch64__)
static const struct level levels[] = {
    { " generic neon ",
      { 0 },
      { "aarch64-unknown-linux-gnu", "generic", "+neon", 128, 32, .has_fma = true, .sleef_isa = "advsimd" } },
};
#else
#error "CharCL has no description of this architecture"
#endif

static struct target target;

static bool has_word(const char *list, const char *word, char separator)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == separator) && (!at[length] || at[length] == separator))
            return true;
    return false;
}

static bool host_runs(const struct level *level, const char *host_features)
{
    for (size_t i = 0; i < 3 && level->host_needs[i]; i++)
        if (!has_word(host_features, level->host_needs[i], ','))
            return false;
    return true;
}

static size_t last_cache_size(void)
{
    long size = sysconf(_SC_LEVEL3_CACHE_SIZE);
    enum { USUAL = 32 << 20 }; /* some CPUs report the sum of caches that no one core can use */
    return size > 0 && size < USUAL ? (size_t)size : USUAL;
}

static void describe_target(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    char *host_features = LLVMGetHostCPUFeatures();
    const struct level *level = levels, *end = levels + sizeof levels / sizeof *levels;
    while (!host_runs(level, host_features))
        level++;

    const char *wanted = getenv("CHARCL_CPU");
    const struct level *held = level;
    while (held < end && !(wanted && has_word(held->names, wanted, ' ')))
        held++;
    target = (held < end ? held : level)->target;
    target.cache_size = last_cache_size();

    char *features;
    if (held == end && asprintf(&features, "%s,%s", host_features, target.features) > 0) {
        target.cpu = LLVMGetHostCPUName();
        target.features = features;
    }
    target.decoded_instructions = has_word("znver4 znver5", target.cpu, ' ') ? 4800 : 1200;
    LLVMDisposeMessage(host_features);
}

const struct target *target_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_target);
    return &target;
}

static LLVMTargetMachineRef create_machine(const char *cpu, const char *features, LLVMCodeGenOptLevel level)
{
    const char *triple = target_get()->triple;
    LLVMTargetRef back_end;
    if (LLVMGetTargetFromTriple(triple, &back_end, NULL))
        return NULL;
    return LLVMCreateTargetMachine(back_end, triple, cpu, features, level, LLVMRelocPIC, LLVMCodeModelSmall);
}

static _Atomic(LLVMTargetMachineRef) spare_machines[LLVMCodeGenLevelAggressive + 1];

LLVMTargetMachineRef target_take_machine(LLVMCodeGenOptLevel level)
{
    LLVMTargetMachineRef spare = atomic_exchange(&spare_machines[level], NULL);
    return spare ? spare : create_machine(target_get()->cpu, target_get()->features, level);
}

void target_return_machine(LLVMTargetMachineRef machine, LLVMCodeGenOptLevel level)
{
    LLVMDisposeTargetMachine(atomic_exchange(&spare_machines[level], machine));
}

LLVMTargetMachineRef target_create_bare_machine(void)
{
    return create_machine("", "", LLVMCodeGenLevelNone);
}
