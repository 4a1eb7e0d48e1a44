#include "compiler/driver/variants.h"
#include "compiler/driver/settings.h"

#include <stdlib.h>
#include <string.h>

void variants_free(struct variants *variants)
{
    for (struct variant *variant = variants->first, *next; variant; variant = next) {
        next = variant->next;
        free(variant);
    }
}

bool variant_fits(const struct variant *variant, const struct recipe *launch)
{
    return variant->state == MADE && recipe_fits(&variant->recipe, &variant->code.layout, launch);
}

struct variant *variants_find_plain(const struct variants *variants, const struct recipe *launch)
{
    struct variant *variant = variants->first;
    while (variant && (variant->recipe.tuned || !variant_fits(variant, launch)))
        variant = variant->next;
    return variant;
}

static void make(struct errand *errand)
{
    struct variant *variant = (struct variant *)((char *)errand - offsetof(struct variant, making));
    struct loading loading = loader_load(variant->all->loader, variant->all->index, &variant->recipe);
    variant->code = (struct kernel_code){ loading.entry, loading.outcome.layout };
    variant->proposals = loading.outcome.proposals;
    variant->cost = loading.outcome.cost;
    variant->state = loading.entry ? MADE : loading.is_hopeless ? HOPELESS : UNMADE;
}

struct variant *variants_get(struct variants *variants, const struct recipe *recipe)
{
    for (struct variant *variant = variants->first; variant; variant = variant->next)
        if (recipe_equals(&variant->recipe, recipe))
            return variant;
    struct variant *variant = malloc(sizeof *variant);
    if (!variant)
        return NULL;
    *variant = (struct variant){ .making = { make, variants->owner }, .all = variants, .next = variants->first };
    memcpy(&variant->recipe, recipe, sizeof *recipe);
    variants->plain_count += !recipe->tuned;
    return variants->first = variant;
}

struct variant *variants_get_plain(struct variants *variants, const struct recipe *launch, struct value_set values,
                                   bool may_be_draft)
{
    for (struct variant *variant = variants->first; variant; variant = variant->next)
        if (!variant->recipe.tuned && variant->state == UNMADE && variant->recipe.is_small <= may_be_draft &&
            recipe_fits(&variant->recipe, NULL, launch))
            return variant;
    struct recipe recipe;
    recipe_for_plain(&recipe, launch, variants->kernel, variants->plain_count < MOST_SPECIALIZED ? values : NO_VALUES);
    settings_apply(&recipe);
    recipe.is_small = may_be_draft && launch->is_small && !recipe.choices.lanes;
    return variants_get(variants, &recipe);
}

struct variant *variant_make(struct variant *variant)
{
    if (variant && variant->state == UNMADE)
        errand_do(&variant->making);
    return variant && variant->state == MADE ? variant : NULL;
}

struct variant *variant_make_plain(struct variant *variant)
{
    if (!variant || variant_make(variant))
        return variant;
    if (variant->recipe.choices.lanes || variant->state != HOPELESS)
        return NULL;
    struct recipe recipe = variant->recipe;
    recipe.is_small = false;
    recipe.choices.lanes = 1; /* slow is better than not at all */
    return variant_make(variants_get(variant->all, &recipe));
}
