/* LLVM's share of the work after the vectorizer, whose masks and phis are still variables. */
#include "compiler/late/late.h"

void clean_up(const struct ir *ir, Value function, bool is_hot)
{
    ir_optimize(ir, function,
                is_hot ? "sroa,early-cse<memssa>,simplifycfg," COMBINE ",loop-mssa(loop-rotate,licm),"
                         "gvn<no-pre;no-load-pre>,loop(indvars,loop-deletion),adce," COMBINE ",simplifycfg"
                       : "sroa,early-cse,simplifycfg," COMBINE "," HOIST ",adce");
}
