#pragma once
#include "compiler/compiler.h"
#include "compiler/support/ir.h"

bool perf_wants_lines(void);

/* What a kernel's entry must have as its subprogram for its lines to reach the object file; NULL if none are wanted. */
LLVMMetadataRef lines_for_perf(const struct ir *ir, const char *kernel);

/* Under `perf record` or CHARCL_PERF=1, names a loaded object's code in /tmp/perf-PID.map, where perf looks.
 * CHARCL_PERF=lines names each source line of it. */
void perf_map_add(struct bytes object, const char *entry_symbol, const void *entry);
