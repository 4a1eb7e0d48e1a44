/* From SPIR-V to portable IR. */
#pragma once
#include "compiler/frontend/options.h"
#include "compiler/support/job.h"

LLVMModuleRef spirv_compile(struct job *job, const struct build_request *request, const struct options *options);
