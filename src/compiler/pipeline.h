/* From a program's portable IR to one kernel's vector code, ready for code generation. */
#pragma once
#include "compiler/ir/ir.h"
#include "compiler/kernel.h"
#include "compiler/target.h"

#define KERNEL_ENTRY_NAME "charcl_entry"

enum { MAX_SPECIALIZED_ARGS = 32 };

/* How well the rows of a group, or of a whole range, fill vectors. */
enum rows {
    LONG_ROWS,
    RAGGED_ROWS, /* there are several, and sub-groups straddle them */
    SHORT_ROWS,  /* there are several, of half a vector at most */
    FEW_ITEMS,   /* all together are too few for vectors */
};

/* What any code must know of a launch. */
struct geometry {
    enum rows of_groups, of_range; /* the second counts for code that ignores groups, else the first */
    uint32_t large_ids;            /* whether a global id or size may not fit an int */
};

/* What one compilation of a kernel may assume. Plain bytes, zeroed before use: equal bytes mean equal code. */
struct variant {
    struct geometry geometry;
    bool is_small;         /* the launch is so small that making good code may take longer than running a draft */
    uint32_t width;        /* lanes in a vector, or 0 to let the cost model choose */
    uint8_t vectors, rows; /* in a tile of tuned code; or 0 likewise */
    bool checked;          /* report faults instead of committing them; see check/ */
    bool tuned;            /* spend compile time on speed; only then is any of the rest set */

    bool has_rows;        /* the range has many */
    bool uniform_groups;  /* every group has the enqueued size */
    bool disjoint;        /* no two arguments reach the same memory */
    uint32_t streamed;    /* a hint, bit i: argument i is too large to stay in cache */
    uint32_t known_args;  /* bit i: args[i] holds argument i's integer, sampler or image format */
    uint32_t known_range; /* bit i: word i of `range` holds */
    uint64_t args[MAX_SPECIALIZED_ARGS];
    struct ndrange range;
};

/* Sixteen bits for each of the descriptor's three fields from channel_order on. */
static inline uint64_t pack_image_format(const struct image_descriptor *image)
{
    return image->channel_order | image->channel_type << 16 | (uint64_t)image->pixel_size << 32;
}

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
    bool is_debugged;              /* the program was built with -g */
    struct code_layout layout;     /* the result */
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
