/* Cuts the kernel into regions at its barriers (continuation-based synchronization; Meyer et al., IWOCL 2023). The
 * whole group runs one region, which names the next. A value that lives across a barrier is computed again if it
 * derives from ids, kept once if it is uniform, and else kept in each work-item's frame.
 * Takes:  the item function, without allocas.
 * Leaves: a function for each region. */
#include "compiler/vectorizer/analysis.h"

#include <llvm-c/DebugInfo.h>

enum { DEEPEST_RECOMPUTED = 12 };
enum home { RECOMPUTED = 1, GROUP, FRAME };

/* Where a value waits between regions. */
struct crossing {
    enum home home;
    unsigned depth;  /* of its expression, if it is recomputed */
    uint64_t offset; /* plus one; zero until it has a place */
};

struct start {
    struct region *region;
    struct node *node;
    struct list live; /* the values that its region needs from earlier ones */
    struct map is_live;
};

struct cutter {
    struct lowering *lowering;
    const struct ir *ir;
    struct analysis analysis;
    struct list starts;   /* struct start */
    struct map start_of;  /* its block -> struct start */
    struct map crossings; /* a value -> struct crossing */
    /* If work-items may part ways at barriers, or return early, each notes in its frame where it goes on. */
    bool tracks_items;
    uint64_t next_region_offset;
};

static struct start *start_at(const struct cutter *c, const struct node *node)
{
    return node->block ? map_get(&c->start_of, node->block) : NULL;
}

static void add_start(struct cutter *c, Block block)
{
    struct start *start = NEW(c->ir->arena, struct start, 1);
    start->region = NEW(c->ir->arena, struct region, 1);
    start->region->number = c->starts.count + 1;
    list_add(c->ir->arena, &c->starts, start);
    list_add(c->ir->arena, &c->lowering->regions, start->region);
    map_put(c->ir->arena, &c->start_of, block, start);
}

static void analyse_starts(struct cutter *c)
{
    c->analysis = analyse(c->lowering, c->lowering->item, WHOLE_GROUP);
    FOR(i, c->analysis.cfg.count) {
        struct start *start = start_at(c, c->analysis.cfg.nodes[i]);
        if (start) {
            start->node = c->analysis.cfg.nodes[i];
            c->tracks_items |= !is_converged(&c->analysis, start->node);
        }
    }
}

/* The nodes that a region reaches, in the order of the graph. */
static struct set nodes_of(const struct cutter *c, const struct start *start)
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

static struct crossing *crossing_of(struct cutter *c, Value value);

static bool is_cheap(const struct cutter *c, Value inst)
{
    LLVMOpcode opcode = ir_opcode(inst);
    if (opcode == LLVMLoad)
        return ir_metadata(c->ir, inst, "invariant.load") && is_uniform(shape_of(&c->analysis, inst));
    if (opcode == LLVMCall)
        return ir_calls(inst, "llvm.") && ir_is_pure_call(inst) && ir_is_kind(LLVMTypeOf(inst), LLVMIntegerTypeKind);
    return opcode != LLVMPHI && !ir_has_effect(inst) && opcode != LLVMFDiv;
}

/* The depth of the expression that gives `inst` from parameters and from values kept for the group, or 0. */
static unsigned recomputed_depth(struct cutter *c, Value inst)
{
    if (!is_cheap(c, inst))
        return 0;
    unsigned depth = 0;
    bool is_uniform_value = is_uniform(shape_of(&c->analysis, inst));
    FOR(i, ir_operand_count(inst)) {
        if (!LLVMIsAInstruction(ir_operand(inst, i)))
            continue;
        const struct crossing *operand = crossing_of(c, ir_operand(inst, i));
        if (operand->home == FRAME || (operand->home == GROUP && is_uniform_value))
            return 0;
        depth = operand->depth > depth ? operand->depth : depth;
    }
    bool keeps_stride = shape_of(&c->analysis, inst).kind != VARYING;
    return depth < (keeps_stride ? DEEPEST_RECOMPUTED : DEEPEST_RECOMPUTED / 3) ? depth + 1 : 0;
}

