/* The little of a SPIR-V module that we read ourselves: its framing, and its specialization constants. */
#pragma once
#include "compiler/compiler.h"

/* Says why these bytes are no module for this device, or returns NULL. They must be aligned as words. */
const char *spirv_check(struct bytes il);

/* These two take a module that has passed that check. */
size_t spirv_specialization_size(struct bytes il, uint32_t id);
void spirv_specialize(uint32_t *words, size_t count, struct specialization constant);
