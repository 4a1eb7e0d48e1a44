/* LLVM's share of the work before the vectorizer. */
#include "compiler/transform/transform.h"

/* Takes the instructions that a function runs from `*left`. Returns false if it has a loop, or if they run out. */
static bool runs_briefly(const struct item *item, Value function, int *left)
{
    struct cfg cfg = cfg_build(item->ir, function);
    FOR(i, cfg.count - 1)
        FOR_INSTS(inst, cfg.nodes[i]->block)
            if (cfg.nodes[i]->loop || --*left < 0 ||
                (routine_of(item, inst) && !runs_briefly(item, ir_callee(inst), left)))
                return false;
    return true;
}

/* Without loops, a small launch cannot take long. Unoptimized code keeps its values on the stack, so it must be short.
 */
bool suits_a_draft(const struct item *item)
{
    enum { LONGEST_DRAFT = 8000 };
    if (!item->recipe->is_small || item->uses_sub_groups)
        return false;
    FOR_BODIES(body, item) {
        ir_optimize(item->ir, body->function, "early-cse,simplifycfg");
        make_loops_canonical(item->ir, body->function);
    }
    return runs_briefly(item, item->function, &(int){ LONGEST_DRAFT });
}

void simplify_item(const struct item *item)
{
    if (select_among_variables(item))
        ir_optimize(item->ir, item->function, "sroa");
    ir_optimize(item->ir, item->function,
                item->recipe->tuned ? "early-cse,simplifycfg," COMBINE ",sccp,simplifycfg,"
                                      "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),simplifycfg," COMBINE
                                      ",loop(indvars,loop-deletion,loop-unroll-full),sroa,early-cse<memssa>"
                                    : "early-cse,simplifycfg," COMBINE ",simplifycfg,loop-mssa(loop-rotate,licm)");
    make_loops_canonical(item->ir, item->function);
}

void split_short_vectors(const struct item *item)
{
    expand_for_lanes(item);
    ir_optimize(item->ir, item->function, "scalarizer<load-store>,sroa");
    expand_for_lanes(item); /* the scalarizer splits a cast between vectors into casts of scalars */
}

void optimize_item(const struct item *item)
{
    FOR_BODIES(body, item)
        ir_optimize(item->ir, body->function,
                    item->recipe->tuned ? "correlated-propagation,aggressive-instcombine," COMBINE
                                          ",gvn<no-pre;no-load-pre>,"
                                          "simplifycfg<sink-common-insts>," HOIST ",dse,adce," COMBINE ",simplifycfg"
                                        : "early-cse<memssa>," COMBINE ",adce,simplifycfg");
    if (settle_unset_variables(item->ir))
        FOR_BODIES(body, item)
            ir_optimize(item->ir, body->function, "instsimplify");
}

/* A work-item's own loops and components may fill vectors. */
void vectorize_within_item(const struct item *item, bool loops, bool components)
{
    if (loops)
        ir_optimize(item->ir, item->function, "loop-load-elim,loop-vectorize," COMBINE ",simplifycfg");
    if (components)
        ir_optimize(item->ir, item->function, "slp-vectorizer," COMBINE);
    make_loops_canonical(item->ir, item->function);
}
