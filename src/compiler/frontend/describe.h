#pragma once
#include "compiler/support/job.h"
#include "compiler/store/interface.h"

/* Describes the kernels of a whole program's portable IR. Fails, with a log, if one of them cannot be compiled. */
bool describe_program(struct job *job, LLVMModuleRef module, struct interface *interface);
