/* What must run one work-item at a time does so alone, and the rest stays vector code. A loop that retries a
 * compare-exchange is such a part by itself. One that may wait takes with it all that could end the wait. A plan may
 * add loops that are cheaper so.
 * Takes:  the regions; or, for a plan's loops, the item function.
 * Leaves: a call of a function for each part, which the vectorizer makes lane by lane. */
#include "compiler/analysis/waiting.h"
#include "compiler/support/llvm_gaps.h"
#include "compiler/transform/transform.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* All of it lies behind `first`. */
struct part {
    Value first;
    struct list ends; /* instructions, which it holds with every way from `first` to them */
};

static bool may_overlap(const struct item *item, Value x, Value y)
{
    Value roots[] = { ir_root(item->ir, x), ir_root(item->ir, y) };
    if (!roots[0] || !roots[1] || roots[0] == roots[1])
        return true;
    unsigned spaces[2];
    FOR(i, 2)
        spaces[i] = LLVMGetPointerAddressSpace(LLVMTypeOf(roots[i]));
    if (spaces[0] != spaces[1])
        return spaces[0] == SPACE_GENERIC || spaces[1] == SPACE_GENERIC;
    return !item->recipe->disjoint || loaded_argument(item, roots[0]) < 0 || loaded_argument(item, roots[1]) < 0;
}

/* Many kernels release a lock with a plain store. */
static bool may_end_wait(const struct item *item, Value inst, const struct list *polls)
{
    if (routine_of(item, inst))
        return !routine_of(item, inst)->is_uniform;
    if (ir_opcode(inst) == LLVMStore)
        FOR_EACH(Value, poll, *polls)
            if (!ir_address(poll) || may_overlap(item, ir_address(inst), ir_address(poll)))
                return true;
    return is_synchronizing(inst);
}

static const struct node *common_dominator(const struct node *x, const struct node *y)
{
    while (x != y)
        if (x->index > y->index)
            x = x->dominator;
        else
            y = y->dominator;
    return x;
}

static struct part part_for_waits(const struct item *item, const struct cfg *cfg, const struct list *polls)
{
    struct part part = { 0 };
    const struct node *head = NULL;
    FOR(i, cfg->count - 1)
        FOR_INSTS(inst, cfg->nodes[i]->block)
            if (may_end_wait(item, inst, polls)) {
                list_add(item->ir->arena, &part.ends, inst);
                head = head ? common_dominator(head, cfg->nodes[i]) : cfg->nodes[i];
            }
    if (!head)
        return part;
    if (head->loop)
        head = outermost_loop(head)->header->dominator;
    Value earliest = part.ends.items[0];
    part.first = cfg_node_of(cfg, earliest) == head ? earliest : LLVMGetBasicBlockTerminator(head->block);
    return part;
}

/* With the look that it starts from, which would be stale for all lanes but one. */
static struct part part_for_retries(const struct ir *ir, const struct loop *loop)
{
    Block before = loop->header->dominator->block;
    struct part part = { LLVMGetBasicBlockTerminator(before) };
    FOR_PHIS(phi, loop->header->block) {
        Value seen = ir_incoming(phi, before);
        while (ir_opcode(seen) == LLVMBitCast)
            seen = ir_operand(seen, 0);
        if (ir_opcode(seen) == LLVMLoad && LLVMGetInstructionParent(seen) == before)
            part.first = seen;
    }
    list_add(ir->arena, &part.ends, LLVMGetBasicBlockTerminator(loop->header->block));
    return part;
}

