/* The CPU that code is made for. Nothing outside this description may assume an architecture. */
#pragma once
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stddef.h>

struct target {
    const char *triple, *cpu, *features;
    unsigned vector_bits;      /* 128, 256 or 512 */
    unsigned vector_registers; /* 16 or 32 */
    bool has_mask_registers;
    bool has_masked_memory; /* masked loads and stores of 32- and 64-bit elements */
    bool has_fma;
    bool has_fine_rsqrt;           /* the estimate below is good to 14 bits, for denormals too */
    unsigned decoded_instructions; /* about how many of the IR's a core keeps decoded */
    size_t cache_size;             /* of the last level */
    const char *rsqrt_estimate;    /* an intrinsic on whole vectors of floats, good to 11 bits, or NULL */
    const char *ternary_logic;     /* an intrinsic for any bitwise function of three vectors, less its width, or NULL */
    const char *sleef_isa;         /* the suffix of SLEEF's functions on vectors of vector_bits */
};

static inline bool has_masked_access(const struct target *target, size_t element_size)
{
    return target->has_masked_memory && (element_size >= 4 || target->has_mask_registers);
}

/* The host's CPU, or the lesser one that CHARCL_CPU names. */
const struct target *target_get(void);

/* A machine serves one thread at a time. Making one is a tenth of a small kernel's build, so give it back for reuse. */
LLVMTargetMachineRef target_take_machine(LLVMCodeGenOptLevel level);
void target_return_machine(LLVMTargetMachineRef machine, LLVMCodeGenOptLevel level);

/* For loading code, which needs only the architecture. The caller owns it. */
LLVMTargetMachineRef target_create_bare_machine(void);
