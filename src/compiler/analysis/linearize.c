/* Plans the order of the blocks: a tile always goes on with the first block at which some lane may be waiting. */
#include "compiler/analysis/analysis.h"

enum { CHEAPER_THAN_A_BRANCH = 6 };

static void set_flag(struct analysis *a, bool *flag)
{
    a->changed |= !*flag;
    *flag = true;
}

unsigned next_node(const struct analysis *a, const struct node *from, struct node *const *targets, unsigned count)
{
    const struct set *waiting = &a->plans[from->index].waiting;
    unsigned next = waiting->count ? waiting->items[0] : a->cfg.count - 1;
    FOR(i, count)
        next = targets[i]->index < next ? targets[i]->index : next;
    return next;
}

/* Leaves `from` for `targets`. `sure`: some lane does go to the first of them. */
static void plan_jump(struct analysis *a, const struct node *from, struct node *const *targets, unsigned count,
                      bool sure, enum past past)
{
    const struct set *waiting = &a->plans[from->index].waiting;
    unsigned next = next_node(a, from, targets, count);
    FOR(i, count)
        if (set_has(waiting, targets[i]->index))
            set_flag(a, &a->plans[targets[i]->index].merges);

    struct block_plan *plan = &a->plans[next];
    FOR(i, waiting->count)
        a->changed |= waiting->items[i] != next && set_add(a->ir->arena, &plan->waiting, waiting->items[i]);
    FOR(i, count)
        a->changed |= targets[i]->index != next && set_add(a->ir->arena, &plan->waiting, targets[i]->index);
    if (plan->waiting.count && !(sure && targets[0]->index == next))
        set_flag(a, &plan->may_be_empty);

    if (from->loop && !a->cfg.nodes[next]->loop && past < AFTER_LOOP)
        past = AFTER_LOOP;
    if (past > plan->past) {
        plan->past = past;
        a->changed = true;
    }
}

/* A block that no lane takes may run all the same, if it is short and can do no harm. */
bool is_skipped_when_empty(const struct analysis *a, const struct node *node)
{
    const struct block_plan *plan = &a->plans[node->index];
    if (!plan->may_be_empty)
        return false;
    if (node_is_header(node) || (node->succs.count > 1 && !plan->diverges))
        return true;
    unsigned size = 0;
    FOR_INSTS(inst, node->block) {
        size += ir_opcode(inst) != LLVMPHI;
        if (size > CHEAPER_THAN_A_BRANCH || ir_address(inst) || ir_has_effect(inst) ||
            (ir_opcode(inst) == LLVMCall && !ir_calls(inst, "llvm.")))
            return true;
    }
    return false;
}

void plan_jumps(struct analysis *a, const struct node *node, enum past past)
{
    struct block_plan *plan = &a->plans[node->index];
    struct node *const *succs = (struct node *const *)node->succs.items;
    if (node->succs.count > 1 && !is_uniform(shape_of(a, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)))))
        set_flag(a, &plan->diverges);

    bool skipped = is_skipped_when_empty(a, node);
    if (skipped)
        plan_jump(a, node, NULL, 0, false, plan->past);
    if (plan->diverges)
        plan_jump(a, node, succs, node->succs.count, false, past);
    else
        FOR(i, node->succs.count)
            plan_jump(a, node, succs + i, 1, skipped || !plan->may_be_empty, past);
}
