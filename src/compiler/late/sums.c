/* A sum of integers can be added in any order, and LLVM puts constants last. In a hash, whose every round waits for the
 * one before, that makes the chain half as long again. This adds the terms that are ready first, as a Huffman code
 * joins its lightest symbols.
 * Takes:  optimized vector code; no pass that combines instructions may follow. */
#include "compiler/late/late.h"

#include <sys/param.h>

enum { MOST_TERMS = 8 }; /* all are alive at once */

struct term {
    Value value;
    uintptr_t depth; /* the longest chain of instructions that leads to it in its block */
};

struct sum {
    struct term terms[MOST_TERMS];
    Value additions[MOST_TERMS - 1]; /* each before its operands */
    unsigned count;
};

static bool is_addition(Value value)
{
    return ir_opcode(value) == LLVMAdd && ir_is_vector(LLVMTypeOf(value));
}

static bool is_partial_sum(Value value)
{
    LLVMUseRef use = is_addition(value) ? LLVMGetFirstUse(value) : NULL;
    return use && !LLVMGetNextUse(use) && is_addition(LLVMGetUser(use)) &&
           LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(value);
}

static struct term term_of(const struct map *depths, Value value)
{
    return (struct term){ value, (uintptr_t)map_get(depths, value) };
}

static uintptr_t depth_of(const struct map *depths, Value inst)
{
    uintptr_t deepest = 0;
    FOR(i, LLVMIsAPHINode(inst) ? 0 : ir_operand_count(inst))
        deepest = MAX(deepest, term_of(depths, ir_operand(inst, i)).depth);
    return deepest + (ir_opcode(inst) != LLVMBitCast);
}

static struct sum sum_at(const struct map *depths, Value root)
{
    struct sum sum = { { term_of(depths, root) }, .count = 1 };
    for (unsigned at = 0; at < sum.count && sum.count < MOST_TERMS;) {
        Value value = sum.terms[at].value;
        if (value != root && !is_partial_sum(value)) {
            at++;
            continue;
        }
        sum.additions[sum.count - 1] = value;
        sum.terms[at] = term_of(depths, ir_operand(value, 0));
        sum.terms[sum.count++] = term_of(depths, ir_operand(value, 1));
    }
    return sum;
}

static struct term take_earliest(struct sum *sum)
{
    struct term *earliest = sum->terms;
    for (unsigned i = 1; i < sum->count; i++)
        earliest = sum->terms[i].depth < earliest->depth ? &sum->terms[i] : earliest;
    struct term taken = *earliest;
    *earliest = sum->terms[--sum->count];
    return taken;
}

/* The back end would move a constant to the end again, but leaves a load where it is. */
static Value hide_constant(const struct ir *ir, Value value)
{
    if (!LLVMIsAConstant(value))
        return value;
    Value global = LLVMAddGlobal(ir->module, LLVMTypeOf(value), "term");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return LLVMBuildLoad2(ir->b, LLVMTypeOf(value), global, "");
}

/* Without `ir`, only works out the depth. */
static struct term add_up(const struct ir *ir, struct sum sum)
{
    while (sum.count > 1) {
        struct term x = take_earliest(&sum), y = take_earliest(&sum);
        Value value = ir ? ir_add(ir, hide_constant(ir, x.value), hide_constant(ir, y.value)) : NULL;
        sum.terms[sum.count++] = (struct term){ value, y.depth + 1 };
    }
    return sum.terms[0];
}

static struct term reorder(const struct ir *ir, const struct map *depths, struct term root)
{
    struct sum sum = sum_at(depths, root.value);
    if (add_up(NULL, sum).depth >= root.depth)
        return root;
    ir_before(ir, root.value);
    struct term total = add_up(ir, sum);
    LLVMReplaceAllUsesWith(root.value, total.value);
    FOR(i, sum.count - 1)
        LLVMInstructionEraseFromParent(sum.additions[i]);
    return total;
}

void shorten_sums(const struct ir *ir, Value function)
{
    FOR_BLOCKS(block, function) {
        struct map depths = { 0 };
        FOR_INSTS(inst, block) {
            struct term term = { inst, depth_of(&depths, inst) };
            if (is_addition(inst) && !is_partial_sum(inst))
                term = reorder(ir, &depths, term);
            map_put(ir->arena, &depths, term.value, (void *)term.depth);
        }
    }
}
