/* From a program's portable IR to one kernel's vector code, ready for code generation. */
#pragma once
#include "compiler/kernel.h"
#include "compiler/target.h"

#include <llvm-c/Types.h>

#define KERNEL_ENTRY_NAME "charcl_entry"

enum { MAX_SPECIALIZED_ARGS = 32 };

/* What one compilation of a kernel may assume. Plain bytes, zeroed before use: equal bytes mean equal code. */
struct variant {
    bool tuned;           /* spend compile time on speed */
    bool linear;          /* rows are too short to fill a vector, so lanes follow linear local ids */
    bool large_ids;       /* a global id or size may reach 2^31 */
    bool disjoint;        /* no two pointer or image arguments reach the same memory */
    uint32_t width;       /* lanes in a vector, or 0 to let the cost model choose */
    uint32_t streamed;    /* bit i: argument i is too large to stay in cache */
    uint32_t known_args;  /* bit i: args[i] holds argument i's integer, sampler or image format */
    uint32_t known_range; /* bit i: word i of `range` holds */
    uint64_t args[MAX_SPECIALIZED_ARGS];
    struct ndrange range;
};

/* Where text for the kernel's author goes. */
struct remarks {
    void (*say)(void *context, const char *line);
    void *context;
};

struct lowering {
    LLVMModuleRef module; /* the whole program's portable IR; on return, KERNEL_ENTRY_NAME and its constants */
    const struct kernel_description *kernel;
    const struct variant *variant;
    const struct target *target;
    LLVMTargetMachineRef machine;
    const struct remarks *remarks; /* or NULL */
    struct code_layout layout;     /* the result */
    char error[256];               /* why it failed */
};

bool lower_kernel(struct lowering *lowering);
