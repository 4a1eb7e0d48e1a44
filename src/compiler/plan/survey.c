#include "compiler/plan/survey.h"
#include "base/cache_line.h"

#include <stdlib.h>
#include <sys/param.h>

enum { STEPS_FOR_A_LANE = 3 }; /* to take its operand out, to do the work, and to put the result in */

/* What an instruction becomes for one vector. */
struct estimate {
    float cost;
    unsigned element_bits; /* of a contiguous access */
    bool by_lanes;
};

struct surveyor {
    const struct analysis *a;
    struct map accessed;  /* the key of each access: see key_of */
    struct map estimates; /* an instruction -> struct estimate */
};

static bool is_free(Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    return opcode == LLVMPHI || opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMFreeze ||
           opcode == LLVMAlloca || opcode == LLVMAddrSpaceCast;
}

static unsigned registers_of(const struct analysis *a, Value value)
{
    Type type = LLVMTypeOf(value);
    if (type == a->ir->none || shape_of(a, value).kind != VARYING || ir_is_kind(type, LLVMPointerTypeKind))
        return 0;
    unsigned register_bits = a->item->target->vector_bits;
    if (keeps_own_types(a->item, a->tile))
        return ir_is_vector(type) ? (8 * ir_size(a->ir, type) - 1) / register_bits + 1 : 0;
    return (ir_bits(type) * a->tile.lanes + register_bits - 1) / register_bits + !ir_bits(type);
}

static bool is_long_product(Value inst)
{
    return ir_opcode(inst) == LLVMMul && ir_bits(LLVMTypeOf(inst)) >= 64;
}

/* The same for accesses of one kind, in one block, to one place. */
static uint64_t key_of(const struct analysis *a, Value access)
{
    struct address address = address_in_detail(a->item, ir_address(access));
    return hash_of_terms(&address) + (uintptr_t)LLVMGetInstructionParent(access) * ir_opcode(access) + address.offset;
}

/* The bytes of the record that transform/walks.c and coalesce.c are likely to make an access part of. */
static int64_t likely_record(const struct surveyor *s, const struct access *x)
{
    const struct loop *loop = cfg_node_of(&s->a->cfg, x->inst)->loop;
    int64_t most = x->lanes < 4 ? 4 : WIDEST_RECORD, run = x->size;
    while (x->shape.kind != VARYING && most > llabs(x->shape.stride))
        most /= 2;
    if (most <= x->size || !is_element(x))
        return x->size;
    bool is_unrolled = loop && loop->end == loop->header->index + 1 && s->a->item->recipe->tuned &&
                       !s->a->plans[loop->header->index].diverges;
    if (is_unrolled && is_scattered(s->a, x->inst) && llabs(growth_per_pass(s->a, loop, x->pointer)) == x->size)
        return most;
    uint64_t key = key_of(s->a, x->inst);
    for (int64_t step = -x->size; step <= x->size; step += 2 * x->size)
        for (uint64_t at = key + step; run < most && map_get(&s->accessed, (void *)at); at += step)
            run += x->size;
    while (most > run)
        most /= 2;
    return most;
}

static Type record_type(const struct ir *ir, int64_t field, int64_t bytes)
{
    Type unit = LLVMIntTypeInContext(ir->context, 8 * MIN(MAX(field, 4), bytes));
    return (int64_t)ir_size(ir, unit) == bytes ? unit : LLVMVectorType(unit, bytes / ir_size(ir, unit));
}

/* Lanes that walk rows a power of two apart throw each other's lines out of the cache before they have used them up. */
static float cost_of_conflicts(const struct analysis *a, const struct access *x)
{
    if (x->shape.kind == VARYING || !x->shape.stride || !cfg_node_of(&a->cfg, x->inst)->loop)
        return 0;
    uint64_t step = MIN((uint64_t)x->shape.stride & -(uint64_t)x->shape.stride, CACHE_SPAN);
    unsigned rows = x->shape.per_row ? a->tile.rows : 1;
    bool is_crowded = (uint64_t)tile_columns(a->tile) * rows > CACHE_SPAN / step * CACHE_WAYS;
    return is_crowded ? (float)x->lanes * x->target->costs.load_latency / (x->is_store ? 1 : 2) : 0;
}

