/* The cost model: how many work-items run at once. */
#include "compiler/vectorizer/survey.h"

#include <sys/param.h>

enum {
    LARGEST_VECTORIZED_PRIVATE = 1 << 20,
    NARROWEST_VECTOR = 4,
    MOST_IN_FLIGHT = 8,
    CODE_BUDGET = 1200,     /* instructions in a tile: about what a core keeps decoded */
    DIVERGENT_BUDGET = 192, /* past this, idle lanes cost more than latency does */
    TINY_KERNEL = 12,
    TEMPORARIES = 5,   /* registers that all vectors in flight can share */
    FEWEST_ACROSS = 8, /* tiles in a row of the range: those at its edges tend to lose their bets */
    FEWEST_TILES = 16, /* in a range, for the threads to share */
};

static uint64_t private_bytes(const struct lowering *lowering)
{
    uint64_t bytes = 0;
    FOR_ALL_INSTS(inst, lowering->item)
        if (ir_opcode(inst) == LLVMAlloca)
            bytes += alloca_size(lowering->ir, inst);
    return bytes;
}

/* A lane that spins on a lock would wait for ever for the idle lane that holds it. */
static bool may_spin(const struct cfg *cfg)
{
    FOR(i, cfg->count - 1)
        FOR_INSTS(inst, cfg->nodes[i]->block) {
            bool polls = ir_address(inst) && LLVMGetFirstUse(inst) && !ir_is_plain_access(inst);
            bool counts = ir_opcode(inst) == LLVMAtomicRMW && LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpAdd;
            if (cfg->nodes[i]->loop && polls && !counts)
                return true;
        }
    return false;
}

static const char *reason_to_stay_scalar(const struct analysis *a, const struct survey *survey)
{
    if (may_spin(&a->cfg))
        return "a loop may wait for another work-item's atomic operation";
    if (private_bytes(a->lowering) > LARGEST_VECTORIZED_PRIVATE)
        return "its private variables are too large";
    if (!a->lowering->variant->width && survey->scalar_cost < 0.85 * survey->vector_cost)
        return "gathers and scatters would cost more than vectors save";
    return NULL;
}

/* The work-items along a dimension that a tile can hope to cover; zero if that is unknown. */
static uint64_t extent_of(const struct lowering *lowering, unsigned dim)
{
    uint64_t size;
    dim = axis(lowering, dim);
    if (!lowering->layout.ignores_groups)
        return known_box_field(lowering, offsetof(struct ndrange, local_size[dim]), &size) ? size : 0;
    return known_box_field(lowering, offsetof(struct ndrange, global_size[dim]), &size) ? size : 0;
}

static uint64_t row_length(const struct lowering *lowering)
{
    return extent_of(lowering, 0) * (lowering->linear ? extent_of(lowering, 1) * extent_of(lowering, 2) : 1);
}

/* The most steps, up to a power of two, that leave little of the extent to the slower code for single vectors. */
static unsigned steps_within(uint64_t extent, unsigned step, unsigned most)
{
    unsigned steps = most;
    while (steps > 1 && (extent < (uint64_t)steps * step || extent % ((uint64_t)steps * step) > extent / 8))
        steps /= 2;
    return steps;
}

/* Enough to hide latencies and share the scalar work, but no more than registers and caches hold. */
static unsigned vectors_in_flight(const struct lowering *lowering, const struct survey *survey)
{
    const struct hot_part *hot = &survey->hot;
    unsigned copies = !hot->diverges ? MOST_IN_FLIGHT : lowering->variant->has_rows ? 4 : 2;
    if (!hot->loop)
        copies = hot->gathers ? 1 : survey->size <= TINY_KERNEL ? 4 : 2;
    else if (hot->streams && !hot->diverges && !lowering->variant->has_rows)
        copies = hot->gathers ? MOST_IN_FLIGHT
                              : MAX_COPIES; /* each pass jumps far ahead, so it should take many cache lines */
    else if (hot->gathers)
        copies = 2;
    unsigned registers = hot->registers + (hot->diverges && !lowering->target->has_mask_registers);
    while (copies > 1 &&
           (copies * survey->size > CODE_BUDGET || (hot->diverges && copies * hot->size > DIVERGENT_BUDGET) ||
            copies * registers + TEMPORARIES > lowering->target->vector_registers))
        copies /= 2;

    uint64_t items = extent_of(lowering, 0) * extent_of(lowering, 1) * extent_of(lowering, 2);
    while (copies > 1 && lowering->layout.ignores_groups && items &&
           items < (uint64_t)FEWEST_TILES * copies * lowering->tile.lanes)
        copies /= 2;
    return copies;
}

