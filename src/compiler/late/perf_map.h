#pragma once
#include "compiler/compiler.h"

/* Under `perf record` or CHARCL_PERF=1, names a loaded object's code in /tmp/perf-PID.map, where perf looks.
 * CHARCL_PERF=lines names each source line of it. */
void perf_map_add(struct bytes object, const char *entry_symbol, const void *entry);