/* Plans an access as the emitter will meet it, with private variables interleaved and neighbours joined. */
static struct estimate estimate_access(const struct surveyor *s, Value inst)
{
    const struct analysis *a = s->a;
    struct access x = describe_access(a, inst);
    Value root = ir_root(a->ir, x.pointer);
    int64_t field = x.size;
    if (root && ir_opcode(root) == LLVMAlloca) {
        x.shape = (struct shape){ is_scattered(a, inst) ? VARYING : AFFINE, .stride = x.size };
        x.is_masked &= x.shape.kind == VARYING;
    } else if ((x.size = likely_record(s, &x)) > field) {
        x.type = record_type(a->ir, field, x.size);
    }
    struct access_plan plan = plan_access(&x);
    enum method method = plan.attempts[0].method;
    bool is_dense = x.shape.kind != VARYING && x.shape.stride == x.size;
    float unpacking = field < 4 && x.size > field ? 2 : 0;
    return (struct estimate){ (plan.cost + cost_of_conflicts(a, &x)) * (float)field / (float)x.size + unpacking,
                              method == CONTIGUOUS ? 8 * x.size : 0,
                              is_per_lane(method) || (method == RECORDS && !is_dense) };
}

static struct estimate estimate_of(const struct surveyor *s, Value inst)
{
    const struct analysis *a = s->a;
    const struct costs *costs = &a->item->target->costs;
    if (is_free(inst))
        return (struct estimate){ 0 };
    float registers = (float)registers_of(a, inst);
    if (keeps_own_types(a->item, a->tile))
        return (struct estimate){ registers };
    if (routine_of(a->item, inst))
        return (struct estimate){ (float)routine_of(a->item, inst)->size };
    if (ir_is_plain_access(inst))
        return estimate_access(s, inst);
    if (runs_by_lanes(a, inst))
        return (struct estimate){ (float)a->tile.lanes * costs->lane_store, .by_lanes = true };
    float each = is_slow(inst) ? costs->vector_division : is_long_product(inst) ? costs->vector_product : 1;
    return (struct estimate){ registers ? registers * each : costs->scalar_operation };
}

static void estimate_all(struct surveyor *s)
{
    struct arena *arena = s->a->ir->arena;
    FOR_ALL_INSTS(inst, s->a->function)
        if (ir_is_plain_access(inst) && !keeps_own_types(s->a->item, s->a->tile) &&
            !is_scalar(shape_of(s->a, ir_address(inst))))
            map_put(arena, &s->accessed, (void *)key_of(s->a, inst), inst);
    FOR_ALL_INSTS(inst, s->a->function) {
        struct estimate *estimate = NEW(arena, struct estimate, 1);
        *estimate = estimate_of(s, inst);
        map_put(arena, &s->estimates, inst, estimate);
    }
}

/* A load whose address comes from what it read in the last pass, as in a search or a walk down a tree.
 * Loops with more branches, such as those that keep a stack, leave too many lanes idle to gain from vectors. */
static bool chases(const struct analysis *a, const struct node *node, Value inst)
{
    enum { MOST_BLOCKS = 2, LONGEST_SEARCH = 48 };
    if (ir_opcode(inst) != LLVMLoad || !node->loop || node->loop->end - node->loop->header->index > MOST_BLOCKS ||
        shape_of(a, ir_address(inst)).kind != VARYING)
        return false;
    struct list sources = { 0 };
    list_add(a->ir->arena, &sources, inst);
    FOR_EACH(Value, source, sources)
        FOR(i, ir_operand_count(source)) {
            Value operand = ir_operand(source, i);
            if (operand == inst)
                return true;
            if (sources.count < LONGEST_SEARCH && LLVMIsAInstruction(operand) && !list_has(&sources, operand) &&
                loop_contains(node->loop, cfg_node_of(&a->cfg, operand)))
                list_add(a->ir->arena, &sources, operand);
        }
    return false;
}

