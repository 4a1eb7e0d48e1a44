/* Where each work-item walks along its own row of an array, a vector gathers one element from each row in every
 * pass. Unrolled, the loop reads a run from each row instead, which coalesce.c makes one load. */
#include "compiler/transform/transform.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { ALONG_ROWS = 128, MOST_UNROLLED = 400 /* instructions */ };

static void ask_to_unroll(const struct ir *ir, const struct loop *loop, unsigned count)
{
    const char *key = "llvm.loop.unroll.count";
    LLVMMetadataRef hint[] = { LLVMMDStringInContext2(ir->context, key, strlen(key)),
                               LLVMValueAsMetadata(ir_i32(ir, count)) };
    LLVMMetadataRef self = LLVMTemporaryMDNode(ir->context, NULL, 0);
    LLVMMetadataRef parts[] = { self, LLVMMDNodeInContext2(ir->context, hint, COUNT(hint)) };
    LLVMMetadataRef id = LLVMMDNodeInContext2(ir->context, parts, COUNT(parts));
    LLVMMetadataReplaceAllUsesWith(self, id);
    FOR_EACH(struct node *, pred, loop->header->preds)
        if (loop_contains(loop, pred))
            ir_set_metadata(ir, LLVMGetBasicBlockTerminator(pred->block), "llvm.loop",
                            LLVMMetadataAsValue(ir->context, id));
}

/* For a loop of one block; 1 if nothing in it walks. */
static unsigned passes_for_a_run(const struct analysis *a, const struct loop *loop)
{
    unsigned passes = 1, size = 0;
    FOR_INSTS(inst, loop->header->block) {
        size++;
        if (!ir_is_plain_access(inst))
            continue;
        int64_t growth = growth_per_pass(a, loop, ir_address(inst));
        if (!growth)
            continue;
        bool by_lanes = is_scattered(a, inst);
        /* Lanes would start their left-over passes at different places, which makes this one a gather too. */
        if (!by_lanes && a->plans[loop->header->index].diverges)
            return 1;
        int64_t bytes = ir_size(a->ir, ir_access_type(inst));
        if (by_lanes && llabs(growth) == bytes && WIDEST_RECORD / bytes > passes)
            passes = WIDEST_RECORD / bytes;
    }
    while (passes > 1 && passes * size > MOST_UNROLLED)
        passes /= 2;
    return passes;
}

bool unroll_walks(const struct analysis *a)
{
    bool has_walks = false;
    FOR(i, a->cfg.count - 1) {
        const struct node *node = a->cfg.nodes[i];
        unsigned passes = node_is_header(node) && node->loop->end == i + 1 ? passes_for_a_run(a, node->loop) : 1;
        if (passes > 1)
            ask_to_unroll(a->ir, node->loop, passes);
        has_walks |= passes > 1;
    }
    if (!has_walks)
        return false;
    ir_optimize(
        a->ir, a->function,
        "loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound>,instcombine<no-verify-fixpoint>,simplifycfg");
    expand_for_lanes(a->item); /* the unroller leaves hints */
    return true;
}

static const struct loop *loop_with_barrier(const struct analysis *a, Value inst, struct list barriers)
{
    for (const struct loop *loop = cfg_node_of(&a->cfg, inst)->loop; loop; loop = loop->parent)
        FOR_EACH(Value, barrier, barriers)
            if (loop_contains(loop, cfg_node_of(&a->cfg, barrier)))
                return loop;
    return NULL;
}

void note_steps_across_barriers(const struct analysis *a)
{
    struct list barriers = ir_calls_of(a->ir, BARRIER_NAME);
    FOR_ALL_INSTS(inst, a->function) {
        if (ir_opcode(inst) != LLVMLoad || !(a->item->recipe->streamed & argument_bit(a->item, inst)))
            continue;
        const struct loop *loop = loop_with_barrier(a, inst, barriers);
        int64_t step = loop ? growth_per_pass(a, loop, ir_address(inst)) : 0;
        if (step > 0 && step < INT32_MAX)
            ir_mark_with(a->ir, inst, AHEAD_METADATA, ir_i64(a->ir, roundup(ALONG_ROWS, step)));
    }
}
