/* Which tiles a recipe may ask for, and which lie next to each other. */
#pragma once
#include "compiler/recipe/recipe.h"

bool is_valid_tile(struct choices choices);

/* If `to` has half or twice the lanes of `from`, or of its tile, takes that step once more. False if it cannot. */
bool step_beyond(struct choices from, struct choices *to);