/* Long rows suit streams of data. Several rows suit shared loads, and branches, on which near neighbours agree. */
static struct tile arrange(const struct lowering *lowering, const struct survey *survey, unsigned copies)
{
    struct tile tile = { lowering->tile.lanes, 1, 1 };
    uint64_t width = row_length(lowering), height = lowering->linear ? 1 : extent_of(lowering, 1);
    bool is_large = lowering->layout.ignores_groups; /* as far as we can tell, where a size changes */
    width = width ? width : is_large ? 2 * tile.lanes : tile.lanes;
    height = height ? height : is_large && lowering->variant->has_rows ? MAX_ROWS : 1;

    if (survey->hot.diverges || survey->hot.shares_loads)
        tile.rows = steps_within(height, 1, MIN(copies, 4));
    tile.vectors = steps_within(width, tile.lanes, copies / tile.rows);
    uint64_t across;
    if (!lowering->linear &&
        known_box_field(lowering, offsetof(struct ndrange, global_size[axis(lowering, 0)]), &across))
        while (tile.vectors > 1 && FEWEST_ACROSS * tile_columns(tile) > across)
            tile.vectors /= 2;
    if (!survey->hot.streams || survey->hot.shares_loads) /* each row is one more stream for the prefetcher */
        tile.rows = steps_within(height, 1, MIN(copies / tile.vectors, MAX_ROWS));
    return tile;
}

static unsigned widest_lanes(const struct lowering *lowering)
{
    if (lowering->variant->width)
        return lowering->variant->width;
    unsigned lanes = lowering->target->vector_bits / 32;
    while (lanes > NARROWEST_VECTOR && row_length(lowering) && row_length(lowering) <= lanes / 2)
        lanes /= 2;
    return lanes;
}

/* The large arguments that the kernel writes and never reads. */
static uint32_t streamed_outputs(const struct lowering *lowering)
{
    uint32_t outputs = lowering->variant->disjoint ? lowering->variant->streamed : 0;
    FOR_ALL_INSTS(inst, lowering->item) {
        Value root = ir_address(inst) && ir_opcode(inst) != LLVMStore ? ir_root(lowering->ir, ir_address(inst)) : NULL;
        int arg = root ? loaded_argument(lowering, root) : -1;
        if (arg >= 0 && arg < MAX_SPECIALIZED_ARGS)
            outputs &= ~(1u << arg);
    }
    return outputs;
}

struct trial {
    unsigned lanes;
    struct analysis analysis;
    struct survey survey;
};

static struct trial try_lanes(struct lowering *lowering, unsigned lanes)
{
    bool has_rows = lowering->variant->has_rows && !lowering->linear;
    lowering->tile = (struct tile){ lanes, 1, has_rows ? 2 : 1 };
    struct trial trial = { lanes, analyse(lowering, lowering->item, WHOLE_TILE) };
    trial.survey = survey_kernel(&trial.analysis);
    return trial;
}

static bool is_clearly_cheaper(const struct trial *x, const struct trial *y)
{
    return x->survey.vector_cost / x->lanes < 0.8 * y->survey.vector_cost / y->lanes;
}

