/* The processor that code is made for, and LLVM's back end for it. */
#pragma once
#include "base/processor.h"

#include <llvm-c/TargetMachine.h>

/* The host's CPU, or the lesser one that CHARCL_CPU names. */
const struct processor *target_get(void);

/* A machine serves one thread at a time. Making one is a tenth of a small kernel's build, so give it back for reuse. */
LLVMTargetMachineRef target_take_machine(LLVMCodeGenOptLevel level);
void target_return_machine(LLVMTargetMachineRef machine, LLVMCodeGenOptLevel level);

/* For loading code, which needs only the architecture. The caller owns it. */
LLVMTargetMachineRef target_create_bare_machine(void);
