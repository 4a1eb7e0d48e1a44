/* What the cost model can tell of a loop by itself. */
#include "compiler/analysis/counted.h"
#include "compiler/plan/survey.h"

#include <stdlib.h>
#include <sys/param.h>

enum { USUAL_PASSES = 16, MOST_PASSES = 256 }; /* more would drown all else in a kernel with a rare long loop */

/* By the constant that its counter is compared with, if there is one. */
static double passes_in(const struct analysis *a, const struct loop *loop)
{
    Value branch = LLVMGetBasicBlockTerminator(a->cfg.nodes[loop->end - 1]->block);
    Value test = ir_opcode(branch) == LLVMBr && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    int64_t bound, step;
    if (!test || ir_opcode(test) != LLVMICmp || !ir_constant(ir_operand(test, 1), &bound) ||
        (step = growth_per_pass(a, loop, ir_operand(test, 0))) <= 0 || bound < step)
        return USUAL_PASSES;
    return (double)MIN(bound / step, MOST_PASSES);
}

double passes_of(const struct analysis *a, const struct node *node)
{
    double passes = 1;
    for (const struct loop *loop = node->loop; loop; loop = loop->parent)
        passes *= a ? passes_in(a, loop) : USUAL_PASSES;
    return passes;
}

/* A counter, or a sum or an extreme that can be taken in any order. */
static bool can_be_split(const struct analysis *a, const struct loop *loop, Value phi)
{
    if (growth_per_pass(a, loop, phi))
        return true;
    Value update = NULL;
    FOR_USES(use, phi) {
        if (!loop_contains(loop, cfg_node_of(&a->cfg, LLVMGetUser(use))))
            continue;
        if (update)
            return false;
        update = LLVMGetUser(use);
    }
    LLVMOpcode opcode = update ? ir_opcode(update) : 0;
    if (opcode == LLVMFAdd || (opcode == LLVMCall && ir_calls(update, "llvm.fmuladd")))
        return LLVMGetFastMathFlags(update) & LLVMFastMathAllowReassoc;
    return opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
           (update && piecewise_kind(update) == CLAMP);
}

bool fills_vectors_alone(const struct analysis *a, const struct loop *loop)
{
    if (loop->end != loop->header->index + 1)
        return false;
    bool walks = false;
    FOR_INSTS(inst, loop->header->block) {
        if (ir_opcode(inst) == LLVMPHI && !can_be_split(a, loop, inst))
            return false;
        if (!ir_is_plain_access(inst)) {
            if (ir_has_effect(inst) || (ir_opcode(inst) == LLVMCall && !ir_calls(inst, "llvm.")))
                return false;
            continue;
        }
        if (llabs(growth_per_pass(a, loop, ir_address(inst))) != (int64_t)ir_size(a->ir, ir_access_type(inst)) ||
            (ir_opcode(inst) == LLVMStore && !a->item->recipe->disjoint))
            return false;
        walks = true;
    }
    if (loop->header->succs.count < 2)
        return false;
    Value test = LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->header->block));
    return walks && ir_opcode(test) == LLVMICmp &&
           (growth_per_pass(a, loop, ir_operand(test, 0)) || growth_per_pass(a, loop, ir_operand(test, 1)));
}

bool has_heavy_loop(const struct item *item)
{
    enum { SHORTEST = 20 }; /* in instructions; less would wait for its sums either way */
    struct cfg cfg = cfg_build(item->ir, item->function);
    FOR(i, cfg.count - 1) {
        const struct loop *loop = cfg.nodes[i]->loop;
        unsigned size = 0;
        for (unsigned n = i; node_is_header(cfg.nodes[i]) && n < loop->end; n++)
            FOR_INSTS(inst, cfg.nodes[n]->block)
                size++;
        if (size >= SHORTEST && may_be_counted_loop(&cfg, loop))
            return true;
    }
    return false;
}

static double cost_in_lanes(const struct analysis *a, const struct loop *loop, Value inst, unsigned lanes)
{
    const struct costs *costs = &a->item->target->costs;
    if (!ir_is_plain_access(inst))
        return ir_opcode(inst) == LLVMGetElementPtr ? 0 : is_slow(inst) ? costs->vector_division : 1;
    int64_t growth = llabs(growth_per_pass(a, loop, ir_address(inst)));
    if (growth && growth <= WIDEST_RECORD)
        return growth == (int64_t)ir_size(a->ir, ir_access_type(inst)) ? 1 : 1 + costs->shuffle;
    return lanes * (growth ? costs->scalar_store : ir_opcode(inst) == LLVMLoad ? costs->lane_load : costs->lane_store);
}

/* The time of its passes in lanes, over their time one by one. */
static double relative_cost(const struct analysis *a, const struct counted_loop *c, unsigned lanes)
{
    const struct costs *costs = &a->item->target->costs;
    double in_lanes = 0, alone = 0, links = 0, wait = 0, passes = passes_in(a, c->loop);
    for (unsigned i = c->loop->header->index; i < c->loop->end; i++) {
        const struct node *node = a->cfg.nodes[i];
        /* A branch on data is wrong now and then. */
        alone += node->succs.count > 1 && i < c->loop->end - 1 ? 2 * costs->branch : 0;
        FOR_INSTS(inst, node->block) {
            in_lanes += cost_in_lanes(a, c->loop, inst, lanes);
            alone += is_slow(inst) ? costs->scalar_division : costs->scalar_operation;
        }
    }
    FOR_EACH(struct carried *, carried, c->carried) {
        links += carried->links.count;
        if (!ir_is_kind(LLVMTypeOf(carried->phi), LLVMIntegerTypeKind))
            wait = MAX(wait, carried->links.count * costs->float_latency);
    }
    double vectors = passes == USUAL_PASSES ? 1.5 : howmany((unsigned)passes, lanes);
    return vectors * MAX(in_lanes + lanes * links, lanes * wait) /
           (MAX(passes, passes == USUAL_PASSES ? lanes : 0) * MAX(alone, wait));
}

struct list choose_loops(const struct item *item, unsigned lanes)
{
    struct analysis *a = NEW(item->ir->arena, struct analysis, 1);
    *a = analyse(item, item->function, (struct tile){ 1, 1, 1 }, ONE_VECTOR);
    double most = item->recipe->choices.axis == LOOP_AXIS ? DOUBT : 0.8;
    struct list chosen = { 0 };
    FOR(i, a->cfg.count - 1) {
        const struct loop *loop = a->cfg.nodes[i]->loop;
        bool is_open = node_is_header(a->cfg.nodes[i]) && !fills_vectors_alone(a, loop);
        struct counted_loop *counted = is_open ? as_counted_loop(item, &a->cfg, loop, lanes) : NULL;
        if (counted && relative_cost(a, counted, lanes) < most)
            list_add(item->ir->arena, &chosen, counted);
    }
    return chosen;
}