static struct crossing *crossing_of(struct cutter *c, Value value)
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
        crossing->offset = 1 + reserve_private(c->lowering, size, size < 8 ? size & -size : 8);
    } else {
        crossing->offset = 1 + c->lowering->uniform_size;
        c->lowering->uniform_size += (size + 7) / 8 * 8;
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
    FOR_ALL_INSTS(value, c->lowering->item)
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

/* Copies one region into its function. */
struct copier {
    struct cutter *c;
    const struct ir *ir;
    struct region *region;
    struct set nodes;
    struct map copies;    /* a value or a block -> its copy */
    struct map variables; /* for the values that come from earlier regions and are also defined in this one */
};

static bool defines(const struct copier *p, Value value)
{
    return set_has(&p->nodes, cfg_node_of(&p->c->analysis.cfg, value)->index);
}

static Value current(const struct copier *p, Value value)
{
    Value variable = map_get(&p->variables, value), copy = map_get(&p->copies, value);
    return variable ? ir_get(p->ir, variable) : copy ? copy : value;
}

static Value copy_inst(const struct copier *p, Value inst)
{
    unsigned count = ir_operand_count(inst);
    Value operands[count + 1];
    FOR(i, count)
        operands[i] = current(p, ir_operand(inst, i));
    LLVMSetCurrentDebugLocation2(p->ir->b, LLVMInstructionGetDebugLoc(inst));
    return ir_copy(p->ir, inst, operands);
}

static Value frame_address(const struct copier *p, uint64_t offset, Type type)
{
    const struct ir *ir = p->ir;
    Value lane = ir_zext(ir, LLVMGetParam(p->region->function, ITEM_LANE), ir->i64);
    Value start = ir_advance(ir, LLVMGetParam(p->region->function, ITEM_FRAME), offset);
    return ir_offset(ir, start, ir_mul(ir, lane, ir_i64(ir, ir_size(ir, type))));
}

/* A vector of booleans is packed in memory, so they wait as bytes. */
static Type stored_type(const struct ir *ir, Value value)
{
    return LLVMTypeOf(value) == ir->i1 ? ir->i8 : LLVMTypeOf(value);
}

static Value address_of(const struct copier *p, Value value, enum item_param group_memory)
{
    const struct crossing *crossing = crossing_of(p->c, value);
    if (crossing->home == FRAME)
        return frame_address(p, crossing->offset - 1, stored_type(p->ir, value));
    return ir_advance(p->ir, LLVMGetParam(p->region->function, group_memory), crossing->offset - 1);
}

static Value restore(const struct copier *p, Value value)
{
    const struct ir *ir = p->ir;
    enum home home = crossing_of(p->c, value)->home;
    if (home == RECOMPUTED)
        return copy_inst(p, value);
    Value load = ir_load(ir, stored_type(ir, value), address_of(p, value, ITEM_KEPT), 1);
    if (LLVMTypeOf(value) == ir->i1)
        return ir_not(ir, ir_equals(ir, load, 0));
    struct shape shape = shape_of(&p->c->analysis, value);
    if (home == FRAME && shape.kind == AFFINE && !p->c->tracks_items) {
        LLVMMetadataRef stride = LLVMValueAsMetadata(ir_i64(ir, shape.stride));
        ir_set_metadata(ir, load, STRIDE_METADATA,
                        LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, &stride, 1)));
    }
    return load;
}

static void save(struct copier *p, Value value)
{
    const struct ir *ir = p->ir;
    const struct crossing *crossing = crossing_of(p->c, value);
    Value stored = LLVMTypeOf(value) == ir->i1 ? ir_sext(ir, current(p, value), ir->i8) : current(p, value);
    ir_store(ir, stored, address_of(p, value, ITEM_KEEP), 1);
    if (crossing->home == GROUP) {
        struct kept_value *kept = NEW(ir->arena, struct kept_value, 1);
        *kept = (struct kept_value){ LLVMTypeOf(stored), crossing->offset - 1 };
        list_add(ir->arena, &p->region->kept, kept);
    }
}

/* Ends the region, to go on at `next`, or nowhere if that is NULL. */
static void leave(struct copier *p, const struct start *next)
{
    const struct ir *ir = p->ir;
    Value number = ir_i32(ir, next ? next->region->number : 0);
    set_add(ir->arena, &p->region->successors, next ? next->region->number : 0);
    if (p->c->tracks_items)
        ir_store(ir, number, frame_address(p, p->c->next_region_offset, ir->i32), 4);
    if (next) {
        ir_store(ir, number, LLVMGetParam(p->region->function, ITEM_KEEP), 4);
        FOR_EACH(Value, value, next->live)
            if (crossing_of(p->c, value)->home != RECOMPUTED && defines(p, value))
                save(p, value);
    }
    LLVMBuildRetVoid(ir->b);
}

static void enter(struct copier *p, const struct start *start)
{
    const struct ir *ir = p->ir;
    if (p->c->tracks_items && p->region->number > 1) {
        Value wanted = ir_load(ir, ir->i32, frame_address(p, p->c->next_region_offset, ir->i32), 4);
        Block resume = ir_new_block(ir, "resume"), elsewhere = ir_new_block(ir, "elsewhere");
        ir_branch(ir, ir_equals(ir, wanted, p->region->number), resume, elsewhere, EVEN);
        ir_at_end(ir, elsewhere);
        LLVMBuildRetVoid(ir->b);
        ir_at_end(ir, resume);
    }
    FOR_EACH(Value, value, start->live)
        map_put(ir->arena, &p->copies, value, restore(p, value));
    FOR_EACH(Value, value, start->live) {
        if (!defines(p, value))
            continue;
        Value variable = ir_variable(ir, LLVMTypeOf(value));
        ir_set(ir, variable, current(p, value));
        map_put(ir->arena, &p->variables, value, variable);
    }
    LLVMBuildBr(ir->b, LLVMValueAsBasicBlock(current(p, LLVMBasicBlockAsValue(start->node->block))));
}

