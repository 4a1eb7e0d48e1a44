/* The recipe of a launch that is only described, as on the command line of charcl-cc. */
#pragma once
#include "compiler/recipe/recipe.h"
#include "compiler/support/job.h"

/* Returns false, with a log, if the description does not suit the kernel. */
bool imagine_recipe(struct job *job, struct recipe *recipe, const struct kernel_description *kernel,
                    const struct inspection *inspection);
