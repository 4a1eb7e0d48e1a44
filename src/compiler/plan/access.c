#include "compiler/plan/access.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define IMPOSSIBLE INFINITY

enum { WORD = 4 }; /* the narrowest element that processors gather */

struct access describe_access(const struct analysis *a, Value inst)
{
    Type type = ir_access_type(inst);
    bool has_tail = a->scope == ONE_VECTOR && !fills_rows_with(a->item, a->tile, a->tile.lanes);
    return (struct access){ a,
                            a->item->target,
                            inst,
                            ir_address(inst),
                            type,
                            (int64_t)ir_size(a->ir, type),
                            shape_of(a, ir_address(inst)),
                            a->tile.lanes,
                            ir_opcode(inst) == LLVMStore,
                            has_tail || !is_converged(a, cfg_node_of(&a->cfg, inst)) };
}

bool is_in_frame(const struct access *x)
{
    const struct analysis *a = x->analysis;
    return x->shape.kind == AFFINE && a->tile.rows == 1 && ir_attribute(a->function, ITEM_FRAME + 1, "noalias") &&
           ir_root(a->ir, x->pointer) == LLVMGetParam(a->function, ITEM_FRAME);
}

bool has_slow_mask(const struct access *x)
{
    return x->is_store && x->target->costs.masked_store > x->target->costs.branch;
}

static float registers_for(const struct access *x, int64_t bytes_per_lane)
{
    return (float)howmany(8 * bytes_per_lane * x->lanes, x->target->vector_bits);
}

static float lane_cost(const struct access *x)
{
    return x->is_store ? x->target->costs.lane_store : x->target->costs.lane_load;
}

/* Each of the following gives its method's cost for one vector. It may rely on what the attempt needs. */

static float cost_of_broadcast(const struct access *x, struct attempt attempt, const struct window *window)
{
    (void)window;
    if (!attempt.needs_stride || x->shape.stride)
        return IMPOSSIBLE;
    bool has_one_value = !x->is_store || is_scalar(shape_of(x->analysis, ir_operand(x->inst, 0)));
    return !x->is_store    ? x->target->costs.scalar_operation
           : has_one_value ? x->target->costs.scalar_store
                           : lane_cost(x);
}

static float cost_of_contiguous(const struct access *x, struct attempt attempt, const struct window *window)
{
    (void)window;
    if (!attempt.needs_stride || !is_element(x) || x->shape.stride != x->size)
        return IMPOSSIBLE;
    bool takes_mask = x->is_masked && !attempt.needs_all_lanes;
    return takes_mask && !has_masked_form(x) && !is_in_frame(x) ? IMPOSSIBLE : registers_for(x, x->size);
}

/* Lanes lie a few elements apart, as RGB pixels and float3s do, or backwards. Stores must mask the gaps out. */
static float cost_of_strided_window(const struct access *x, bool is_masked)
{
    const struct ir *ir = x->analysis->ir;
    Type element = ir_scalar_type(x->type);
    int64_t size = (int64_t)ir_size(ir, element), fields = ir_is_vector(x->type) ? ir_part_count(x->type) : 1;
    if (!ir_is_scalar(element) || ir_bits(element) != 8 * size || x->shape.stride % size)
        return IMPOSSIBLE;
    int64_t step = llabs(x->shape.stride / size);
    if (step > LONGEST_STEP || fields > step || (x->is_store && fields < step && !x->target->has_mask_registers))
        return IMPOSSIBLE;
    if (is_masked && (!has_masked_access(x->target, size) || has_slow_mask(x)))
        return IMPOSSIBLE;
    float registers = registers_for(x, step * size), masks = is_masked ? 2 * x->target->costs.shuffle : 0;
    return registers * (1 + masks) + MAX(registers - 1, 1) * (float)fields * x->target->costs.shuffle;
}

