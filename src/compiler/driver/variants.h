/* Chooses the variant of a kernel that a launch runs: quickly made code at first, tuned code once it proves hot. */
#pragma once
#include "compiler/driver/pipeline.h"

/* Returns the code for a variant, from the cache or the compiler; NULL if it cannot be made. */
typedef const struct kernel_code *variant_maker(void *context, const struct recipe *recipe,
                                                struct proposals *proposals);

/* The variants of one kernel. Thread-safe. Returns NULL when out of memory. */
struct variants *variants_create(const struct kernel_description *kernel, variant_maker *make, void *context);
void variants_destroy(struct variants *variants);

/* Called as a launch starts, on any thread. May compile, and returns NULL if that fails. */
struct selection variants_select(struct variants *variants, const struct launch_facts *facts);

/* Called with the processor time that a launch, or a part of one, spent in code that `wants_timing`. */
void variants_report_lap(struct variants *variants, const struct launch_facts *facts, const struct lap *lap);

/* The sub-group size of a kernel that requires `required`, or zero. */
uint32_t variants_sub_group_size(uint32_t required);