/* Gathers may go away with fewer lanes, as for `id % 8`, or with lanes along dimension 1. */
static struct trial find_lanes(struct lowering *lowering)
{
    struct trial best = try_lanes(lowering, widest_lanes(lowering));
    if (!best.survey.has_gathers || !lowering->variant->tuned)
        return best;
    for (unsigned lanes = best.lanes / 2; lanes >= NARROWEST_VECTOR && !lowering->variant->width; lanes /= 2) {
        struct trial narrower = try_lanes(lowering, lanes);
        best = is_clearly_cheaper(&narrower, &best) ? narrower : best;
    }
    bool is_tall =
        lowering->layout.ignores_groups ? lowering->variant->has_rows : extent_of(lowering, 1) >= NARROWEST_VECTOR;
    if (lowering->linear || !is_tall)
        return best;
    swap_axes(lowering);
    struct trial swapped = try_lanes(lowering, widest_lanes(lowering));
    if (is_clearly_cheaper(&swapped, &best))
        return swapped;
    swap_axes(lowering);
    return best;
}

/* A stride that holds across one vector, as in `id % 32`, may not hold across several. */
static void keep_strides(struct lowering *lowering, double vector_cost)
{
    for (; lowering->tile.vectors > 1; lowering->tile.vectors /= 2) {
        struct analysis analysis = analyse(lowering, lowering->item, WHOLE_TILE);
        if (survey_kernel(&analysis).vector_cost < 1.25 * vector_cost)
            return;
    }
}

static void choose_vectors(struct lowering *lowering)
{
    run_llvm_on(lowering, lowering->item, CANONICAL_LOOPS);
    struct trial best = find_lanes(lowering);
    lowering->tile = (struct tile){ best.lanes, 1, 1 };
    lowering->scalar_because = reason_to_stay_scalar(&best.analysis, &best.survey);
    if (!lowering->variant->tuned || lowering->scalar_because)
        return;
    if (lowering->variant->vectors) {
        lowering->tile =
            (struct tile){ best.lanes, lowering->variant->vectors, lowering->linear ? 1 : lowering->variant->rows };
    } else {
        lowering->tile = arrange(lowering, &best.survey, vectors_in_flight(lowering, &best.survey));
        keep_strides(lowering, best.survey.vector_cost);
    }
    unroll_walks(lowering, &best.analysis);
}

/* A long chain of operations on the kernel's own vectors leaves room for other work-items' chains. */
static unsigned items_in_flight(struct lowering *lowering)
{
    enum { LONG_CHAIN = 24, UNROLLED_BY_HAND = 200 };
    if (!lowering->has_wide_vectors)
        return 1;
    run_llvm_on(lowering, lowering->item, CANONICAL_LOOPS);
    struct trial trial = try_lanes(lowering, 1);
    const struct hot_part *hot = &trial.survey.hot;
    lowering->layout.is_final = hot->size >= UNROLLED_BY_HAND;
    if (lowering->rows == FEW_ITEMS || (!lowering->variant->tuned && !lowering->layout.is_final))
        return 1;
    if (hot->size < LONG_CHAIN && (!hot->loop || hot->diverges || hot->gathers))
        return 1;
    if (may_spin(&trial.analysis.cfg) || private_bytes(lowering) > LARGEST_VECTORIZED_PRIVATE)
        return 1;
    unsigned items = 4 * hot->size <= CODE_BUDGET ? 4 : hot->size <= 2 * CODE_BUDGET ? 2 : 1;
    return steps_within(row_length(lowering) ? row_length(lowering) : items, 1, items);
}

void choose_tile(struct lowering *lowering)
{
    if (lowering->uses_sub_groups)
        lowering->tile = (struct tile){ lowering->kernel->sub_group_size, 1, 1 };
    else if (!lowering->scalar_because)
        choose_vectors(lowering);
    struct tile *tile = &lowering->tile;
    if (lowering->scalar_because) {
        *tile = (struct tile){ 1, items_in_flight(lowering), 1 };
        remark(lowering, NULL, "width 1: %s", lowering->scalar_because);
    } else {
        remark(lowering, NULL, "width %u, with %u in flight", tile->lanes, tile->vectors * tile->rows);
    }
    lowering->streamed = streamed_outputs(lowering);
}
