#include "compiler/plan/survey.h"

#include <stdlib.h>

enum { PASSES_PER_LOOP = 16, GATHERED_LANE = 2, SCATTERED_LANE = 3, SLOW_OPERATION = 12 };
enum { FLOAT_LATENCY = 8, LOAD_LATENCY = 10 };

double passes_of(const struct node *node)
{
    double passes = 1;
    for (const struct loop *loop = node->loop; loop; loop = loop->parent)
        passes *= PASSES_PER_LOOP;
    return passes;
}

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

static bool is_slow(Value inst)
{
    return ir_opcode(inst) == LLVMFDiv || ir_calls(inst, "llvm.sqrt");
}

/* Most likely a struct's field, which coalesce.c joins with its neighbours. */
static bool is_field(const struct analysis *a, Value inst)
{
    enum { LARGEST_STRUCT = 64 };
    struct shape shape = ir_is_plain_access(inst) ? shape_of(a, ir_address(inst)) : (struct shape){ VARYING };
    return shape.kind != VARYING && llabs(shape.stride) <= LARGEST_STRUCT;
}

static double lane_cost(const struct analysis *a, Value inst)
{
    if (is_field(a, inst))
        return ir_size(a->ir, ir_access_type(inst)) >= 4 ? 1 : SCATTERED_LANE; /* small ones rarely fill a record */
    bool is_narrow = ir_is_plain_access(inst) && ir_size(a->ir, ir_access_type(inst)) < 4 &&
                     shape_of(a, ir_address(inst)).kind == VARYING; /* no processor gathers those */
    return (ir_opcode(inst) == LLVMLoad ? GATHERED_LANE : SCATTERED_LANE) * (is_narrow ? 1.5 : 1);
}

static double vector_cost(const struct analysis *a, Value inst)
{
    if (is_free(inst))
        return 0;
    if (keeps_own_types(a->item, a->tile))
        return registers_of(a, inst);
    if (routine_of(a->item, inst))
        return (double)routine_of(a->item, inst)->size;
    if (runs_by_lanes(a, inst))
        return a->tile.lanes * lane_cost(a, inst);
    unsigned registers = registers_of(a, inst) + 3 * vectors_in_table(a, inst);
    return registers ? registers * (is_slow(inst) ? 2 * SLOW_OPERATION : 1) : SCALAR_OPERATION;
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
    if (routine_of(a->item, inst))
        return SCALAR_OPERATION * (double)routine_of(a->item, inst)->size;
    if (chases(a, node, inst))
        return LOAD_LATENCY;
    bool is_real = ir_is_kind(LLVMTypeOf(inst), LLVMFloatTypeKind) || ir_is_kind(LLVMTypeOf(inst), LLVMDoubleTypeKind);
    if (ir_opcode(inst) == LLVMPHI && node_is_header(node) && is_real)
        return FLOAT_LATENCY / 2.0;
    if (is_free(inst) || ir_opcode(inst) == LLVMZExt || ir_opcode(inst) == LLVMTrunc)
        return 0;
    return is_slow(inst) ? SLOW_OPERATION : !ir_has_effect(inst) ? SCALAR_OPERATION : ir_is_plain_access(inst) ? 1 : 2;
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

static void note_load(const struct analysis *a, Value load, struct hot_part *hot)
{
    struct shape address = shape_of(a, ir_address(load));
    if (address.kind == VARYING || !address.stride)
        return;
    hot->shares_loads |= !address.per_row && a->tile.rows > 1;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address(load)));
    hot->streams |= is_contiguous(a, load) && space != SPACE_LOCAL && space != SPACE_PRIVATE;
}

static bool transposes(const struct analysis *a, Value inst)
{
    struct shape address = ir_is_plain_access(inst) ? shape_of(a, ir_address(inst)) : (struct shape){ VARYING };
    return address.kind != VARYING && address.per_row && !is_field(a, inst);
}

static struct hot_part describe_part(const struct analysis *a, const struct loop *loop)
{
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
            cost += vector_cost(a, inst);
            by_lanes += runs_by_lanes(a, inst) ? vector_cost(a, inst) : 0;
            if (ir_opcode(inst) == LLVMLoad)
                note_load(a, inst, &hot);
            hot.transposes |= transposes(a, inst);
            hot.chases |= chases(a, node, inst);
        }
        hot.diverges |= is_inside(loop, node) && leaves_at_random(a, node);
    }
    hot.has_gathers = by_lanes > 0;
    hot.gathers = 2 * by_lanes > cost;
    return hot;
}

struct survey survey_kernel(const struct analysis *a)
{
    struct survey survey = { 0 };
    double *loop_costs = NEW(a->ir->arena, double, a->cfg.count), highest = 0; /* by header */
    bool *is_ragged = NEW(a->ir->arena, bool, a->cfg.count);
    FOR(i, a->cfg.count - 1)
        if (leaves_at_random(a, a->cfg.nodes[i]))
            is_ragged[a->cfg.nodes[i]->loop->header->index] = true;

    const struct loop *hottest = NULL;
    FOR(i, a->cfg.count - 1) {
        const struct node *node = a->cfg.nodes[i];
        unsigned header = node->loop ? node->loop->header->index : 0;
        double passes = passes_of(node), idling = is_ragged[header] ? 2 : 1; /* half the lanes have left */
        FOR_INSTS(inst, node->block) {
            double cost = passes * idling * vector_cost(a, inst);
            survey.scalar_cost += passes * a->tile.lanes * scalar_cost(a, node, inst);
            survey.vector_cost += cost;
            survey.size += is_free(inst) ? 0 : runs_by_lanes(a, inst) ? a->tile.lanes : registers_of(a, inst);
            survey.has_gathers |= runs_by_lanes(a, inst);
            loop_costs[header] += cost;
        }
        if (loop_costs[header] > highest) {
            highest = loop_costs[header];
            hottest = node->loop;
        }
    }
    FOR_PARTS(routine, a->item->next)
        survey.size += ir_length(routine->function);
    survey.hot = describe_part(a, hottest);
    return survey;
}
