/* From OpenCL C, or C++ for OpenCL, to portable IR. */
#pragma once
#include "compiler/frontend/options.h"
#include "compiler/store/build_entry.h"
#include "compiler/support/job.h"

/* Whether a report or a check needs to know the source line of each instruction. */
bool source_needs_lines(const struct build_request *request);

LLVMModuleRef source_compile(struct job *job, const struct build_request *request, const struct options *options,
                             struct dependencies *dependencies);
