/* Decides, while a kernel's own vector types are still whole, whether it should keep them and run one work-item at
 * a time. Lanes of work-items have to transpose each such vector that they load or store. */
#include "compiler/plan/survey.h"

#include <sys/param.h>

enum { SPILLED = 2 /* a load for each operation */, MANY_COMPONENTS = 16 };

static Type worked_type(Value inst)
{
    return ir_is_plain_access(inst) ? ir_access_type(inst) : LLVMTypeOf(inst);
}

static bool only_moves_components(Value inst)
{
    return ir_opcode(inst) == LLVMShuffleVector || ir_opcode(inst) == LLVMExtractElement ||
           ir_opcode(inst) == LLVMInsertElement;
}

/* For a vector's worth of work-items. */
static double widened_cost(const struct item *item, Value inst)
{
    Type type = worked_type(inst);
    if (!ir_is_vector(type) || only_moves_components(inst))
        return !only_moves_components(inst);
    double registers = ir_size(item->ir, type) / 4.0;
    if (!ir_is_plain_access(inst))
        return MAX(registers, ir_part_count(type)) * (2 * registers >= item->target->vector_registers ? SPILLED : 1);
    Value root = ir_root(item->ir, ir_address(inst));
    if (root && ir_opcode(root) == LLVMAlloca)
        return ir_part_count(type);
    return registers * 3 * item->target->costs.shuffle +
           (ir_part_count(type) > registers ? 2 * ir_part_count(type) : 0);
}

static double whole_cost(const struct item *item, Value inst)
{
    unsigned bytes = item->target->vector_bits / 8, lanes = bytes / 4;
    Type type = worked_type(inst);
    if (!ir_is_vector(type) || only_moves_components(inst) || 2 * ir_size(item->ir, type) < bytes)
        return lanes * item->target->costs.scalar_operation;
    unsigned registers = (ir_size(item->ir, type) + bytes - 1) / bytes;
    return lanes * registers * 2 * item->target->costs.scalar_operation; /* one item alone keeps half the units busy */
}

static bool is_wide(const struct item *item, Type type)
{
    return ir_is_vector(type) &&
           (ir_part_count(type) >= MANY_COMPONENTS || 2 * 8 * ir_size(item->ir, type) >= item->target->vector_bits);
}

/* Of a block or a function, with the routines that it calls. */
struct balance {
    bool has_wide_vectors;
    double saved; /* by keeping vectors whole */
};

static struct balance weigh_function(const struct item *item, Value function, struct map *known);

static struct balance weigh_block(const struct item *item, Block block, struct map *known)
{
    struct balance sum = { 0 };
    FOR_INSTS(inst, block) {
        struct balance part = { is_wide(item, worked_type(inst)) };
        if (routine_of(item, inst))
            part = weigh_function(item, ir_callee(inst), known);
        else if (ir_opcode(inst) != LLVMPHI && ir_opcode(inst) != LLVMGetElementPtr)
            part.saved = widened_cost(item, inst) - whole_cost(item, inst);
        sum.has_wide_vectors |= part.has_wide_vectors;
        sum.saved += part.saved;
    }
    return sum;
}

/* Blocks without wide vectors count as if they were in no loop: beside such code, they are mostly for rare cases. */
static struct balance weigh_function(const struct item *item, Value function, struct map *known)
{
    struct balance *sum = map_get(known, function);
    if (sum)
        return *sum;
    map_put(item->ir->arena, known, function, sum = NEW(item->ir->arena, struct balance, 1));
    struct cfg cfg = cfg_build(item->ir, function);
    FOR(i, cfg.count - 1) {
        struct balance part = weigh_block(item, cfg.nodes[i]->block, known);
        sum->has_wide_vectors |= part.has_wide_vectors;
        sum->saved += part.saved * (part.has_wide_vectors ? passes_of(NULL, cfg.nodes[i]) : 1);
    }
    return *sum;
}

struct plan choose_form(const struct item *item, bool is_debugged)
{
    struct plan in_lanes = { IN_LANES, .tile = { item->kernel->sub_group_size, 1, 1 } };
    unsigned lanes = item->recipe->choices.lanes;
    struct plan along_loops = scalar_plan(ALONG_LOOPS, "there are too few work-items to fill a vector");
    along_loops.pass_lanes = lanes > 1 ? lanes : item->target->vector_bits / 32;
    bool may_take_loops = item->recipe->tuned && !item->uses_sub_groups && !is_debugged;
    if (may_take_loops && item->recipe->choices.axis == LOOP_AXIS)
        return along_loops.scalar_because = "that axis was asked for", along_loops;
    if (item->uses_sub_groups || (lanes > 1 && !is_debugged))
        return in_lanes;
    if (is_debugged)
        return scalar_plan(ONE_BY_ONE, "the program was built with -g");
    struct balance balance = weigh_function(item, item->function, &(struct map){ 0 });
    if (balance.has_wide_vectors && (lanes || balance.saved > 0))
        return scalar_plan(OWN_VECTORS, lanes ? "that width was asked for" : "its own vectors fill the registers");
    if (lanes)
        return scalar_plan(ONE_BY_ONE, "that width was asked for");
    if (item->rows != FEW_ITEMS)
        return in_lanes;
    return may_take_loops && has_heavy_loop(item) ? along_loops : scalar_plan(ONE_BY_ONE, along_loops.scalar_because);
}
