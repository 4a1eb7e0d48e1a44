/* Cuts the kernel into regions at its barriers (continuation-based synchronization; Meyer et al., IWOCL 2023). The
 * whole group runs one region, which names the next. A value that lives across a barrier is computed again if it
 * derives from ids, kept once if it is uniform, and else kept in each work-item's frame.
 * Takes:  the item function, without allocas.
 * Leaves: a function for each region. */
#include "compiler/analysis/waiting.h"
#include "compiler/transform/regions.h"

enum { DEEPEST_RECOMPUTED = 12 };

static void add_start(struct cutter *c, Block block)
{
    struct start *start = NEW(c->ir->arena, struct start, 1);
    start->region = NEW(c->ir->arena, struct region, 1);
    start->region->number = c->starts.count + 1;
    list_add(c->ir->arena, &c->starts, start);
    list_add(c->ir->arena, &c->regions.all, start->region);
    map_put(c->ir->arena, &c->start_of, block, start);
}

static void analyse_starts(struct cutter *c)
{
    c->analysis = analyse(c->item, c->item->function, c->tile, WHOLE_GROUP);
    FOR(i, c->analysis.cfg.count) {
        struct start *start = start_at(c, c->analysis.cfg.nodes[i]);
        if (start) {
            start->node = c->analysis.cfg.nodes[i];
            c->tracks_items |= !is_converged(&c->analysis, start->node);
        }
    }
}

struct set nodes_of(const struct cutter *c, const struct start *start)
{
    struct set nodes = { 0 };
    struct list work = { 0 };
    list_add(c->ir->arena, &work, start->node);
    set_add(c->ir->arena, &nodes, start->node->index);
    FOR_EACH(struct node *, node, work)
        FOR_EACH(struct node *, succ, node->succs)
            if (succ->block && !start_at(c, succ) && set_add(c->ir->arena, &nodes, succ->index))
                list_add(c->ir->arena, &work, succ);
    return nodes;
}

static unsigned block_size(Block block)
{
    unsigned size = 0;
    FOR_INSTS(inst, block)
        size++;
    return size;
}

/* Code after a conditional barrier belongs to two regions. A little of that saves passes over the group; where it
 * would multiply the code, regions also start at the places where such paths join. */
static void limit_shared_code(struct cutter *c)
{
    const struct cfg *cfg = &c->analysis.cfg;
    unsigned *sharers = NEW(c->ir->arena, unsigned, cfg->count);
    FOR_EACH(struct start *, start, c->starts) {
        struct set nodes = nodes_of(c, start);
        FOR(i, nodes.count)
            sharers[nodes.items[i]]++;
    }
    uint64_t size = 0, copied = 0;
    FOR(i, cfg->count - 1) {
        size += block_size(cfg->nodes[i]->block);
        copied += sharers[i] * block_size(cfg->nodes[i]->block);
    }
    if (copied < 2 * size + 500)
        return;

    FOR(i, cfg->count - 1) {
        const struct node *node = cfg->nodes[i];
        bool joins_regions = false;
        FOR_EACH(struct node *, pred, node->preds)
            joins_regions |= sharers[pred->index] < sharers[i];
        if (joins_regions && is_converged(&c->analysis, node)) {
            Value first = LLVMGetFirstInstruction(node->block);
            while (ir_opcode(first) == LLVMPHI)
                first = LLVMGetNextInstruction(first);
            LLVMBuildBr(c->ir->b, ir_split_before(c->ir, first));
            add_start(c, node->block);
        }
    }
    analyse_starts(c);
}

static bool is_cheap(const struct cutter *c, Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    if (opcode == LLVMLoad)
        return ir_metadata(c->ir, inst, "invariant.load") && is_uniform(shape_of(&c->analysis, inst));
    if (opcode == LLVMCall)
        return ir_calls(inst, "llvm.") && ir_is_pure_call(inst) && ir_is_kind(LLVMTypeOf(inst), LLVMIntegerTypeKind);
    return opcode != LLVMPHI && !ir_has_effect(inst) && opcode != LLVMFDiv;
}

/* The depth of the expression that gives `inst` from parameters and from values kept for the group, or 0. An address
 * may also come from one index in the frame, which is half its size and often serves many. */
static unsigned recomputed_depth(struct cutter *c, Value inst)
{
    if (!is_cheap(c, inst))
        return 0;
    unsigned depth = 0, from_frame = 0;
    bool is_uniform_value = is_uniform(shape_of(&c->analysis, inst));
    FOR(i, ir_operand_count(inst)) {
        if (!LLVMIsAInstruction(ir_operand(inst, i)))
            continue;
        const struct crossing *operand = crossing_of(c, ir_operand(inst, i));
        from_frame += operand->home == FRAME;
        if (from_frame > is_address_step(inst) || (operand->home == GROUP && is_uniform_value))
            return 0;
        depth = operand->depth > depth ? operand->depth : depth;
    }
    bool is_free = shape_of(&c->analysis, inst).kind != VARYING || is_address_step(inst);
    return depth < (is_free ? DEEPEST_RECOMPUTED : DEEPEST_RECOMPUTED / 3) ? depth + 1 : 0;
}

