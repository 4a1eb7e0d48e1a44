/* Gives each region its vector code (emit.h). */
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

enum { SHORT_REGION = 48 };

static void set_inlining(const struct ir *ir, Value function, bool inlined)
{
    if (function)
        ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, inlined ? "alwaysinline" : "noinline", 0);
}

struct vectorizer {
    const struct item *item;
    const struct plan *plan;
    bool has_barriers;
};

static Value widen_as(const struct vectorizer *v, Value function, enum scope scope, bool *has_bets)
{
    struct analysis analysis = analyse(v->item, function, v->plan->tile, scope);
    return widen(&analysis, v->plan, has_bets);
}

static void vectorize_region(const struct vectorizer *v, struct region_code *code)
{
    const struct item *item = v->item;
    struct tile tile = v->plan->tile;
    Value function = code->region->function;
    bool has_bets = false;
    if (item->recipe->tuned || keeps_own_types(item, tile))
        code->whole_tile = widen_as(v, function, WHOLE_TILE, &has_bets);
    set_inlining(item->ir, code->whole_tile, true);
    uint64_t rows = box_multiple(item, dimension_of(tile, DOWN));
    bool tiles_fit =
        fills_rows_with(item, tile, tile_columns(tile)) && (tile.rows == 1 || (rows && rows % tile.rows == 0));
    if (code->whole_tile && !has_bets && tiles_fit)
        return;
    if (keeps_own_types(item, tile)) {
        code->one_vector = function;
        ir_remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
        return;
    }
    code->one_vector = widen_as(v, function, ONE_VECTOR, &has_bets);
    /* Out of the way of the usual case, unless a call would cost as much as the code. */
    code->has_call = code->whole_tile && !(v->has_barriers && ir_length(function) <= SHORT_REGION);
    set_inlining(item->ir, code->one_vector, !code->has_call);
}

struct region_code *vectorize_regions(const struct item *item, const struct plan *plan, const struct regions *regions)
{
    struct vectorizer v = { item, plan, regions->all.count > 1 };
    struct region_code *all = NEW(item->ir->arena, struct region_code, regions->all.count);
    FOR_EACH(struct region *, region, regions->all) {
        struct region_code *code = &all[region->number - 1];
        *code = (struct region_code){ region, is_same_for_all(region->function) };
        set_inlining(item->ir, region->function, true);
        if (!code->runs_once && (has_neighbours(plan->tile) || item->uses_sub_groups))
            vectorize_region(&v, code);
    }
    return all;
}

void vectorize_passes(const struct item *item, const struct plan *plan, Value function)
{
    const struct ir *ir = item->ir;
    unsigned count = LLVMCountParams(function) + 1;
    Type *types = NEW(ir->arena, Type, count);
    FOR(i, count)
        types[i] = i == ITEM_PARAMS ? ir->i64 : LLVMTypeOf(LLVMGetParam(function, i - (i > ITEM_PARAMS)));
    struct analysis analysis = analyse(item, function, plan->tile, WHOLE_TILE);
    Value wide = define_like(ir, function, scope_name(WHOLE_TILE), ir->none, types + ITEM_PARAMS, count - ITEM_PARAMS);
    widen_routine(&analysis, plan, wide);
    set_inlining(ir, wide, true);

    struct list calls = ir_users(ir, function);
    Value *args = NEW(ir->arena, Value, count);
    FOR_EACH(Value, call, calls) {
        FOR(i, count)
            args[i] = i == ITEM_PARAMS ? ir_i64(ir, 0) : ir_operand(call, i - (i > ITEM_PARAMS));
        ir_before(ir, call);
        ir_replace(call, ir_call(ir, wide, args, count));
    }
    LLVMDeleteFunction(function);
}
