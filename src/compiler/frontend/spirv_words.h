/* The little of a SPIR-V module that we read ourselves: its framing, its specialization constants and a hint. */
#pragma once
#include "compiler/compiler.h"

/* Says why these bytes are no module for this device, or returns NULL. They must be aligned as words. */
const char *spirv_check(struct bytes il);

/* These take a module that has passed that check. */
size_t spirv_specialization_size(struct bytes il, uint32_t id);
void spirv_specialize(uint32_t *words, size_t count, struct specialization constant);

/* The translator takes a sampling with the Nontemporal hint for one of a mipmap. */
void spirv_drop_sampling_hints(uint32_t *words, size_t count);