struct crossing *crossing_of(struct cutter *c, Value value)
{
    struct crossing *crossing = map_get(&c->crossings, value);
    if (!crossing) {
        crossing = NEW(c->ir->arena, struct crossing, 1);
        crossing->depth = recomputed_depth(c, value);
        crossing->home = crossing->depth ? RECOMPUTED : is_uniform(shape_of(&c->analysis, value)) ? GROUP : FRAME;
        map_put(c->ir->arena, &c->crossings, value, crossing);
    }
    return crossing;
}

static void give_place(struct cutter *c, Value value, struct crossing *crossing)
{
    uint64_t size = ir_size(c->ir, LLVMTypeOf(value));
    if (crossing->home == FRAME) {
        crossing->offset = 1 + reserve_private(&c->regions.frame, size, size < 8 ? size & -size : 8);
    } else {
        crossing->offset = 1 + c->regions.kept_size;
        c->regions.kept_size += (size + 7) / 8 * 8;
    }
}

static void make_live(struct cutter *c, struct start *start, Value value)
{
    if (!LLVMIsAInstruction(value) || map_get(&start->is_live, value))
        return;
    map_put(c->ir->arena, &start->is_live, value, value);
    struct crossing *crossing = crossing_of(c, value);
    if (crossing->home == RECOMPUTED)
        FOR(i, ir_operand_count(value))
            make_live(c, start, ir_operand(value, i));
    else if (!crossing->offset)
        give_place(c, value, crossing);
    list_add(c->ir->arena, &start->live, value); /* after its operands */
}

/* Walks from a use of `value` up to its definition. `seen` holds the last value that passed each node. */
static void live_into(struct cutter *c, Value value, struct node *node, Value *seen)
{
    if (!node || node->block == LLVMGetInstructionParent(value) || seen[node->index] == value)
        return;
    seen[node->index] = value;
    if (start_at(c, node))
        make_live(c, start_at(c, node), value);
    FOR_EACH(struct node *, pred, node->preds)
        live_into(c, value, pred, seen);
}

static void find_live_values(struct cutter *c)
{
    const struct cfg *cfg = &c->analysis.cfg;
    Value *seen = NEW(c->ir->arena, Value, cfg->count);
    FOR_ALL_INSTS(value, c->item->function)
        FOR_USES(use, value) {
            Value user = LLVMGetUser(use);
            if (ir_opcode(user) != LLVMPHI)
                live_into(c, value, cfg_node_of(cfg, user), seen);
            else
                FOR(i, LLVMCountIncoming(user))
                    if (LLVMGetIncomingValue(user, i) == value)
                        live_into(c, value, cfg_node(cfg, LLVMGetIncomingBlock(user, i)), seen);
        }
}

/* Work-items that wait for each other must take turns, which they can only within a region. */
static bool runs_in_step(const struct item *item, struct tile tile)
{
    if (!is_whole_group(item, tile))
        return false;
    struct cfg cfg = cfg_build(item->ir, item->function);
    return first_wait(item, &cfg) == cfg.count;
}

struct regions cut_at_barriers(const struct item *item, struct tile tile, struct frame frame)
{
    const struct ir *ir = item->ir;
    struct cutter c = { item, ir, tile, { .frame = frame } };
    make_loops_canonical(item->ir, item->function);
    struct list barriers = runs_in_step(item, tile) ? (struct list){ 0 } : ir_calls_of(ir, BARRIER_NAME);
    FOR_EACH(Value, barrier, barriers)
        LLVMBuildBr(ir->b, ir_split_before(ir, barrier));
    add_start(&c, LLVMGetEntryBasicBlock(item->function));
    FOR_EACH(Value, barrier, barriers)
        add_start(&c, LLVMGetInstructionParent(barrier));
    if (!barriers.count) {
        struct region *whole = c.regions.all.items[0];
        whole->function = item->function;
        LLVMSetLinkage(item->function, LLVMInternalLinkage);
        return c.regions;
    }

    c.regions.kept_size = 8;
    analyse_starts(&c);
    limit_shared_code(&c);
    if (c.tracks_items)
        c.next_region_offset = reserve_private(&c.regions.frame, 4, 4);
    find_live_values(&c);
    drop_barriers(ir); /* the analysis had to see that loops with one do not wait */
    FOR_EACH(struct start *, start, c.starts)
        copy_region(&c, start);
    LLVMDeleteFunction(item->function);
    return c.regions;
}

void drop_barriers(const struct ir *ir)
{
    struct list barriers = ir_calls_of(ir, BARRIER_NAME);
    FOR_EACH(Value, barrier, barriers)
        LLVMInstructionEraseFromParent(barrier);
}
