/* A thread's own sums for the buffers that a kernel only adds to: see compiler/transform/tallies.c. */
#pragma once
#include "core/kernel.h"

/* Sizes the tallies that pay for themselves within that many work-items. Returns the memory that they need. */
size_t tallies_plan(struct box *box, const struct code_layout *layout, const struct arguments *arguments,
                    uint64_t items);
void tallies_open(struct box *box, const struct code_layout *layout, char *memory);

/* Adds them to their buffers. */
void tallies_close(const struct box *box, const struct code_layout *layout, const struct arguments *arguments);
