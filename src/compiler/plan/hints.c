/* Where caches need help. Large outputs go around them. Prefetches ask for the lines that a processor would not
 * foresee: those of a loop that takes long steps; those of a group's next patch of an image or a matrix, which touches
 * a little of more rows than the processor follows; and those of later tiles, where gathers take so many instructions
 * that the processor cannot look that far ahead. */
#include "compiler/plan/hints.h"
#include "base/cache_line.h"

#include <sys/param.h>

enum {
    NARROWEST_STREAMED = 16,
    FOLLOWED_ROWS = 8, /* a processor's prefetcher has about twice as many streams */
    LONG_STEP = 2048,  /* the longest that it follows */
    LINES_AHEAD = 8,   /* what a core's line buffers hold, less some for other loads */
    MOST_LINES = 2 * LINES_AHEAD,
};

uint32_t streamed_outputs(const struct item *item)
{
    uint32_t outputs =
        item->recipe->disjoint && !item->next && item->recipe->choices.hints != REFUSED ? item->recipe->streamed : 0;
    FOR_ALL_INSTS(inst, item->function) {
        if (ir_opcode(inst) == LLVMFence || (ir_address(inst) && !ir_is_plain_access(inst)))
            return 0; /* a release would not wait for such stores */
        if (outputs && ir_opcode(inst) == LLVMLoad)
            outputs &= ~argument_bit(item, inst);
    }
    return outputs;
}

bool is_streamed(const struct access *x, uint32_t outputs)
{
    const struct analysis *a = x->analysis;
    bool is_adjacent = x->shape.kind == AFFINE && x->shape.stride == x->size && is_element(x);
    return outputs && x->is_store && !x->is_masked && is_adjacent &&
           x->size * tile_columns(a->tile) % CACHE_LINE == 0 && x->size * x->lanes >= NARROWEST_STREAMED &&
           outputs & argument_bit(a->item, x->inst);
}

static bool is_in_buffer(Value pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SPACE_GLOBAL;
}

bool gathers_from_buffers(const struct analysis *a)
{
    FOR_ALL_INSTS(inst, a->function) {
        if (ir_opcode(inst) != LLVMLoad || !is_in_buffer(ir_address(inst)) ||
            shape_of(a, ir_address(inst)).kind != VARYING)
            continue;
        struct access access = describe_access(a, inst);
        if (plan_access(&access).attempts[0].method != WINDOW)
            return true;
    }
    return false;
}

static bool has_patches(const struct analysis *a)
{
    const struct item *item = a->item;
    return !item->ignores_groups && !a->tile.axis && !item->linear && known_box_size(item, 1) >= FOLLOWED_ROWS;
}

static bool takes_hints(const struct analysis *a, Value pointer)
{
    return a->scope == WHOLE_TILE && a->item->recipe->choices.hints != REFUSED && is_in_buffer(pointer);
}

static int64_t distance_in_patches(const struct analysis *a, Value pointer)
{
    int64_t step = has_patches(a) ? growth_per_group(a, pointer) : 0;
    return step > 0 && step < INT32_MAX ? roundup(CACHE_LINE, step) : 0;
}

/* Each run is taken for a row of a patch, which the next groups go on with. */
int64_t distance_in_runs(const struct access *x)
{
    const struct analysis *a = x->analysis;
    return takes_hints(a, x->pointer) && has_patches(a) ? CACHE_LINE + known_box_size(a->item, 0) * x->size : 0;
}

static int64_t distance_in_loop(const struct analysis *a, const struct loop *loop, Value pointer, int64_t lines)
{
    int64_t step = growth_per_pass(a, loop, pointer);
    return step >= LONG_STEP && step < INT32_MAX ? step * howmany(LINES_AHEAD, lines) : 0;
}

struct prefetch plan_prefetch(const struct analysis *a, Value access, bool has_gathers)
{
    Value pointer = ir_address(access), noted = ir_metadata(a->ir, access, AHEAD_METADATA);
    struct shape shape = shape_of(a, pointer);
    if (!takes_hints(a, pointer) || is_scalar(shape))
        return (struct prefetch){ 0 };
    int64_t distance = noted ? LLVMConstIntGetSExtValue(ir_operand(noted, 0)) : 0;
    if (shape.kind == VARYING || shape.stride <= 0 || shape.stride > MOST_LINES * CACHE_LINE / tile_columns(a->tile))
        return (struct prefetch){ distance };

    int64_t lines = howmany(shape.stride * tile_columns(a->tile), CACHE_LINE);
    const struct loop *loop = cfg_node_of(&a->cfg, access)->loop;
    if (!distance)
        distance = loop ? distance_in_loop(a, loop, pointer, lines) : distance_in_patches(a, pointer);
    if (!distance && has_gathers && ir_opcode(access) == LLVMLoad)
        distance = (int64_t)MOST_LINES * CACHE_LINE;
    return (struct prefetch){ distance, distance ? lines : 0 };
}