/* One work-item at a time, a sum in a loop waits for itself, and so does a search. */
static double scalar_cost(const struct analysis *a, const struct node *node, Value inst)
{
    const struct costs *costs = &a->item->target->costs;
    if (routine_of(a->item, inst))
        return costs->scalar_operation * (double)routine_of(a->item, inst)->size;
    if (chases(a, node, inst))
        return costs->load_latency;
    bool is_real = ir_is_kind(LLVMTypeOf(inst), LLVMFloatTypeKind) || ir_is_kind(LLVMTypeOf(inst), LLVMDoubleTypeKind);
    if (ir_opcode(inst) == LLVMPHI && node_is_header(node) && is_real)
        return costs->float_latency / 2; /* the rest of the pass runs meanwhile */
    if (is_free(inst) || ir_opcode(inst) == LLVMZExt || ir_opcode(inst) == LLVMTrunc)
        return 0;
    if (is_slow(inst) || is_long_product(inst))
        return is_slow(inst) ? costs->scalar_division : costs->scalar_product;
    return !ir_has_effect(inst)       ? costs->scalar_operation
           : ir_is_plain_access(inst) ? costs->scalar_store
                                      : costs->branch;
}

static bool leaves_at_random(const struct analysis *a, const struct node *node)
{
    bool exits = false;
    FOR_EACH(struct node *, succ, node->succs)
        exits |= node->loop && !loop_contains(node->loop, succ);
    if (!exits || !a->plans[node->index].diverges)
        return false;
    Value condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block));
    if (ir_opcode(condition) != LLVMICmp)
        return shape_of(a, condition).kind == VARYING;
    return shape_of(a, ir_operand(condition, 0)).kind == VARYING ||
           shape_of(a, ir_operand(condition, 1)).kind == VARYING;
}

static bool is_inside(const struct loop *loop, const struct node *node)
{
    return !loop || loop_contains(loop, node);
}

/* Sums and counters, and what was computed before the loop. */
static bool lives_through(const struct analysis *a, const struct loop *loop, const struct node *node, Value inst)
{
    if (node == loop->header && ir_opcode(inst) == LLVMPHI)
        return true;
    if (node->index >= loop->header->index)
        return false;
    FOR_USES(use, inst)
        if (ir_opcode(LLVMGetUser(use)) != LLVMPHI && loop_contains(loop, cfg_node_of(&a->cfg, LLVMGetUser(use))))
            return true;
    return false;
}

static void note_load(const struct analysis *a, Value load, const struct estimate *estimate, struct hot_part *hot)
{
    struct shape address = shape_of(a, ir_address(load));
    hot->shares_loads |= !address.per_row && a->tile.rows > 1 && (address.kind == VARYING || address.stride);
    if (address.kind == VARYING || !address.stride)
        return;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address(load)));
    hot->streams |= !estimate->by_lanes && space != SPACE_LOCAL && space != SPACE_PRIVATE;
}

static bool transposes(const struct analysis *a, Value inst)
{
    struct shape address = ir_is_plain_access(inst) ? shape_of(a, ir_address(inst)) : (struct shape){ VARYING };
    return address.kind != VARYING && address.per_row && llabs(address.stride) > CACHE_LINE;
}

static struct hot_part describe_part(const struct surveyor *s, const struct loop *loop)
{
    const struct analysis *a = s->a;
    struct hot_part hot = { loop };
    double cost = 0, by_lanes = 0;
    FOR(i, a->cfg.count - 1) {
        const struct node *node = a->cfg.nodes[i];
        FOR_INSTS(inst, node->block) {
            if (loop && lives_through(a, loop, node, inst))
                hot.registers += registers_of(a, inst);
            if (!is_inside(loop, node))
                continue;
            hot.size += is_free(inst) ? 0 : registers_of(a, inst);
            const struct estimate *estimate = map_get(&s->estimates, inst);
            cost += estimate->cost;
            by_lanes += estimate->by_lanes ? estimate->cost : 0;
            if (ir_opcode(inst) == LLVMLoad)
                note_load(a, inst, estimate, &hot);
            hot.transposes |= transposes(a, inst);
            hot.has_barrier |= ir_calls(inst, BARRIER_NAME);
            hot.chases |= chases(a, node, inst);
        }
        hot.diverges |= is_inside(loop, node) && leaves_at_random(a, node);
    }
    hot.has_gathers = by_lanes > 0;
    hot.gathers = 2 * by_lanes > cost;
    return hot;
}

