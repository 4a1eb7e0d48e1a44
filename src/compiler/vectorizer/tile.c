/* The cost model: how many work-items run at once. */
#include "compiler/vectorizer/analysis.h"

enum { LARGEST_VECTORIZED_PRIVATE = 1 << 20 };

bool keeps_short_vectors(const struct lowering *lowering)
{
    return lowering->variant->width == 1 && !lowering->uses_sub_groups;
}

static uint64_t private_bytes(const struct lowering *lowering)
{
    uint64_t bytes = 0;
    FOR_ALL_INSTS(inst, lowering->item)
        if (ir_opcode(inst) == LLVMAlloca)
            bytes += alloca_size(lowering->ir, inst);
    return bytes;
}

/* A lane that spins on a lock would wait for ever for the idle lane that holds it. */
static bool may_spin(const struct cfg *cfg)
{
    FOR(i, cfg->count - 1)
        FOR_INSTS(inst, cfg->nodes[i]->block) {
            bool polls = ir_address(inst) && LLVMGetFirstUse(inst) && !ir_is_plain_access(inst);
            bool counts = ir_opcode(inst) == LLVMAtomicRMW && LLVMGetAtomicRMWBinOp(inst) == LLVMAtomicRMWBinOpAdd;
            if (cfg->nodes[i]->loop && polls && !counts)
                return true;
        }
    return false;
}

/* The large arguments that the kernel writes and never reads. */
static uint32_t streamed_outputs(const struct lowering *lowering)
{
    uint32_t outputs = lowering->variant->disjoint ? lowering->variant->streamed : 0;
    FOR_ALL_INSTS(inst, lowering->item) {
        Value root = ir_address(inst) && ir_opcode(inst) != LLVMStore ? ir_root(lowering->ir, ir_address(inst)) : NULL;
        int arg = root ? loaded_argument(lowering, root) : -1;
        if (arg >= 0 && arg < MAX_SPECIALIZED_ARGS)
            outputs &= ~(1u << arg);
    }
    return outputs;
}

void choose_tile(struct lowering *lowering)
{
    const struct variant *variant = lowering->variant;
    bool is_scalar = lowering->tile.lanes == 1;
    run_llvm_on(lowering, lowering->item, CANONICAL_LOOPS);
    struct cfg cfg = cfg_build(lowering->ir, lowering->item);
    unsigned lanes = variant->width ? variant->width : lowering->target->vector_bits / 32;
    if (lowering->uses_sub_groups)
        lanes = lowering->kernel->sub_group_size;
    else if (is_scalar || may_spin(&cfg) || private_bytes(lowering) > LARGEST_VECTORIZED_PRIVATE)
        lanes = 1;
    lowering->tile = (struct tile){ lanes, 1, 1 };
    if (variant->tuned && lanes > 1 && !lowering->uses_sub_groups) {
        lowering->tile.vectors = 2;
        lowering->tile.rows = variant->has_rows && !lowering->linear ? 2 : 1;
    }
    lowering->streamed = streamed_outputs(lowering);
    remark(lowering, NULL, "width %u", lanes);
}
