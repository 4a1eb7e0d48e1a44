/* The item function: a kernel, with most of its callees inlined, as a function of one work-item. Each region between
 * its barriers has the same parameters. */
#pragma once
#include "compiler/recipe/recipe.h"
#include "compiler/support/build.h"
#include "compiler/support/optimize.h"
#include "compiler/target/target.h"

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
    ITEM_PARAMS,
    ROUTINE_ACTIVE = ITEM_PARAMS, /* unless it is true, a routine does nothing */
    ROUTINE_PARAMS
};

#define BARRIER_NAME "__charcl_barrier"
#define KERNEL_ENTRY_NAME "charcl_entry"
#define LANES_PREFIX "__charcl_lanes_"
#define ROUTINE_PREFIX "routine."
#define PART_PREFIX "charcl.part"            /* what must run one work-item at a time */
#define LOOP_PART_PREFIX PART_PREFIX ".loop" /* what is only cheaper so */
#define PASSES_PREFIX "charcl.passes" /* a pass of a loop, for ITEM_LANE to count; its own parameters are uniform */
#define LANES_BARRIER_NAME LANES_PREFIX "uniform_barrier"
#define RSQRT_ESTIMATE_NAME "__charcl_rsqrt_estimate"
#define SLEEF_PREFIX "sleef_"

/* Later stages change the function's body, but nothing in this struct. */
struct item {
    const struct ir *ir;
    const struct kernel_description *kernel;
    const struct recipe *recipe;
    const struct processor *target;
    Value function;
    enum rows rows;
    bool ignores_groups; /* nothing in it can tell how its range is cut into boxes */
    bool uses_sub_groups, has_barriers;
    bool linear;             /* lanes follow linear local ids, not rows */
    struct map routines;     /* a function -> struct routine */
    const struct item *next; /* that of a routine, in a list with callees before callers */
};

/* A function that the item function calls rather than holds. Its parameters are the item's, ROUTINE_ACTIVE and then its
 * own, so that passes can take it for an item function. */
struct routine {
    struct item item;
    uint64_t size;   /* instructions, with those of its callees for each call */
    bool is_uniform; /* it has no effect, and like arguments give like results in all work-items */
    bool may_wait;   /* for another work-item */
};

#define FOR_BODIES(body, first) for (const struct item *body = (first); body; body = body->next)

/* NULL unless the instruction calls one. */
static inline const struct routine *routine_of(const struct item *item, Value inst)
{
    return item->routines.count && ir_callee(inst) ? map_get(&item->routines, ir_callee(inst)) : NULL;
}

/* `as_written` leaves variables in memory, for checks and debuggers to see. */
struct item make_item(const struct ir *ir, const struct kernel_description *description, const struct recipe *recipe,
                      const struct processor *target, bool as_written);

/* Starts a function with the parameters of `model`, which is the item function or a region, and then `extra` ones. */
Value define_like(const struct ir *ir, Value model, const char *name, Type result, Type *extra, unsigned count);

/* Says that nothing else reaches what a parameter points to, and how many bytes of it can be read. */
void describe_pointer(const struct ir *ir, Value function, enum item_param param, uint64_t readable);

/* Gives a function that we made the target's attributes. */
void set_target_attributes(const struct ir *ir, Value function);

/* The field of the box at `offset`, if the recipe knows it. */
bool known_box_field(const struct item *item, size_t offset, uint64_t *value);
Value box_field(const struct item *item, Value box, Type type, size_t offset);
bool loads_box_field(const struct item *item, Value value, size_t offset);

/* The box's size in a dimension; zero if the recipe does not know it. */
unsigned known_box_size(const struct item *item, unsigned dim);

/* If a tile's extent divides this, no box has part of a tile. Zero if nothing is known. */
uint64_t box_multiple(const struct item *item, unsigned dim);

Value box_size(const struct item *item, Value box, unsigned dim);

/* The index of the kernel argument that `value` loads, or -1. */
int loaded_argument(const struct item *item, Value value);

static inline uint64_t alloca_size(const struct ir *ir, Value alloca)
{
    int64_t count = 1;
    ir_constant(ir_operand(alloca, 0), &count);
    return count * ir_size(ir, LLVMGetAllocatedType(alloca));
}

/* Arenas are aligned to ABI_ALIGNMENT. A variable that wants more takes some slack, and finds its place at run time. */
static inline uint64_t slack_for(unsigned alignment)
{
    return alignment > ABI_ALIGNMENT ? alignment - ABI_ALIGNMENT : 0;
}

static inline Value align_in_arena(const struct ir *ir, Value pointer, unsigned alignment)
{
    if (!slack_for(alignment))
        return pointer;
    Value missing = ir_sub(ir, ir_i64(ir, 0), ir_reinterpret(ir, pointer, ir->i64));
    return ir_offset(ir, pointer, ir_and(ir, missing, ir_i64(ir, alignment - 1)));
}
