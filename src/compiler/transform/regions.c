/* Copies one region into a function of its own, which begins by restoring the values that it needs from earlier
 * regions, and saves those for later ones wherever it ends. */
#include "compiler/transform/regions.h"

#include <llvm-c/DebugInfo.h>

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

static Value place_of(const struct copier *p, Value value, enum item_param group_memory)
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
    Value load = ir_load(ir, stored_type(ir, value), place_of(p, value, ITEM_KEPT), 1);
    if (LLVMTypeOf(value) == ir->i1)
        return ir_not(ir, ir_equals(ir, load, 0));
    struct shape shape = shape_of(&p->c->analysis, value);
    if (home == FRAME && shape.kind == AFFINE && !p->c->tracks_items)
        ir_mark_with(ir, load, STRIDE_METADATA, ir_i64(ir, shape.stride));
    return load;
}

static void save(struct copier *p, Value value)
{
    const struct ir *ir = p->ir;
    const struct crossing *crossing = crossing_of(p->c, value);
    Value stored = LLVMTypeOf(value) == ir->i1 ? ir_sext(ir, current(p, value), ir->i8) : current(p, value);
    ir_store(ir, stored, place_of(p, value, ITEM_KEEP), 1);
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

void copy_region(struct cutter *c, const struct start *start)
{
    const struct ir *ir = c->ir;
    struct node **nodes = c->analysis.cfg.nodes;
    struct copier p = { c, ir, start->region, nodes_of(c, start) };
    Value function = p.region->function = define_like(ir, c->item->function, "region", ir->none, NULL, 0);
    describe_pointer(ir, function, ITEM_KEPT, c->regions.kept_size);
    FOR(i, ITEM_PARAMS)
        map_put(ir->arena, &p.copies, LLVMGetParam(c->item->function, i), LLVMGetParam(function, i));
    FOR(i, p.nodes.count)
        map_put(ir->arena, &p.copies, LLVMBasicBlockAsValue(nodes[p.nodes.items[i]]->block),
                LLVMBasicBlockAsValue(LLVMAppendBasicBlockInContext(ir->context, function, "")));

    enter(&p, start);
    FOR(i, p.nodes.count)
        copy_block(&p, nodes[p.nodes.items[i]]);
    FOR(i, p.nodes.count)
        fill_phis(&p, nodes[p.nodes.items[i]]);
    ir_optimize(ir, function, "sroa,early-cse," COMBINE ",adce,simplifycfg");
    make_loops_canonical(ir, function);
}