struct charge {
    double scalar, vector;
    bool is_bound; /* to the code around it: by a barrier, or since LLVM vectorizes only whole scalar kernels */
};

/* Takes a charge for each node. */
static void find_scalar_loops(const struct analysis *a, const struct charge *charges, struct survey *survey)
{
    survey->mixed_cost = survey->vector_cost;
    for (unsigned i = 0; i < a->cfg.count - 1; i++) {
        const struct node *node = a->cfg.nodes[i];
        if (!node_is_header(node))
            continue;
        struct charge sum = { 0 };
        for (unsigned j = i; j < node->loop->end; j++)
            sum = (struct charge){ sum.scalar + charges[j].scalar, sum.vector + charges[j].vector,
                                   sum.is_bound || charges[j].is_bound };
        if (sum.is_bound)
            continue;
        if (sum.scalar < CLEARLY_LESS * sum.vector) {
            list_add(a->ir->arena, &survey->scalar_loops, node->loop);
            survey->mixed_cost += sum.scalar - sum.vector;
        }
        i = node->loop->end - 1;
    }
}

struct survey survey_kernel(const struct analysis *a)
{
    struct surveyor s = { a };
    estimate_all(&s);
    struct survey survey = { .narrowest = 64 };
    double *loop_costs = NEW(a->ir->arena, double, a->cfg.count), highest = 0; /* by header */
    struct charge *charges = NEW(a->ir->arena, struct charge, a->cfg.count);
    bool *is_ragged = NEW(a->ir->arena, bool, a->cfg.count);
    FOR(i, a->cfg.count - 1)
        if (leaves_at_random(a, a->cfg.nodes[i]))
            is_ragged[a->cfg.nodes[i]->loop->header->index] = true;

    const struct loop *hottest = NULL;
    FOR(i, a->cfg.count - 1) {
        const struct node *node = a->cfg.nodes[i];
        unsigned header = node->loop ? node->loop->header->index : 0;
        double together = node->loop && fills_vectors_alone(a, node->loop)
                              ? MIN(passes_of(a, node) / 4, a->item->target->vector_bits / 64.0)
                              : 1;
        double passes = passes_of(a, node), idling = is_ragged[header] ? 2 : 1; /* half the lanes have left */
        FOR_INSTS(inst, node->block) {
            const struct estimate *estimate = map_get(&s.estimates, inst);
            double cost = passes * idling * estimate->cost;
            charges[i].scalar += passes * a->tile.lanes * scalar_cost(a, node, inst) / MAX(together, 1);
            charges[i].vector += cost;
            charges[i].is_bound |= ir_calls(inst, BARRIER_NAME) || together > 1;
            survey.size += is_free(inst)        ? 0
                           : estimate->by_lanes ? STEPS_FOR_A_LANE * a->tile.lanes
                                                : registers_of(a, inst);
            survey.has_gathers |= estimate->by_lanes;
            if (estimate->element_bits)
                survey.narrowest = MIN(survey.narrowest, estimate->element_bits);
            if (!ir_address(inst) && !ir_has_effect(inst) && !registers_of(a, inst))
                survey.shared_cost += cost;
        }
        survey.scalar_cost += charges[i].scalar;
        survey.vector_cost += charges[i].vector;
        loop_costs[header] += charges[i].vector;
        if (loop_costs[header] > highest) {
            highest = loop_costs[header];
            hottest = node->loop;
        }
    }
    find_scalar_loops(a, charges, &survey);
    survey.hot = describe_part(&s, hottest);
    return survey;
}
