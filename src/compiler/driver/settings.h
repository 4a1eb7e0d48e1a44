/* CHARCL_SPECIALIZE, CHARCL_WIDTH, CHARCL_WARP, CHARCL_CHECK and CHARCL_REPORT, read once. */
#pragma once
#include "compiler/recipe/recipe.h"

struct settings {
    enum policy { WHEN_HOT, NEVER, ALWAYS, SHUFFLE } policy;
    struct choices choices;
    unsigned warp;
    bool checks, reports;
};

const struct settings *settings_get(void);

/* Puts into a recipe what the settings force. */
void settings_apply(struct recipe *recipe);

/* The sub-group size of a kernel that requires `required`, or zero. */
uint32_t settings_sub_group_size(uint32_t required);
