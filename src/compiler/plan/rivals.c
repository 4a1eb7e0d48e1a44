/* The choices that the cost model is least sure of. The tuner races them against those that it took. */
#include "compiler/plan/survey.h"

#include <string.h>
#include <sys/param.h>

enum { INTERLEAVED_ITEMS = 4 /* about a float's latency, over the time that a short pass takes */ };

struct proposer {
    const struct item *item;
    const struct plan *plan;
    const struct survey *survey;
    struct proposals proposals;
};

static bool contradicts(struct choices x, struct choices y)
{
#define X(name, words) || (x.name && y.name && x.name != y.name)
    return false CHOICES(X);
#undef X
}

/* What the recipe asks for stays. */
static void add(struct proposer *p, struct choices rival)
{
    struct proposals *all = &p->proposals;
    if (all->rival_count == MAX_RIVALS || contradicts(rival, p->item->recipe->choices) ||
        !contradicts(rival, all->taken))
        return;
    FOR(i, all->rival_count)
        if (memcmp(&all->rivals[i], &rival, sizeof rival) == 0)
            return;
    all->rivals[all->rival_count++] = rival;
}

static void add_lanes(struct proposer *p, unsigned lanes, unsigned axis)
{
    if (lanes >= NARROWEST_VECTOR && lanes <= MAX_LANES)
        add(p, (struct choices){ lanes, .axis = axis + 1 });
}

static void add_tile(struct proposer *p, unsigned vectors, unsigned rows)
{
    struct tile tile = p->plan->tile;
    uint64_t width = row_length(p->item, tile), height = p->item->linear ? 1 : extent_of(p->item, tile, DOWN);
    if (vectors && rows && vectors * rows <= MAX_COPIES && rows <= MIN(MAX_ROWS, MAX(height, 1)) &&
        (uint64_t)vectors * tile.lanes <= MAX(width, tile.lanes))
        add(p, (struct choices){ tile.lanes, vectors, rows, tile.axis + 1, .parts = p->proposals.taken.parts });
}

static void propose_single_items(struct proposer *p)
{
    const struct hot_part *hot = &p->survey->hot;
    struct tile tile = p->plan->tile;
    if (hot->loop && !hot->diverges && p->item->rows != FEW_ITEMS)
        add(p, (struct choices){ 1, tile.lanes == 1 && tile.vectors == INTERLEAVED_ITEMS ? 2 : INTERLEAVED_ITEMS });
    add(p, (struct choices){ 1 });
}

/* Other lanes change the time most. */
static void propose_lanes(struct proposer *p)
{
    const struct plan *plan = p->plan;
    const struct survey *survey = p->survey;
    if (plan->form != IN_LANES && p->item->rows != FEW_ITEMS)
        add_lanes(p, plan->second.lanes ? plan->second.lanes : p->item->target->vector_bits / 32, plan->second.axis);
    if (plan->has_parts)
        add(p, (struct choices){ plan->tile.lanes, .axis = plan->tile.axis + 1, .parts = REFUSED });
    if (plan->form != IN_LANES || survey->hot.gathers || survey->scalar_cost < DOUBT * survey->vector_cost)
        propose_single_items(p);
    if (plan->form == IN_LANES && survey->mixed_cost < CLEARLY_LESS * survey->vector_cost)
        add(p, (struct choices){ plan->tile.lanes, .axis = plan->tile.axis + 1, .parts = ALLOWED });
    if ((plan->form == ONE_BY_ONE || survey->hot.gathers) && survey->hot.loop && has_heavy_loop(p->item))
        add(p, (struct choices){ .axis = LOOP_AXIS });
    if (plan->form == IN_LANES)
        add_lanes(p, plan->second.lanes, plan->second.axis);
    bool crowds_out_rows = survey->hot.shares_loads && plan->tile.rows == 1;
    if (plan->form == IN_LANES && (survey->hot.gathers || crowds_out_rows))
        add_lanes(p, plan->tile.lanes / 2, plan->tile.axis);
}

/* How many lanes idle depends on the data. */
static void propose_for_divergence(struct proposer *p)
{
    if (p->plan->form != IN_LANES || !(p->survey->hot.diverges || p->survey->has_gathers))
        return;
    add_lanes(p, p->plan->tile.lanes / 2, p->plan->tile.axis);
    add(p, (struct choices){ 1 });
}

static void propose_tiles(struct proposer *p)
{
    struct tile tile = p->plan->tile;
    struct choices taken = p->proposals.taken;
    if (2 * tile.vectors * tile.rows * p->survey->size <= p->item->target->decoded_instructions) {
        add_tile(p, 2 * tile.vectors, tile.rows);
        add_tile(p, tile.vectors, 2 * tile.rows);
    }
    add_tile(p, tile.rows > 1 ? tile.vectors : tile.vectors / 2, MAX(tile.rows / 2, 1));
    if (p->item->recipe->streamed) {
        struct choices unhinted = taken;
        unhinted.hints = REFUSED;
        add(p, unhinted);
    }
    if (p->plan->band_rows) {
        taken.band = 1;
        add(p, taken);
    }
}

struct proposals propose(const struct item *item, const struct plan *plan, const struct survey *survey)
{
    struct tile tile = plan->tile;
    struct proposer p = { item, plan, survey };
    p.proposals.taken = (struct choices){ tile.lanes,
                                          tile.vectors,
                                          tile.rows,
                                          tile.axis + 1,
                                          MAX(plan->band_rows, 1),
                                          item->recipe->choices.hints == REFUSED ? REFUSED : ALLOWED,
                                          plan->has_parts ? ALLOWED : REFUSED };
    if (plan->form == ALONG_LOOPS) {
        p.proposals.taken.lanes = plan->pass_lanes;
        p.proposals.taken.axis = LOOP_AXIS;
        add(&p, (struct choices){ 1 });
        add_lanes(&p, plan->pass_lanes / 2, LOOP_AXIS - 1);
        return p.proposals;
    }
    if (survey)
        propose_lanes(&p);
    if (survey && plan->form != ONE_BY_ONE)
        propose_tiles(&p);
    if (survey)
        propose_for_divergence(&p);
    return p.proposals;
}