static void define(struct copier *p, Value value, Value copy)
{
    map_put(p->ir->arena, &p->copies, value, copy);
    if (map_get(&p->variables, value))
        ir_set(p->ir, map_get(&p->variables, value), copy);
}

static Block copy_of(const struct copier *p, Block block)
{
    Value copy = map_get(&p->copies, LLVMBasicBlockAsValue(block));
    return copy ? LLVMValueAsBasicBlock(copy) : NULL;
}

static void copy_block(struct copier *p, const struct node *node)
{
    const struct ir *ir = p->ir;
    ir_at_end(ir, copy_of(p, node->block));
    FOR_PHIS(phi, node->block)
        map_put(ir->arena, &p->copies, phi, LLVMBuildPhi(ir->b, LLVMTypeOf(phi), ""));
    FOR_INSTS(inst, node->block) {
        const struct start *next = start_at(p->c, node->succs.items[0]);
        if (ir_opcode(inst) == LLVMPHI)
            define(p, inst, map_get(&p->copies, inst));
        else if (ir_opcode(inst) == LLVMRet || (ir_opcode(inst) == LLVMBr && next))
            leave(p, next);
        else
            define(p, inst, copy_inst(p, inst));
    }
}

static void fill_phis(const struct copier *p, const struct node *node)
{
    FOR_PHIS(phi, node->block)
        FOR(i, LLVMCountIncoming(phi)) {
            Block from = copy_of(p, LLVMGetIncomingBlock(phi, i));
            if (!from)
                continue;
            ir_before(p->ir, LLVMGetBasicBlockTerminator(from));
            LLVMAddIncoming(map_get(&p->copies, phi), &(Value){ current(p, LLVMGetIncomingValue(phi, i)) }, &from, 1);
        }
}

static void copy_region(struct cutter *c, const struct start *start)
{
    const struct ir *ir = c->ir;
    struct node **nodes = c->analysis.cfg.nodes;
    struct copier p = { c, ir, start->region, nodes_of(c, start) };
    Value function = p.region->function = define_item_function(c->lowering, "region", ir->none, NULL, 0);
    FOR(i, ITEM_PARAMS)
        map_put(ir->arena, &p.copies, LLVMGetParam(c->lowering->item, i), LLVMGetParam(function, i));
    FOR(i, p.nodes.count)
        map_put(ir->arena, &p.copies, LLVMBasicBlockAsValue(nodes[p.nodes.items[i]]->block),
                LLVMBasicBlockAsValue(LLVMAppendBasicBlockInContext(ir->context, function, "")));

    enter(&p, start);
    FOR(i, p.nodes.count)
        copy_block(&p, nodes[p.nodes.items[i]]);
    FOR(i, p.nodes.count)
        fill_phis(&p, nodes[p.nodes.items[i]]);
    run_llvm_on(c->lowering, function, "sroa,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg");
}

void cut_at_barriers(struct lowering *lowering)
{
    const struct ir *ir = lowering->ir;
    struct cutter c = { lowering, ir };
    run_llvm_on(lowering, lowering->item, CANONICAL_LOOPS);
    struct list barriers = ir_calls_of(ir, BARRIER_NAME);
    FOR_EACH(Value, barrier, barriers)
        LLVMBuildBr(ir->b, ir_split_before(ir, barrier));
    add_start(&c, LLVMGetEntryBasicBlock(lowering->item));
    FOR_EACH(Value, barrier, barriers) {
        add_start(&c, LLVMGetInstructionParent(barrier));
        LLVMInstructionEraseFromParent(barrier);
    }
    if (!barriers.count) {
        struct region *whole = lowering->regions.items[0];
        whole->function = lowering->item;
        LLVMSetLinkage(lowering->item, LLVMInternalLinkage);
        return;
    }

    lowering->layout.keeps_items = true;
    lowering->uniform_size = 8;
    analyse_starts(&c);
    limit_shared_code(&c);
    if (c.tracks_items)
        c.next_region_offset = reserve_private(lowering, 4, 4);
    find_live_values(&c);
    FOR_EACH(struct start *, start, c.starts)
        copy_region(&c, start);
    LLVMDeleteFunction(lowering->item);
    lowering->item = NULL;
}
