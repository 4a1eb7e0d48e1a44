/* The cost model: whether a kernel is vectorized, with how many lanes, and along which dimension. */
#include "compiler/analysis/waiting.h"
#include "compiler/plan/survey.h"

#include <sys/param.h>

enum { LARGEST_VECTORIZED_PRIVATE = 1 << 20 };

static uint64_t private_bytes(const struct item *item)
{
    uint64_t bytes = 0;
    FOR_BODIES(body, item)
        FOR_ALL_INSTS(inst, body->function)
            if (ir_opcode(inst) == LLVMAlloca)
                bytes += alloca_size(item->ir, inst);
    return bytes;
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
    struct survey survey;
};

static struct trial try_tile(const struct item *item, struct tile tile)
{
    struct analysis analysis = analyse_for_choice(item, tile);
    return (struct trial){ tile, survey_kernel(&analysis) };
}

/* More vectors in flight share scalar work as well as more lanes do. */
static double cost_per_item(const struct trial *trial, const struct trial *other)
{
    return (trial->survey.vector_cost - trial->survey.shared_cost) / trial->tile.lanes +
           trial->survey.shared_cost / MAX(trial->tile.lanes, other->tile.lanes);
}

static double relative_cost(const struct trial *x, const struct trial *y)
{
    return cost_per_item(x, y) / cost_per_item(y, x);
}

static bool is_long(const struct item *item, unsigned axis)
{
    if (axis == 1 && item->ignores_groups)
        return item->recipe->has_rows;
    return extent_of(item, (struct tile){ .axis = axis }, ALONG) >= NARROWEST_VECTOR;
}

struct contest {
    struct trial best, second;
};

/* A later entry must be clearly cheaper to win. To come second, it must differ, but not be far behind. */
static void enter(struct contest *contest, const struct item *item, struct tile tile)
{
    struct trial trial = try_tile(item, tile);
    double ratio = relative_cost(&trial, &contest->best);
    bool is_close = tile.axis == contest->best.tile.axis ? ratio < 0.95 : ratio < DOUBT;
    if (ratio < 0.8)
        *contest = (struct contest){ trial, ratio * DOUBT > 1 ? contest->best : (struct trial){ 0 } };
    else if (is_close && (!contest->second.tile.lanes || relative_cost(&trial, &contest->second) < 1))
        contest->second = trial;
}

/* Gathers may go away with fewer lanes, as for `id % 8`, or with lanes along another dimension. Narrow elements fill a
 * register only with more. */
static struct contest find_lanes(const struct item *item)
{
    const struct choices *asked = &item->recipe->choices;
    struct contest contest = { try_tile(
        item, widest_along(item, asked->axis % LOOP_AXIS && !item->linear ? asked->axis - 1 : 0)) };
    struct tile first = contest.best.tile;
    bool has_gathers = contest.best.survey.has_gathers;
    bool chooses_lanes = item->recipe->tuned && !asked->lanes;
    for (struct tile tile = first; has_gathers && chooses_lanes && (tile.lanes /= 2) >= NARROWEST_VECTOR;)
        enter(&contest, item, tile);
    for (unsigned axis = 1; has_gathers && axis < 3 && !item->linear && !asked->axis; axis++)
        if (is_long(item, axis))
            enter(&contest, item, widest_along(item, axis));
    unsigned most = chooses_lanes ? item->target->vector_bits / contest.best.survey.narrowest : 0;
    for (struct tile tile = contest.best.tile;
         (tile.lanes *= 2) <= most && tile.lanes > first.lanes && tile.lanes <= row_length(item, tile);)
        enter(&contest, item, tile);
    return contest;
}

/* Waits must stay in sight, to be made parts of their own. */
struct list choose_scalar_loops(const struct item *item, struct tile tile)
{
    struct cfg cfg = cfg_build(item->ir, item->function);
    return first_wait(item, &cfg) == cfg.count ? try_tile(item, tile).survey.scalar_loops : (struct list){ 0 };
}

/* Between barriers, many work-items tend to have nothing to do, and a vector finds that out for all its lanes at once.
 */
static bool wants_parts(const struct item *item, const struct trial *trial)
{
    const struct choices *asked = &item->recipe->choices;
    const struct survey *survey = &trial->survey;
    bool is_best = survey->scalar_cost < CLEARLY_LESS * survey->vector_cost &&
                   survey->scalar_cost >= CLEARLY_LESS * survey->mixed_cost;
    return (asked->parts ? asked->parts == ALLOWED : !asked->lanes && item->has_barriers && is_best) &&
           choose_scalar_loops(item, trial->tile).count;
}

struct plan choose_lanes(const struct item *item, struct plan plan)
{
    if (plan.form == ALONG_LOOPS && !choose_loops(item, plan.pass_lanes).count)
        return scalar_plan(ONE_BY_ONE, plan.scalar_because);
    if (plan.form != IN_LANES || item->uses_sub_groups)
        return plan;
    if (private_bytes(item) > LARGEST_VECTORIZED_PRIVATE)
        return scalar_plan(ONE_BY_ONE, "its private variables are too large");
    struct contest contest = find_lanes(item);
    const struct survey *survey = &contest.best.survey;
    bool has_parts = wants_parts(item, &contest.best);
    if (item->recipe->choices.lanes || has_parts || survey->scalar_cost >= CLEARLY_LESS * survey->vector_cost)
        return (struct plan){ IN_LANES, .tile = contest.best.tile, .second = contest.second.tile,
                              .has_parts = has_parts };
    plan = scalar_plan(ONE_BY_ONE, "gathers and scatters would cost more than vectors save");
    plan.second = contest.best.tile;
    return plan;
}

static struct survey fill_tile(const struct item *item, struct plan *plan)
{
    enum {
        UNROLLED_BY_HAND = 200
    }; /* so long a body was generated for its arguments, and holds all that tuning would tell */
    const struct choices *asked = &item->recipe->choices;
    struct trial trial = try_tile(item, plan->tile);
    plan->is_final = plan->form == OWN_VECTORS && !item->next && trial.survey.hot.size >= UNROLLED_BY_HAND;
    if ((!item->recipe->tuned && !plan->is_final) || private_bytes(item) > LARGEST_VECTORIZED_PRIVATE)
        return trial.survey;
    if (plan->form == ALONG_LOOPS)
        return trial.survey;
    if (asked->vectors) {
        plan->tile.vectors = asked->vectors;
        plan->tile.rows = item->linear || !asked->rows ? 1 : asked->rows;
    } else if (plan->form == IN_LANES && !plan->has_parts) {
        plan->tile = add_vectors_in_flight(item, plan->tile, &trial.survey);
    } else if (plan->form == OWN_VECTORS && item->rows != FEW_ITEMS) {
        plan->tile.vectors = items_in_flight(item, plan->tile, &trial.survey.hot);
    }
    unsigned band = asked->band ? asked->band : rows_in_a_band(item, plan->tile, &trial.survey.hot);
    plan->band_rows = band > plan->tile.rows && item->ignores_groups && !item->linear ? band : 0;
    return trial.survey;
}

struct plan choose_tile(const struct item *item, struct plan plan)
{
    bool is_open = plan.form != DRAFT && !item->uses_sub_groups && (item->recipe->tuned || plan.form == OWN_VECTORS);
    struct survey survey = is_open ? fill_tile(item, &plan) : (struct survey){ 0 };
    plan.streamed = streamed_outputs(item);
    bool has_rivals = is_open && item->recipe->tuned && private_bytes(item) <= LARGEST_VECTORIZED_PRIVATE;
    plan.proposals = propose(item, &plan, has_rivals ? &survey : NULL);
    return plan;
}
