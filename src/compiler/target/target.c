#include "compiler/target/target.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct processor target;

/* Levels of one architecture hold each other. */
static bool runs(const struct processor *host, const struct processor *other)
{
    return strcmp(host->triple, other->triple) == 0 && host->vector_bits >= other->vector_bits &&
           (host->permutes.intrinsic || !other->permutes.intrinsic);
}

static void describe_target(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    target = host_processor();
    const char *wanted = getenv("CHARCL_CPU");
    const struct processor *held = wanted ? named_processor(wanted) : NULL;
    if (held && runs(&target, held)) {
        target = *held;
        return;
    }
    char *host_features = LLVMGetHostCPUFeatures(), *features;
    if (asprintf(&features, "%s,%s", host_features, target.features) > 0) {
        target.cpu = LLVMGetHostCPUName();
        target.features = features;
    }
    LLVMDisposeMessage(host_features);
}

const struct processor *target_get(void)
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
