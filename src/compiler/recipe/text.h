/* A recipe as one line of words, such as `tuned lanes=8 axis=y disjoint global=512,?,1 arg2=512`. What is zero or
 * unknown is left out. docs/charcl-cc.1 lists the words. */
#pragma once
#include "compiler/recipe/recipe.h"

struct recipe_text {
    char text[1536];
};

struct recipe_text recipe_write(const struct recipe *recipe);

/* Only the words for these. */
struct recipe_text choices_write(struct choices choices);

/* Whether the text has `plain` or `tuned`, as all that recipe_write gives does. */
bool recipe_text_is_whole(const char *text);

/* Sets what the words name, and leaves the rest. Returns NULL, or the text from a word on that means nothing. */
const char *recipe_read(struct recipe *recipe, const char *text);