static float cost_of_window(const struct access *x, struct attempt attempt, const struct window *window)
{
    const struct costs *costs = &x->target->costs;
    if (attempt.needs_stride)
        return cost_of_strided_window(x, x->is_masked && !attempt.needs_all_lanes);
    if (!window->vectors)
        return IMPOSSIBLE;
    if (window->flip.exchange)
        return 2 * costs->branch + costs->permutation + (x->is_store ? costs->masked_store : 0);
    float permutations = (float)howmany(window->vectors, x->target->permutes.sources);
    return costs->branch +
           registers_for(x, MAX(x->size, WORD)) * (permutations * costs->permutation + (x->size != WORD));
}

/* Each run takes a lane's address out of a vector, and compares all with it. */
static float cost_of_runs(const struct access *x, struct attempt attempt, const struct window *window)
{
    (void)window;
    const struct costs *costs = &x->target->costs;
    if (attempt.needs_stride || attempt.needs_all_lanes || !has_masked_form(x))
        return IMPOSSIBLE;
    struct runs runs = runs_of(x->analysis, x->pointer);
    if (!runs.length || runs.stride != x->size)
        return IMPOSSIBLE;
    float each = costs->branch + costs->shuffle + costs->lane_load + registers_for(x, WORD) +
                 registers_for(x, x->size) * (x->is_store ? costs->masked_store : 1);
    return each * (1 + (float)(x->lanes - 1) / (float)runs.length);
}

static bool is_record(const struct access *x)
{
    if (!ir_is_vector(x->type))
        return false;
    unsigned bits = ir_bits(LLVMGetElementType(x->type)), fields = LLVMGetVectorSize(x->type);
    return x->lanes >= 4 && ((bits == 32 && (fields == 2 || fields == 4)) || (bits == 64 && fields == 2));
}

/* Idle lanes are sent to a decoy, so every address must come out of a vector. */
static float cost_of_addresses(const struct access *x, struct attempt attempt)
{
    bool is_masked = x->is_masked && !attempt.needs_all_lanes;
    return is_masked ? (float)x->lanes : attempt.needs_stride ? -0.5f * (float)x->lanes : 0;
}

static float cost_of_records(const struct access *x, struct attempt attempt, const struct window *window)
{
    (void)window;
    if (!is_record(x))
        return IMPOSSIBLE;
    float registers = registers_for(x, x->size), shuffles = registers * log2f((float)ir_part_count(x->type));
    if (attempt.needs_stride && x->shape.stride == x->size && (!x->is_masked || attempt.needs_all_lanes))
        return registers + shuffles;
    return (float)x->lanes * lane_cost(x) + cost_of_addresses(x, attempt) + shuffles;
}

/* No processor gathers bytes or shorts, but one may gather the words that hold them. */
static float cost_of_gather(const struct access *x, struct attempt attempt, const struct window *window)
{
    (void)window;
    float lane = x->is_store ? x->target->costs.scattered_lane : x->target->costs.gathered_lane;
    if (!lane || attempt.needs_stride || !is_element(x) || x->lanes == 1)
        return IMPOSSIBLE;
    if (x->size >= WORD)
        return (float)x->lanes * lane;
    return x->is_store || LLVMGetVolatile(x->inst) ? IMPOSSIBLE : (float)x->lanes * (lane + 1);
}

static float cost_of_unrolled(const struct access *x, struct attempt attempt, const struct window *window)
{
    (void)window;
    if (x->is_store && x->is_masked && !attempt.needs_all_lanes)
        return IMPOSSIBLE;
    float fields = ir_is_vector(x->type) ? (float)ir_part_count(x->type) : 1;
    return (float)x->lanes * lane_cost(x) * (is_record(x) ? 2 * fields : fields) + cost_of_addresses(x, attempt);
}

static float cost_of_by_lanes(const struct access *x, struct attempt attempt, const struct window *window)
{
    (void)window;
    float fields = ir_is_vector(x->type) ? (float)ir_part_count(x->type) : 1;
    const struct costs *costs = &x->target->costs;
    return attempt.needs_stride ? IMPOSSIBLE
                                : (float)x->lanes * (costs->branch + fields * (lane_cost(x) + costs->load_latency));
}

