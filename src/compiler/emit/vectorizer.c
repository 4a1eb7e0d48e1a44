/* Gives each region its vector code (vectorizer.h). */
#include "compiler/emit/widen.h"

static bool is_same_for_all(Value function)
{
    for (unsigned i = ITEM_FRAME; i < ITEM_PARAMS; i++)
        if (LLVMGetFirstUse(LLVMGetParam(function, i)))
            return false;
    FOR_ALL_INSTS(inst, function)
        if ((ir_has_effect(inst) && !ir_is_plain_access(inst)) || ir_calls(inst, LANES_PREFIX))
            return false;
    return true;
}

static bool is_short(Value function)
{
    enum { SHORT_REGION = 48 };
    unsigned size = 0;
    FOR_ALL_INSTS(inst, function)
        size++;
    return size <= SHORT_REGION;
}

static Value widen_as(const struct lowering *lowering, Value function, enum scope scope, bool *has_bets)
{
    struct analysis analysis = analyse(lowering, function, scope);
    return widen(&analysis, has_bets);
}

static void set_inlining(const struct ir *ir, Value function, bool inlined)
{
    if (function)
        ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, inlined ? "alwaysinline" : "noinline", 0);
}

static void vectorize_region(struct lowering *lowering, struct region *region)
{
    struct tile tile = lowering->tile;
    make_loops_canonical(lowering, region->function);
    bool has_bets = false;
    if (lowering->has_wide_vectors) {
        region->whole_tile = widen_as(lowering, region->function, WHOLE_TILE, &has_bets);
        region->one_vector = region->function;
        ir_remove_attribute(region->function, LLVMAttributeFunctionIndex, "alwaysinline");
        set_inlining(lowering->ir, region->whole_tile, true);
        return;
    }
    struct analysis analysis = analyse(lowering, region->function, ONE_VECTOR);
    coalesce_accesses(&analysis);
    if (lowering->recipe->tuned)
        region->whole_tile = widen_as(lowering, region->function, WHOLE_TILE, &has_bets);
    unsigned rows = known_box_size(lowering, 1);
    bool tiles_fit =
        fills_rows_with(lowering, tile_columns(tile)) && (tile.rows == 1 || (rows && rows % tile.rows == 0));
    if (!region->whole_tile || has_bets || !tiles_fit || lowering->remarks)
        region->one_vector = widen_as(lowering, region->function, ONE_VECTOR, &has_bets);
    set_inlining(lowering->ir, region->whole_tile, true);
    /* Out of the way of the usual case, unless a call would cost as much as the code. */
    set_inlining(lowering->ir, region->one_vector,
                 !region->whole_tile || (lowering->regions.count > 1 && is_short(region->function)));
}

void vectorize_regions(struct lowering *lowering)
{
    FOR_EACH(struct region *, region, lowering->regions) {
        set_inlining(lowering->ir, region->function, true);
        region->runs_once = is_same_for_all(region->function);
        if (!region->runs_once && (tile_columns(lowering->tile) > 1 || lowering->uses_sub_groups))
            vectorize_region(lowering, region);
    }
}
