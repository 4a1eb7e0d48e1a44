/* From SPIR-V to portable IR. */
#pragma once
#include "compiler/frontend/options.h"
#include "compiler/support/job.h"

/* Returns NULL, with a log that names the instruction at fault, if the module is unfit. */
LLVMModuleRef spirv_compile(struct job *job, const struct build_request *request, const struct options *options);
