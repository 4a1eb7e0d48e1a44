#include "compiler/analysis/waiting.h"
#include "compiler/lower/lower.h"

struct slice {
    const struct item *item;
    const struct cfg *cfg;
    const struct loop *loop;
    struct list values; /* of the loop, which its exits depend on */
    struct map has;
    bool has_all_branches;
};

static void add(struct slice *s, Value value)
{
    if (!is_in_loop(s->cfg, s->loop, value) || map_get(&s->has, value))
        return;
    map_put(s->item->ir->arena, &s->has, value, value);
    list_add(s->item->ir->arena, &s->values, value);
}

/* For what depends on the way that a pass took, or on what it stored. */
static void add_all_branches(struct slice *s)
{
    if (s->has_all_branches)
        return;
    s->has_all_branches = true;
    for (unsigned i = s->loop->header->index; i < s->loop->end; i++)
        add(s, LLVMGetBasicBlockTerminator(s->cfg->nodes[i]->block));
}

static void add_stored_values(struct slice *s, Value load)
{
    Value root = ir_root(s->item->ir, ir_address(load));
    for (unsigned i = s->loop->header->index; i < s->loop->end; i++)
        FOR_INSTS(inst, s->cfg->nodes[i]->block)
            if (ir_opcode(inst) == LLVMStore && ir_root(s->item->ir, ir_address(inst)) == root) {
                add(s, ir_operand(inst, 0));
                add_all_branches(s);
            }
}

static bool runs_in_each_pass(const struct loop *loop, const struct node *node)
{
    const struct node *above = NULL;
    FOR_EACH(struct node *, pred, loop->header->preds)
        above = loop_contains(loop, pred) ? pred : above;
    while (above && above->index > node->index)
        above = above->dominator;
    return above == node;
}

static void add_exits(struct slice *s)
{
    for (unsigned i = s->loop->header->index; i < s->loop->end; i++) {
        const struct node *node = s->cfg->nodes[i];
        FOR_EACH(struct node *, succ, node->succs) {
            if (loop_contains(s->loop, succ))
                continue;
            add(s, LLVMGetBasicBlockTerminator(node->block));
            if (!runs_in_each_pass(s->loop, node))
                add_all_branches(s);
        }
    }
}

static bool is_part_of_exchange(Value value, unsigned part)
{
    return ir_opcode(value) == LLVMExtractValue && ir_opcode(ir_operand(value, 0)) == LLVMAtomicCmpXchg &&
           LLVMGetIndices(value)[0] == part;
}

/* Whether a value is exactly what memory held when it was last looked at. */
static bool was_seen_at(const struct slice *s, Value value, Value pointer, unsigned depth)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (is_part_of_exchange(value, 0))
        return ir_address(ir_operand(value, 0)) == pointer;
    if (opcode == LLVMLoad)
        return ir_address(value) == pointer && is_synchronizing(value);
    if (!depth || (opcode != LLVMPHI && opcode != LLVMSelect && opcode != LLVMBitCast) ||
        !is_in_loop(s->cfg, s->loop, value))
        return false;
    for (unsigned i = opcode == LLVMSelect; i < ir_operand_count(value); i++) {
        bool is_first = opcode == LLVMPHI && !loop_contains(s->loop, cfg_node(s->cfg, LLVMGetIncomingBlock(value, i)));
        if (!is_first && !was_seen_at(s, ir_operand(value, i), pointer, depth - 1))
            return false;
    }
    return true;
}

/* Whether it says only that a compare-exchange found what it had seen before. */
static bool tests_retry(const struct slice *s, Value value)
{
    enum { DEEPEST = 4 };
    Value exchange = is_part_of_exchange(value, 1) ? ir_operand(value, 0) : NULL;
    FOR(i, ir_opcode(value) == LLVMICmp && LLVMGetICmpPredicate(value) <= LLVMIntNE ? 2 : 0)
        if (is_part_of_exchange(ir_operand(value, i), 0) &&
            ir_operand(ir_operand(ir_operand(value, i), 0), 1) == ir_operand(value, !i))
            exchange = ir_operand(ir_operand(value, i), 0);
    return exchange && was_seen_at(s, ir_operand(exchange, 1), ir_address(exchange), DEEPEST);
}

static bool only_adds(Value inst)
{
    int64_t amount = 1;
    if (ir_opcode(inst) != LLVMAtomicRMW || LLVMGetAtomicRMWBinOp(inst) != LLVMAtomicRMWBinOpAdd)
        return false;
    ir_constant(ir_operand(inst, 1), &amount);
    return amount > 0 && ir_opcode(ir_operand(inst, 1)) != LLVMSelect && ir_opcode(ir_operand(inst, 1)) != LLVMPHI;
}

/* A counter that nothing takes back, as of a queue of work, is no lock. */
static bool only_counts(const struct slice *s, Value addition)
{
    const struct ir *ir = s->item->ir;
    Value root = ir_root(ir, ir_address(addition));
    if (!only_adds(addition) || !root)
        return false;
    FOR_ALL_INSTS(inst, LLVMGetBasicBlockParent(LLVMGetInstructionParent(addition)))
        if (ir_address(inst) && ir_opcode(inst) != LLVMLoad && !only_adds(inst) &&
            ir_root(ir, ir_address(inst)) == root)
            return false;
    return true;
}

static bool has_reads_that_synchronize(const struct cfg *cfg, const struct loop *loop)
{
    for (unsigned i = loop->header->index; i < loop->end; i++)
        FOR_INSTS(inst, cfg->nodes[i]->block)
            if (LLVMGetFirstUse(inst) && is_synchronizing(inst))
                return true;
    return false;
}

/* There the others of the group get their turn. */
static bool meets_barrier_in_each_pass(const struct cfg *cfg, const struct loop *loop)
{
    for (unsigned i = loop->header->index; i < loop->end; i++)
        FOR_INSTS(inst, cfg->nodes[i]->block)
            if (ir_calls(inst, BARRIER_NAME) && runs_in_each_pass(loop, cfg->nodes[i]))
                return true;
    return false;
}

struct waiting waiting_of(const struct item *item, const struct cfg *cfg, const struct loop *loop)
{
    struct waiting waiting = { NEVER_WAITS };
    struct slice s = { item, cfg, loop };
    if (has_reads_that_synchronize(cfg, loop) && !meets_barrier_in_each_pass(cfg, loop))
        add_exits(&s);
    FOR_EACH(Value, value, s.values) {
        if (tests_retry(&s, value)) {
            waiting.kind = waiting.kind == MAY_WAIT ? MAY_WAIT : RETRIES;
            continue;
        }
        if (is_synchronizing(value) && !only_counts(&s, value)) {
            waiting.kind = MAY_WAIT;
            list_add(item->ir->arena, &waiting.polls, value);
        }
        if (ir_opcode(value) == LLVMPHI && !node_is_header(cfg_node_of(cfg, value)))
            add_all_branches(&s);
        if (ir_opcode(value) == LLVMLoad)
            add_stored_values(&s, value);
        FOR(i, ir_operand_count(value))
            add(&s, ir_operand(value, i));
    }
    return waiting;
}

unsigned first_wait(const struct item *item, const struct cfg *cfg)
{
    FOR(i, cfg->count - 1) {
        const struct node *node = cfg->nodes[i];
        bool waits = node_is_header(node) && waiting_of(item, cfg, node->loop).kind == MAY_WAIT;
        FOR_INSTS(inst, node->block)
            waits |= calls_waiting_routine(item, inst);
        if (waits)
            return node->loop ? outermost_loop(node)->header->index : i;
    }
    return cfg->count;
}
