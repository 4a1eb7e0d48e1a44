/* The item function: a kernel, with everything inlined, as a function of one work-item. Each region between its
 * barriers has the same parameters. */
#pragma once
#include "compiler/lower/passes.h"

enum item_param {
    ITEM_ARGS,
    ITEM_BOX,
    ITEM_KEPT,  /* what the last region left for the whole group */
    ITEM_KEEP,  /* where this one leaves it; the first word is the next region's number */
    ITEM_FRAME, /* the private memory of one row of a tile */
    ITEM_LANE,  /* the work-item's column in the tile */
    ITEM_X,     /* its position in the box; in a linear layout, x is the linear position */
    ITEM_Y,
    ITEM_Z,
    ITEM_GLOBAL_X, /* an i64 if the range has large ids, else an i32 */
    ITEM_GLOBAL_Y,
    ITEM_GLOBAL_Z,
    ITEM_PARAMS
};

/* A part of the item function that no barrier interrupts. */
struct region {
    unsigned number; /* from 1; 0 is the kernel's end */
    Value function;
    struct set successors;
    struct list kept; /* struct kept_value: what it writes to ITEM_KEEP */
    bool runs_once;   /* it does the same for every work-item */

    /* Vector code; see vectorizer/vectorizer.h. Both are NULL if a vector has one lane. */
    Value whole_tile, one_vector;
};

struct kept_value {
    Type type;
    unsigned offset;
};

#define BARRIER_NAME "__charcl_barrier"
#define KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_" /* Clang makes a kernel a stub that calls this */
#define LANES_PREFIX "__charcl_lanes_"
#define RSQRT_ESTIMATE_NAME "__charcl_rsqrt_estimate"
#define SLEEF_PREFIX "sleef_"

static inline unsigned tile_columns(struct tile tile)
{
    return tile.lanes * tile.vectors;
}

/* Starts a function with the item function's parameters, and then `extra` ones. */
Value define_item_function(const struct lowering *lowering, const char *name, Type result, Type *extra, unsigned count);

/* Says that nothing else reaches what a parameter points to, and how many bytes of it can be read. */
void describe_pointer(const struct ir *ir, Value function, enum item_param param, uint64_t readable);

/* Gives a function that we made the target's attributes. */
void set_target_attributes(const struct lowering *lowering, Value function);

/* The field of the box at `offset`, if the variant knows it. */
bool known_box_field(const struct lowering *lowering, size_t offset, uint64_t *value);
Value box_field(const struct lowering *lowering, Value box, Type type, size_t offset);
bool loads_box_field(const struct lowering *lowering, Value value, size_t offset);

/* Makes the item function's x stand for dimension `dim`, and its y or z for dimension 0; or undoes that. */
void swap_axes(struct lowering *lowering, unsigned dim);

/* The range's dimension that x (0), y (1) or z (2) stands for, and the other way round. */
static inline unsigned axis(const struct lowering *lowering, unsigned dim)
{
    return dim == lowering->lane_axis ? 0 : dim ? dim : lowering->lane_axis;
}

/* The box's size along x, y or z; zero if the variant does not know it. */
unsigned known_box_size(const struct lowering *lowering, unsigned dim);
bool fills_rows_with(const struct lowering *lowering, unsigned columns); /* each row is known to be a multiple */
Value box_size(const struct lowering *lowering, Value box, unsigned dim);

/* The index of the kernel argument that `value` loads, or -1. */
int loaded_argument(const struct lowering *lowering, Value value);

/* Takes `size` bytes of each work-item's private memory. Returns their offset in a row's frame. */
uint64_t reserve_private(struct lowering *lowering, uint64_t size, unsigned alignment);

void guard_divisions_in(const struct ir *ir, Value function);
void expand_for_lanes(struct lowering *lowering);
void avoid_locks(const struct ir *ir, Value function);
void fuse_logic(const struct lowering *lowering, Value function);
void shorten_sums(const struct ir *ir, Value function);
void widen_masks(const struct ir *ir, Value function);

static inline uint64_t alloca_size(const struct ir *ir, Value alloca)
{
    int64_t count = 1;
    ir_constant(ir_operand(alloca, 0), &count);
    return count * ir_size(ir, LLVMGetAllocatedType(alloca));
}
