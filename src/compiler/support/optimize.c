#include "compiler/support/optimize.h"
#include "compiler/support/cfg.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

void ir_optimize(const struct ir *ir, Value function, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef misspelled = function ? LLVMRunPassesOnFunction(function, passes, ir->machine, options)
                                       : LLVMRunPasses(ir->module, passes, ir->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (misspelled) /* the lists are constants, so any test finds this */
        abort();
}

void make_loops_canonical(const struct ir *ir, Value function)
{
    ir_optimize(ir, function, "lower-switch,unreachableblockelim");
    /* Where one block branches to two entries of a cycle, fix-irreducible reroutes one edge and the phis of both. */
    if (!cfg_is_reducible(ir, function))
        ir_optimize(ir, function, "break-crit-edges,fix-irreducible");
    ir_optimize(ir, function, "loop-simplify,lcssa");
}
