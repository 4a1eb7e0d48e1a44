/* The cost model: whether a kernel is vectorized, with how many lanes, and along which dimension. */
#include "compiler/plan/survey.h"

enum { LARGEST_VECTORIZED_PRIVATE = 1 << 20, NARROWEST_VECTOR = 4 };

static uint64_t private_bytes(const struct item *item)
{
    uint64_t bytes = 0;
    FOR_PARTS(part, item)
        FOR_ALL_INSTS(inst, part->function)
            if (ir_opcode(inst) == LLVMAlloca)
                bytes += alloca_size(item->ir, inst);
    return bytes;
}

static bool polls(Value inst)
{
    if (!ir_address(inst) || !LLVMGetFirstUse(inst))
        return false;
    if (ir_is_plain_access(inst))
        return LLVMGetVolatile(inst) && LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address(inst))) == SPACE_GLOBAL;
    return ir_opcode(inst) != LLVMAtomicRMW || LLVMGetAtomicRMWBinOp(inst) != LLVMAtomicRMWBinOpAdd; /* that counts */
}

static const char *reason_to_run_alone(const struct analysis *a)
{
    /* A lane that spins on a lock would wait for ever for the idle lane that holds it. */
    FOR(i, a->cfg.count - 1)
        FOR_INSTS(inst, a->cfg.nodes[i]->block)
            if ((a->cfg.nodes[i]->loop && polls(inst)) ||
                (routine_of(a->item, inst) && routine_of(a->item, inst)->may_wait))
                return "a loop may wait for what another work-item writes";
    return private_bytes(a->item) > LARGEST_VECTORIZED_PRIVATE ? "its private variables are too large" : NULL;
}

/* Large, written, and never read. */
static uint32_t streamed_outputs(const struct item *item)
{
    uint32_t outputs = item->recipe->disjoint && !item->next ? item->recipe->streamed : 0;
    FOR_ALL_INSTS(inst, item->function) {
        if (ir_opcode(inst) == LLVMFence || (ir_address(inst) && !ir_is_plain_access(inst)))
            return 0; /* a release would not wait for such stores */
        if (outputs && ir_opcode(inst) == LLVMLoad)
            outputs &= ~argument_bit(item, inst);
    }
    return outputs;
}

static struct tile widest_along(const struct item *item, unsigned axis)
{
    struct tile tile = { item->target->vector_bits / 32, 1, 1, axis };
    uint64_t length = row_length(item, tile);
    while (tile.lanes > NARROWEST_VECTOR && length && length <= tile.lanes / 2)
        tile.lanes /= 2;
    if (item->recipe->choices.lanes)
        tile.lanes = item->recipe->choices.lanes;
    return tile;
}

struct analysis analyse_for_choice(const struct item *item, struct tile tile)
{
    bool has_rows = item->recipe->has_rows && !item->linear;
    return analyse(item, item->function, (struct tile){ tile.lanes, 1, has_rows ? 2 : 1, tile.axis }, WHOLE_TILE);
}

struct trial {
    struct tile tile;
    struct analysis analysis;
    struct survey survey;
};

static struct trial try_tile(const struct item *item, struct tile tile)
{
    struct trial trial = { tile, analyse_for_choice(item, tile) };
    trial.survey = survey_kernel(&trial.analysis);
    return trial;
}

static bool is_clearly_cheaper(const struct trial *x, const struct trial *y)
{
    return x->survey.vector_cost / x->tile.lanes < 0.8 * y->survey.vector_cost / y->tile.lanes;
}

static bool is_long(const struct item *item, unsigned axis)
{
    if (axis == 1 && item->ignores_groups)
        return item->recipe->has_rows;
    return extent_of(item, (struct tile){ .axis = axis }, ALONG) >= NARROWEST_VECTOR;
}

/* Gathers may go away with fewer lanes, as for `id % 8`, or with lanes along another dimension. */
static struct trial find_lanes(const struct item *item)
{
    const struct choices *asked = &item->recipe->choices;
    struct trial best = try_tile(item, widest_along(item, asked->axis && !item->linear ? asked->axis - 1 : 0));
    if (!best.survey.has_gathers || !item->recipe->tuned)
        return best;
    for (struct tile tile = best.tile; !asked->lanes && (tile.lanes /= 2) >= NARROWEST_VECTOR;) {
        struct trial narrower = try_tile(item, tile);
        best = is_clearly_cheaper(&narrower, &best) ? narrower : best;
    }
    for (unsigned axis = 1; axis < 3 && !item->linear && !asked->axis; axis++) {
        if (!is_long(item, axis))
            continue;
        struct trial turned = try_tile(item, widest_along(item, axis));
        best = is_clearly_cheaper(&turned, &best) ? turned : best;
    }
    return best;
}

struct plan choose_lanes(const struct item *item, struct plan plan)
{
    if (plan.form != IN_LANES || item->uses_sub_groups)
        return plan;
    struct trial best = find_lanes(item);
    const char *because = reason_to_run_alone(&best.analysis);
    if (!because && !item->recipe->choices.lanes && best.survey.scalar_cost < 0.85 * best.survey.vector_cost)
        because = "gathers and scatters would cost more than vectors save";
    return because ? scalar_plan(ONE_BY_ONE, because) : (struct plan){ IN_LANES, .tile = best.tile };
}

static void fill_tile(const struct item *item, struct plan *plan)
{
    enum { UNROLLED_BY_HAND = 200 };
    const struct choices *asked = &item->recipe->choices;
    struct trial trial = try_tile(item, plan->tile);
    plan->is_final = plan->form == OWN_VECTORS && !item->next && trial.survey.hot.size >= UNROLLED_BY_HAND;
    if ((!item->recipe->tuned && !plan->is_final) || reason_to_run_alone(&trial.analysis))
        return;
    if (asked->vectors) {
        plan->tile.vectors = asked->vectors;
        plan->tile.rows = item->linear || !asked->rows ? 1 : asked->rows;
    } else if (plan->form == IN_LANES) {
        plan->tile = add_vectors_in_flight(item, plan->tile, &trial.survey);
    } else if (plan->form == OWN_VECTORS && item->rows != FEW_ITEMS) {
        plan->tile.vectors = items_in_flight(item, plan->tile, &trial.survey.hot);
    }
    unsigned band = asked->band ? asked->band : rows_in_a_band(item, plan->tile, &trial.survey.hot);
    plan->band_rows = band > plan->tile.rows && item->ignores_groups && !item->linear ? band : 0;
}

struct plan choose_tile(const struct item *item, struct plan plan)
{
    if (plan.form != DRAFT && !item->uses_sub_groups && (item->recipe->tuned || plan.form == OWN_VECTORS))
        fill_tile(item, &plan);
    plan.streamed = streamed_outputs(item);
    struct tile tile = plan.tile;
    struct proposals *proposals = &plan.proposals;
    proposals->taken =
        (struct choices){ tile.lanes, tile.vectors, tile.rows, tile.axis + 1, plan.band_rows ? plan.band_rows : 1 };
    if (item->recipe->tuned && !item->recipe->choices.lanes && !item->uses_sub_groups)
        proposals->rivals[proposals->rival_count++].lanes = tile.lanes > 1 ? 1 : widest_along(item, 0).lanes;
    return plan;
}
