/* A kernel as the runtime sees it: its description, known after a build, and its code, made for a launch. */
#pragma once
#include "compiler/abi.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_LANES = 64,
    MAX_LOCAL_MEMORY = 1 << 20,
    MAX_PRIVATE_MEMORY = 1 << 26, /* for each work-item */
};

enum arg_kind { ARG_VALUE, ARG_GLOBAL, ARG_CONSTANT, ARG_LOCAL, ARG_IMAGE, ARG_SAMPLER, ARG_PIPE, ARG_QUEUE };
enum arg_access { ACCESS_NONE, ACCESS_READ_ONLY, ACCESS_WRITE_ONLY, ACCESS_READ_WRITE };
/* In the order of cl_mem_object_type, from CL_MEM_OBJECT_BUFFER. */
enum image_shape { IMAGE_ANY, IMAGE_2D, IMAGE_3D, IMAGE_2D_ARRAY, IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_1D_BUFFER };

struct kernel_arg {
    const char *name, *type_name;
    enum arg_kind kind;
    enum arg_access access;
    enum image_shape image_shape;
    bool is_const, is_restrict, is_volatile, is_depth;
    bool is_integer;       /* a scalar integer value, on which code may be specialized */
    bool is_mode;          /* such a value that only picks among variations: see frontend/modes.h */
    uint32_t offset, size; /* in the argument block */
    uint32_t max_size;     /* of the buffer or the local memory; zero if there is no limit */
};

struct kernel_description {
    const char *name, *attributes;
    const struct kernel_arg *args;
    uint32_t arg_count, args_size;
    uint32_t required_size[3];        /* zeros if there is none */
    uint32_t required_sub_group_size; /* zero if there is none */
    uint32_t required_sub_groups;     /* in a work-group; likewise */
    uint32_t sub_group_size;          /* sub-groups are consecutive runs of linear local ids */
    bool runs_in_step;                /* a sub-group needs no barrier to see its own stores */
    bool needs_uniform_groups, flushes_denormals;
    bool has_loops;
    bool is_brief;                   /* whatever its arguments, its best code is soon made */
    size_t local_size, private_size; /* the bytes that its variables take, as queries report them */
};

/* The memory that a pointer argument can reach. Zeros for a null pointer or another kind of argument. */
struct extent {
    uintptr_t begin, end; /* 0 and UINTPTR_MAX if unknown */
};

/* What the compiler may choose or specialize code by. */
struct launch_facts {
    const struct ndrange *range;
    const void *args;
    const struct extent *extents; /* one for each argument */
    uint32_t compute_units;
    uint64_t cache_size;  /* of all the last-level caches that those use */
    uint64_t used_by_all; /* the processor time of all kernels so far, but for very brief legs */
};

/* A buffer that the code only adds to, atomically and without reading the result. */
struct tallied {
    uint32_t arg, word_size;
};

struct code_layout {
    uint32_t tile[3];    /* work-items run in tiles of this size; other boxes are slower */
    uint32_t axis;       /* the dimension that lanes run along, and so most likely memory */
    bool ignores_groups; /* nothing in the kernel can tell how its range is cut into boxes */
    bool keeps_items;    /* private memory is needed for all work-items of a box at once, not for one tile */
    bool is_draft;       /* made quickly, for a small launch */
    bool is_final;       /* tuning would cost much and gain little */
    uint64_t local_size; /* of the kernel's own local variables; a multiple of ABI_ALIGNMENT */
    uint64_t item_size;  /* private bytes for each work-item */
    uint32_t tally_count;
    struct tallied tallied[MAX_TALLIES]; /* what each of the box's tallies stands for */

    /* Of checked code, which has at least one object: see check/abi.h. */
    uint32_t checked_objects;
    uint64_t written_objects; /* bit i is clear if the code cannot write to object i */
};

/* Valid for as long as its program's executable. */
struct kernel_code {
    kernel_entry *entry;
    struct code_layout layout;
};

/* The code for the next leg of a launch: see device/cpu/leg.h. */
struct selection {
    const struct kernel_code *code; /* NULL if none can be made */
    uint64_t waited;                /* nanoseconds, for it to be made */
    float share;                    /* of what is left of the launch, for the leg to take; zero if any will do */
    uint64_t leg_time;     /* unless zero, other code may take over after this much processor time; report the lap */
    bool is_novel;         /* the times of earlier launches say nothing of this one */
    unsigned compilations; /* in the background; each wants a core */
    struct race *race;     /* the compiler's own */
};

/* What a leg took, in nanoseconds. */
struct lap {
    const struct selection *selection;
    uint64_t items, items_left;
    uint64_t elapsed, processor_time;
};

/* The private memory that running a box of this size needs. */
static inline size_t code_private_size(const struct code_layout *layout, const uint32_t size[3])
{
    size_t bytes = layout->item_size;
    for (int d = 0; d < 3; d++)
        bytes *=
            layout->keeps_items ? (size[d] + layout->tile[d] - 1) / layout->tile[d] * layout->tile[d] : layout->tile[d];
    return bytes;
}
