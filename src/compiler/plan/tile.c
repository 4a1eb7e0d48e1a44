/* The cost model: whether a kernel is vectorized, with how many lanes, and along which dimension. */
#include "compiler/plan/survey.h"

enum { LARGEST_VECTORIZED_PRIVATE = 1 << 20, NARROWEST_VECTOR = 4 };

static uint64_t private_bytes(const struct lowering *lowering)
{
    uint64_t bytes = 0;
    FOR_ALL_INSTS(inst, lowering->item)
        if (ir_opcode(inst) == LLVMAlloca)
            bytes += alloca_size(lowering->ir, inst);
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
            if (a->cfg.nodes[i]->loop && polls(inst))
                return "a loop may wait for what another work-item writes";
    return private_bytes(a->lowering) > LARGEST_VECTORIZED_PRIVATE ? "its private variables are too large" : NULL;
}

static unsigned widest_lanes(const struct lowering *lowering)
{
    if (lowering->recipe->choices.lanes)
        return lowering->recipe->choices.lanes;
    unsigned lanes = lowering->target->vector_bits / 32;
    while (lanes > NARROWEST_VECTOR && row_length(lowering) && row_length(lowering) <= lanes / 2)
        lanes /= 2;
    return lanes;
}

struct trial {
    unsigned lanes;
    struct analysis analysis;
    struct survey survey;
};

static struct trial try_lanes(struct lowering *lowering, unsigned lanes)
{
    bool has_rows = lowering->recipe->has_rows && !lowering->linear;
    lowering->tile = (struct tile){ lanes, 1, has_rows ? 2 : 1 };
    struct trial trial = { lanes, analyse(lowering, lowering->item, WHOLE_TILE) };
    trial.survey = survey_kernel(&trial.analysis);
    return trial;
}

static bool is_clearly_cheaper(const struct trial *x, const struct trial *y)
{
    return x->survey.vector_cost / x->lanes < 0.8 * y->survey.vector_cost / y->lanes;
}

/* Gathers may go away with fewer lanes, as for `id % 8`, or with lanes along another dimension. */
static struct trial find_lanes(struct lowering *lowering)
{
    struct trial best = try_lanes(lowering, widest_lanes(lowering));
    if (!best.survey.has_gathers || !lowering->recipe->tuned)
        return best;
    for (unsigned lanes = best.lanes / 2; lanes >= NARROWEST_VECTOR && !lowering->recipe->choices.lanes; lanes /= 2) {
        struct trial narrower = try_lanes(lowering, lanes);
        best = is_clearly_cheaper(&narrower, &best) ? narrower : best;
    }
    for (unsigned dim = 1; dim < 3 && !lowering->linear; dim++) {
        bool is_long = dim == 1 && lowering->layout.ignores_groups ? lowering->recipe->has_rows
                                                                   : extent_of(lowering, dim) >= NARROWEST_VECTOR;
        if (!is_long)
            continue;
        swap_axes(lowering, dim);
        struct trial swapped = try_lanes(lowering, widest_lanes(lowering));
        if (is_clearly_cheaper(&swapped, &best))
            return swapped;
        swap_axes(lowering, dim);
    }
    return best;
}

static void choose_vectors(struct lowering *lowering)
{
    const struct recipe *recipe = lowering->recipe;
    make_loops_canonical(lowering, lowering->item);
    struct trial best = find_lanes(lowering);
    lowering->scalar_because = reason_to_run_alone(&best.analysis);
    if (!lowering->scalar_because && !recipe->choices.lanes && best.survey.scalar_cost < 0.85 * best.survey.vector_cost)
        lowering->scalar_because = "gathers and scatters would cost more than vectors save";
    if (recipe->tuned && !lowering->scalar_because && split_local_records(lowering, &best.analysis))
        best = try_lanes(lowering, best.lanes);
    if (recipe->tuned && !lowering->scalar_because && select_from_short_arrays(lowering, &best.analysis))
        best = try_lanes(lowering, best.lanes);
    lowering->tile = (struct tile){ lowering->scalar_because ? 1 : best.lanes, 1, 1 };
    if (!recipe->tuned || lowering->scalar_because)
        return;
    if (recipe->choices.vectors)
        lowering->tile = (struct tile){ best.lanes, recipe->choices.vectors, lowering->linear ? 1 : recipe->choices.rows };
    else
        add_vectors_in_flight(lowering, &best.survey);
    plan_prefetches_across_barriers(&best.analysis);
    unroll_walks(lowering, &best.analysis);
}

static void choose_items(struct lowering *lowering)
{
    enum { UNROLLED_BY_HAND = 200 };
    make_loops_canonical(lowering, lowering->item);
    struct trial trial = try_lanes(lowering, 1);
    lowering->layout.is_final = trial.survey.hot.size >= UNROLLED_BY_HAND;
    bool is_worth_it = lowering->rows != FEW_ITEMS && (lowering->recipe->tuned || lowering->layout.is_final);
    bool interleaves = is_worth_it && !reason_to_run_alone(&trial.analysis);
    lowering->tile = (struct tile){ 1, interleaves ? items_in_flight(lowering, &trial.survey.hot) : 1, 1 };
}

void choose_tile(struct lowering *lowering)
{
    struct tile *tile = &lowering->tile;
    *tile = (struct tile){ lowering->uses_sub_groups ? lowering->kernel->sub_group_size : 1, 1, 1 };
    if (lowering->has_wide_vectors)
        choose_items(lowering);
    else if (!lowering->scalar_because && !lowering->uses_sub_groups)
        choose_vectors(lowering);
    if (lowering->scalar_because)
        remark(lowering, NULL, "width 1: %s", lowering->scalar_because);
    else
        remark(lowering, NULL, "width %u, with %u in flight", tile->lanes, tile->vectors * tile->rows);
    lowering->streamed = streamed_outputs(lowering);
    struct proposals *proposals = &lowering->proposals;
    proposals->taken = (struct choices){ tile->lanes, tile->vectors, tile->rows };
    if (lowering->recipe->tuned && !lowering->recipe->choices.lanes && !lowering->uses_sub_groups)
        proposals->rivals[proposals->rival_count++].lanes = tile->lanes > 1 ? 1 : widest_lanes(lowering);
}