static float (*const costs[])(const struct access *, struct attempt, const struct window *) = {
#define X(NAME, name) cost_of_##name,
    METHODS(X)
#undef X
};

struct offer {
    struct attempt attempt;
    float cost;
};

enum { ANY = (1 << METHOD_COUNT) - 1, COMPACT = 1 << RUNS | 1 << GATHER | 1 << BY_LANES };

/* `methods` has a bit for each that may be used. */
static struct offer cheapest(const struct access *x, const struct window *window, unsigned methods, bool needs_stride,
                             bool needs_all_lanes)
{
    struct offer best = { .cost = IMPOSSIBLE };
    FOR_BITS(method, methods) {
        struct attempt attempt = { method, needs_stride, needs_all_lanes };
        float cost = costs[method](x, attempt, window) + (needs_all_lanes ? x->target->costs.branch : 0);
        if (cost < best.cost)
            best = (struct offer){ attempt, cost };
    }
    return best;
}

/* Asking whether all lanes are active doubles the code, so it must save half the time. */
static struct offer cheapest_under_mask(const struct access *x, const struct window *window, unsigned methods,
                                        bool needs_stride)
{
    struct offer masked = cheapest(x, window, methods, needs_stride, false);
    if (!x->is_masked)
        return masked;
    struct offer whole = cheapest(x, window, methods, needs_stride, true);
    return whole.cost < masked.cost / 2 || (needs_stride && masked.attempt.method > RUNS) ? whole : masked;
}

static bool has_test(const struct access *x, struct attempt attempt)
{
    return attempt.needs_all_lanes || (attempt.needs_stride ? x->shape.kind != AFFINE : attempt.method == WINDOW);
}

/* Returns whether the plan is whole. */
static bool add(struct access_plan *plan, const struct access *x, struct offer offer)
{
    if (offer.cost == IMPOSSIBLE)
        return false;
    plan->cost = plan->count ? plan->cost : offer.cost;
    plan->attempts[plan->count++] = offer.attempt;
    return !has_test(x, offer.attempt);
}

struct access_plan plan_access(const struct access *x)
{
    struct access_plan plan = { 0 };
    const struct window *window = &plan.window;
    bool is_tuned = x->analysis->item->recipe->tuned;
    /* Plain code is made quickly, and rare cases need not be fast: both get methods that are short. */
    unsigned direct =
        is_tuned ? ANY : ANY & ~(x->is_masked && !ir_is_vector(x->type) ? 1 << WINDOW | 1 << UNROLLED : 0);
    if (x->shape.kind != VARYING && add(&plan, x, cheapest_under_mask(x, window, direct, true)))
        return plan;
    if (is_tuned && plan.count && plan.attempts[0].needs_all_lanes &&
        add(&plan, x, cheapest(x, window, 1 << WINDOW, true, false)))
        return plan;

    unsigned others = is_tuned && !plan.count ? ANY & ~(1 << WINDOW) : COMPACT;
    if (!plan.count || (is_tuned && x->shape.kind == PROBABLE))
        others |= 1 << RECORDS;
    struct offer general = cheapest_under_mask(x, window, others, false);
    if (x->shape.kind != AFFINE)
        plan.window = find_window(x);
    struct offer permuted = cheapest(x, window, 1 << WINDOW, false, false);
    /* In local memory, every group has edges at which a probable stride fails. */
    bool often_fails = window->flip.exchange || LLVMGetPointerAddressSpace(LLVMTypeOf(x->pointer)) == SPACE_LOCAL;
    if (permuted.cost < general.cost && (!plan.count || often_fails))
        add(&plan, x, permuted);
    else if (!plan.count && add(&plan, x, general))
        return plan;
    add(&plan, x, cheapest(x, window, COMPACT | (others & 1 << RECORDS), false, false));
    return plan;
}
