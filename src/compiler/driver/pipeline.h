/* From a program's portable IR to one kernel's vector code, ready for code generation. */
#pragma once
#include "compiler/lower/item.h"
#include "compiler/support/remarks.h"

/* Shows the module after each stage of the pipeline. */
struct stage_hook {
    void (*after)(void *context, const char *stage, LLVMModuleRef module);
    void *context;
};

struct kernel_source {
    LLVMModuleRef module; /* portable IR; it becomes KERNEL_ENTRY_NAME and its constants */
    const struct kernel_description *kernel;
    const struct recipe *recipe;
    const struct processor *target;
    LLVMTargetMachineRef machine;
    bool is_debugged;              /* the program was built with -g */
    const struct remarks *remarks; /* or NULL */
    const struct stage_hook *hook; /* or NULL */
};

struct lowered {
    struct code_layout layout;
    struct proposals proposals;
    char error[256]; /* empty unless it failed */
};

struct lowered lower_kernel(const struct kernel_source *source);
