/* What a recipe assumes of a launch, and whether another launch bears that out. */
#pragma once
#include "compiler/recipe/recipe.h"

enum { RANGE_WORDS = sizeof(struct ndrange) / sizeof(abi_u64) };

/* A subset of a launch's values, in the form of a recipe's known_args and known_range. */
struct value_set {
    uint32_t args, range;
};

#define NO_VALUES ((struct value_set){ 0 })
#define ALL_VALUES ((struct value_set){ UINT32_MAX, UINT32_MAX })

/* Whether code can be made for one value of this argument. */
bool can_assume_arg(const struct kernel_arg *arg);

/* Bit i: argument i is an image or a sampler. Code for all formats and modes is many times as long as for one. */
uint32_t format_args(const struct kernel_description *kernel);

/* Makes the recipe that assumes all that is true of a launch, and chooses nothing. Below, that is a `launch`. */
void recipe_of_launch(struct recipe *launch, const struct kernel_description *kernel, const struct launch_facts *facts);

/* Makes a recipe for tuned code, which assumes those of the launch's values. */
void recipe_for_tuned(struct recipe *recipe, const struct recipe *launch, struct value_set values);

/* Makes a recipe for a kernel's first code. Of those values it assumes only formats and modes, which shorten it.
 * Given none of the range, it does not assume that buffers are disjoint either. */
void recipe_for_plain(struct recipe *recipe, const struct recipe *launch, const struct kernel_description *kernel,
                      struct value_set values);

/* Whether a launch has very many work-items, or many that loop over a large buffer. */
bool looks_long(const struct kernel_description *kernel, const struct launch_facts *facts);

/* Those values that the recipe assumes, and the launch has too. */
struct value_set recipe_shared_values(const struct recipe *recipe, const struct recipe *launch);

/* Whether the recipe's code may run the launch. Without the code's `layout`, the answer errs towards no. */
bool recipe_fits(const struct recipe *recipe, const struct code_layout *layout, const struct recipe *launch);

bool recipe_equals(const struct recipe *a, const struct recipe *b);
