/* Where each work-item walks along its own row of an array, a vector gathers one element from each row in every
 * pass. Unrolled, the loop reads a run from each row instead, which coalesce.c makes one load. */
#include "compiler/vectorizer/survey.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { RUN_BYTES = 16, MOST_UNROLLED = 400 /* instructions */, DEEPEST = 8 };

/* By how much a value grows in each pass, if nothing wraps. This only steers unrolling, so it may be wrong. */
static int64_t step_of(const struct analysis *a, const struct loop *loop, Value value, unsigned depth);

static int64_t step_of_address(const struct analysis *a, const struct loop *loop, Value gep, unsigned depth)
{
    uint64_t step = step_of(a, loop, ir_operand(gep, 0), depth);
    for (unsigned i = 1; i < ir_operand_count(gep); i++) {
        int64_t scale;
        ir_gep_step(a->ir, gep, i, &scale);
        step += (uint64_t)scale * step_of(a, loop, ir_operand(gep, i), depth);
    }
    return step;
}

static int64_t step_of_phi(const struct analysis *a, Value phi)
{
    FOR(i, ir_operand_count(phi)) {
        Value next = ir_operand(phi, i);
        int64_t step = 0;
        if (ir_opcode(next) == LLVMAdd && ir_operand(next, 0) == phi && ir_constant(ir_operand(next, 1), &step))
            return step;
        if (ir_opcode(next) == LLVMGetElementPtr && ir_strip_offsets(a->ir, next, &step) == phi)
            return step;
    }
    return 0;
}

static int64_t step_of(const struct analysis *a, const struct loop *loop, Value value, unsigned depth)
{
    if (!depth-- || !LLVMIsAInstruction(value) || !loop_contains(loop, cfg_node_of(&a->cfg, value)))
        return 0;
    switch (ir_opcode(value)) {
    case LLVMPHI:           return step_of_phi(a, value);
    case LLVMGetElementPtr: return step_of_address(a, loop, value, depth);
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:         return step_of(a, loop, ir_operand(value, 0), depth);
    case LLVMOr:
    case LLVMAdd:
        return (uint64_t)step_of(a, loop, ir_operand(value, 0), depth) + step_of(a, loop, ir_operand(value, 1), depth);
    default: return 0;
    }
}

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
        if (!ir_is_plain_access(inst) || !runs_by_lanes(a, inst))
            continue;
        int64_t bytes = ir_size(a->ir, ir_access_type(inst));
        if (step_of(a, loop, ir_address(inst), DEEPEST) == bytes && RUN_BYTES / bytes > passes)
            passes = RUN_BYTES / bytes;
    }
    while (passes > 1 && passes * size > MOST_UNROLLED)
        passes /= 2;
    return passes;
}

void unroll_walks(struct lowering *lowering, const struct analysis *a)
{
    bool has_walks = false;
    FOR(i, a->cfg.count - 1) {
        const struct node *node = a->cfg.nodes[i];
        unsigned passes = node_is_header(node) && node->loop->end == i + 1 ? passes_for_a_run(a, node->loop) : 1;
        if (passes > 1)
            ask_to_unroll(a->ir, node->loop, passes);
        has_walks |= passes > 1;
    }
    if (has_walks)
        run_llvm_on(lowering, lowering->item,
                    "loop-unroll<O2;no-partial;no-peeling;no-upperbound>,instcombine<no-verify-fixpoint>,simplifycfg");
}