static struct list find_parts(const struct item *item, Value function)
{
    struct arena *arena = item->ir->arena;
    struct cfg cfg = cfg_build(item->ir, function);
    struct list parts = { 0 }, polls = { 0 };
    for (unsigned i = 0, taken = 0; i < cfg.count - 1; i++) {
        FOR_INSTS(inst, cfg.nodes[i]->block)
            if (calls_waiting_routine(item, inst))
                list_add(arena, &polls, inst);
        const struct loop *loop = node_is_header(cfg.nodes[i]) ? cfg.nodes[i]->loop : NULL;
        struct waiting waiting = loop ? waiting_of(item, &cfg, loop) : (struct waiting){ NEVER_WAITS };
        FOR_EACH(Value, poll, waiting.polls)
            list_add(arena, &polls, poll);
        if (loop && waiting.kind == RETRIES && i >= taken) {
            struct part *part = NEW(arena, struct part, 1);
            *part = part_for_retries(item->ir, loop);
            list_add(arena, &parts, part);
            taken = loop->end;
        }
    }
    if (!polls.count)
        return parts;
    struct part *only = NEW(arena, struct part, 1);
    *only = part_for_waits(item, &cfg, &polls);
    parts.count = 0;
    list_add(arena, &parts, only);
    return parts;
}

/* The first block comes first. */
static struct list blocks_of(const struct ir *ir, Block first, const struct part *part)
{
    struct list blocks = { 0 };
    struct map has = { 0 };
    struct list work = { 0 };
    list_add(ir->arena, &blocks, first);
    map_put(ir->arena, &has, first, first);
    FOR_EACH(Value, end, part->ends)
        list_add(ir->arena, &work, LLVMGetInstructionParent(end));
    FOR_EACH(Block, block, work) {
        if (map_get(&has, block))
            continue;
        map_put(ir->arena, &has, block, block);
        list_add(ir->arena, &blocks, block);
        FOR_USES(jump, LLVMBasicBlockAsValue(block))
            list_add(ir->arena, &work, LLVMGetInstructionParent(LLVMGetUser(jump)));
    }
    return blocks;
}

static bool needs_lanes(struct list blocks)
{
    FOR_EACH(Block, block, blocks)
        FOR_INSTS(inst, block)
            if (ir_calls(inst, LANES_PREFIX) || ir_calls(inst, BARRIER_NAME))
                return true;
    return false;
}

static void outline(const struct ir *ir, const struct part *part, const char *name)
{
    LLVMMetadataRef line = LLVMInstructionGetDebugLoc(part->ends.items[0]);
    Block first = ir_split_before(ir, part->first);
    LLVMBuildBr(ir->b, first);
    struct list blocks = blocks_of(ir, first, part);
    Value function = needs_lanes(blocks) ? NULL : llvm_extract_blocks((Block *)blocks.items, blocks.count, "part");
    if (!function)
        return;
    LLVMSetValueName2(function, name, strlen(name));
    ir_add_attribute(ir, function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMInstructionSetDebugLoc(LLVMGetUser(LLVMGetFirstUse(function)), line);
}

static bool synchronizes_at_all(const struct item *item, Value function)
{
    FOR_ALL_INSTS(inst, function)
        if (is_synchronizing(inst) || calls_waiting_routine(item, inst))
            return true;
    return false;
}

void outline_scalar_parts(const struct item *item, struct regions *regions)
{
    const struct ir *ir = item->ir;
    FOR_EACH(struct region *, region, regions->all) {
        struct list parts =
            synchronizes_at_all(item, region->function) ? find_parts(item, region->function) : (struct list){ 0 };
        FOR_EACH(struct part *, part, parts)
            outline(ir, part, PART_PREFIX);
        if (!parts.count)
            continue;
        FOR_INSTS(result, LLVMGetEntryBasicBlock(region->function))
            if (ir_opcode(result) == LLVMAlloca)
                place_side_by_side(ir, &regions->frame, result);
        make_loops_canonical(ir, region->function);
    }
}

bool outline_loops(const struct ir *ir, struct list loops)
{
    struct part *parts = NEW(ir->arena, struct part, loops.count); /* before the first of them changes the blocks */
    FOR(i, loops.count) {
        const struct node *header = ((struct loop *)loops.items[i])->header;
        parts[i].first = LLVMGetBasicBlockTerminator(header->dominator->block);
        list_add(ir->arena, &parts[i].ends, LLVMGetBasicBlockTerminator(header->block));
    }
    FOR(i, loops.count)
        outline(ir, &parts[i], LOOP_PART_PREFIX);
    return loops.count;
}
