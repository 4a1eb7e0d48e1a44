/* What charcl-cc --report shows. */
#pragma once
#include "compiler/driver/generate.h"

/* Logs a kernel's width, then the passes' remarks on its lines, in their order and each once. */
bool report_kernel(struct job *job, struct generation generation);

/* Only what is said of source lines. */
const char *report_lines(struct job *job, struct generation generation);
