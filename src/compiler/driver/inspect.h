/* Shows kernel authors what becomes of their kernels. */
#pragma once
#include "compiler/store/interface.h"
#include "compiler/support/job.h"

/* Writes to the job's log. */
bool inspect_kernels(struct job *job, struct bytes binary, const struct interface *interface,
                     const struct inspection *inspection);
