/* LLVM's own passes. The lists that we run are short, since users wait for them. */
#pragma once
#include "compiler/support/ir.h"

#define COMBINE "instcombine<no-verify-fixpoint>"
#define HOIST "loop-mssa(licm)"

/* Runs passes, named as `opt -passes` names them, on a function or, if that is NULL, on the module. */
void ir_optimize(const struct ir *ir, Value function, const char *passes);

/* Gives a function the form that cfg.h asks for. */
void make_loops_canonical(const struct ir *ir, Value function);
