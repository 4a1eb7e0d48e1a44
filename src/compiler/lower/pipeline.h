/* From a program's portable IR to one kernel's vector code, ready for code generation. */
#pragma once
#include "compiler/support/ir.h"
#include "compiler/recipe/recipe.h"
#include "compiler/target/target.h"

#define KERNEL_ENTRY_NAME "charcl_entry"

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
    const struct recipe *recipe;
    const struct target *target;
    LLVMTargetMachineRef machine;
    const struct remarks *remarks; /* or NULL */
    const struct stage_hook *hook; /* or NULL */
    bool is_debugged;              /* the program was built with -g */
    struct code_layout layout;     /* the result */
    struct proposals proposals;    /* likewise */
    char error[256];               /* why it failed */

    /* The passes' own. */
    const struct ir *ir;
    Value item;            /* the kernel as a function of one work-item: see passes/item.h */
    struct tile tile;      /* how it is vectorized */
    unsigned lane_axis;    /* the range's dimension that lanes run along; it and dimension 0 have swapped roles */
    unsigned band_rows;    /* if not zero, tiles run down each column of a band this tall before the next column */
    struct list regions;   /* struct region: its parts between barriers */
    unsigned uniform_size; /* bytes that regions hand on once for the whole group */
    uint32_t streamed;     /* bit i: stores to argument i go around the cache */
    enum rows rows;
    const char *scalar_because;  /* NULL if it is vectorized */
    struct checking *checking;   /* NULL unless the variant is checked */
    struct debugging *debugging; /* NULL unless a debugger is to see the source */
    bool has_wide_vectors;       /* of its own, which it keeps: a tile is then several work-items with one lane each */
    bool uses_sub_groups;
    bool linear;          /* lanes follow linear local ids, not rows */
    bool private_escapes; /* a pointer to private memory may be kept in memory */
};

bool lower_kernel(struct lowering *lowering);
