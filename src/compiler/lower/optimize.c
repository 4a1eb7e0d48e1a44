/* LLVM's share of the work, before and after the vectorizer. The lists are short, since users wait for them. */
#include "compiler/support/cfg.h"
#include "compiler/lower/item.h"
#include "compiler/emit/vectorizer.h"

#define COMBINE "instcombine<no-verify-fixpoint>"
#define HOIST "loop-mssa(licm)"

void make_loops_canonical(struct lowering *lowering, Value function)
{
    run_llvm_on(lowering, function, "lower-switch,unreachableblockelim");
    /* Where one block branches to two entries of a cycle, fix-irreducible reroutes one edge and the phis of both. */
    if (!cfg_is_reducible(lowering->ir, function))
        run_llvm_on(lowering, function, "break-crit-edges,fix-irreducible");
    run_llvm_on(lowering, function, "loop-simplify,lcssa");
}

/* Without loops, a small launch cannot take long. Unoptimized code keeps its values on the stack, so it must be short.
 */
static bool suits_a_draft(struct lowering *lowering)
{
    enum { LONGEST_DRAFT = 8000 };
    if (!lowering->recipe->is_small || lowering->uses_sub_groups)
        return false;
    run_llvm_on(lowering, lowering->item, "early-cse,simplifycfg");
    make_loops_canonical(lowering, lowering->item);
    struct cfg cfg = cfg_build(lowering->ir, lowering->item);
    unsigned size = 0;
    FOR(i, cfg.count - 1) {
        if (cfg.nodes[i]->loop)
            return false;
        FOR_INSTS(inst, cfg.nodes[i]->block)
            size++;
    }
    return size <= LONGEST_DRAFT;
}

void optimize_item(struct lowering *lowering)
{
    if ((lowering->layout.is_draft = suits_a_draft(lowering))) {
        lowering->scalar_because = "the launch is too short to pay for vector code";
        return;
    }
    bool tuned = lowering->recipe->tuned;
    run_llvm_on(lowering, lowering->item,
                tuned ? "early-cse,simplifycfg," COMBINE
                        ",sccp,simplifycfg,loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),"
                        "simplifycfg," COMBINE ",loop(indvars,loop-deletion,loop-unroll-full),sroa,early-cse<memssa>"
                      : "early-cse,simplifycfg," COMBINE ",simplifycfg,loop-mssa(loop-rotate,licm)");
    lowering->scalar_because = reason_to_keep_short_vectors(lowering);
    if (!lowering->scalar_because) {
        expand_for_lanes(lowering);
        run_llvm_on(lowering, lowering->item, "scalarizer<load-store>,sroa");
        expand_for_lanes(lowering); /* the scalarizer splits a cast between vectors into casts of scalars */
    }
    run_llvm_on(lowering, lowering->item,
                tuned ? "correlated-propagation," COMBINE
                        ",gvn<no-pre;no-load-pre>,simplifycfg<sink-common-insts>," HOIST ",dse,adce," COMBINE
                        ",simplifycfg"
                      : "early-cse<memssa>," COMBINE ",adce,simplifycfg");
    if (lowering->has_wide_vectors ||
        (lowering->scalar_because && tuned)) /* a work-item's own loops and components may still fill vectors */
        run_llvm_on(lowering, lowering->item,
                    !lowering->has_wide_vectors ? "loop-vectorize," COMBINE ",simplifycfg,slp-vectorizer," COMBINE
                                                : "slp-vectorizer," COMBINE);
}

void optimize_entry(struct lowering *lowering)
{
    if (lowering->layout.is_draft)
        return;
    run_llvm(lowering, "always-inline,globaldce");
    FOR_FUNCTIONS(function, lowering->module) {
        if (LLVMIsDeclaration(function))
            continue;
        avoid_locks(lowering->ir, function);
        bool is_hot =
            (lowering->recipe->tuned || lowering->layout.is_final) && LLVMGetLinkage(function) == LLVMExternalLinkage;
        run_llvm_on(lowering, function,
                    is_hot ? "sroa,early-cse<memssa>,simplifycfg," COMBINE
                             ",loop-mssa(loop-rotate,licm),gvn<no-pre;no-load-pre>,"
                             "loop(indvars,loop-deletion),adce," COMBINE ",simplifycfg"
                           : "sroa,early-cse,simplifycfg," COMBINE "," HOIST ",adce");
        if (is_hot && lowering->target->ternary_logic)
            fuse_logic(lowering, function);
        if (is_hot)
            shorten_sums(lowering->ir, function);
        if (!lowering->target->has_mask_registers && !lowering->scalar_because)
            widen_masks(lowering->ir, function), run_llvm_on(lowering, function, "adce");
    }
}
