/* From a program's portable IR to one kernel's vector code, ready for code generation. */
#pragma once
#include "compiler/ir/ir.h"
#include "compiler/kernel.h"
#include "compiler/target.h"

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

/* The work-items that run at once: `rows` of `vectors` each, with `lanes` in a vector. */
struct tile {
    unsigned lanes, vectors, rows;
};

/* Where text for the kernel's author goes. */
struct remarks {
    void (*say)(void *context, const char *line);
    void *context;
};

/* Shows the module after each stage of the pipeline. */
struct stage_hook {
    void (*after)(void *context, const char *stage, LLVMModuleRef module);
    void *context;
};

struct lowering {
    LLVMModuleRef module; /* the whole program's portable IR; on return, KERNEL_ENTRY_NAME and its constants */
    const struct kernel_description *kernel;
    const struct variant *variant;
    const struct target *target;
    LLVMTargetMachineRef machine;
    const struct remarks *remarks; /* or NULL */
    const struct stage_hook *hook; /* or NULL */
    struct code_layout layout;     /* the result */
    char error[256];               /* why it failed */

    /* The passes' own. */
    const struct ir *ir;
    Value item;                   /* the kernel as a function of one work-item: see passes/item.h */
    struct tile tile;             /* how it is vectorized */
    struct list regions;          /* struct region: its parts between barriers */
    unsigned uniform_size;        /* bytes that regions hand on once for the whole group */
    bool uses_sub_groups, linear; /* linear: lanes follow linear local ids, not rows */
};

bool lower_kernel(struct lowering *lowering);
