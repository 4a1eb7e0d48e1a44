#pragma once
#include "compiler/store/interface.h"
#include "compiler/support/job.h"

/* Describes the kernels of a whole program's portable IR. Fails, with a log, if one of them cannot be compiled.
 * Given `lacks`, it sets that and logs nothing where the fault may lie in dead code: see fold_away. */
bool describe_program(struct job *job, LLVMModuleRef module, struct interface *interface, bool *lacks);
