/* What the cost model can tell of a loop by itself. */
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
