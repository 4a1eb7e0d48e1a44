#include "compiler/driver/shuffle.h"
#include "compiler/driver/settings.h"

#include <stdlib.h>

static bool has_rival(const struct variants *variants, const struct recipe *launch, const struct variant *tuned)
{
    for (const struct variant *variant = variants->first; variant; variant = variant->next)
        if (variant != tuned && variant->recipe.tuned && (variant->state == HOPELESS || variant_fits(variant, launch)))
            return true;
    return false;
}

static void make_every_kind(struct variants *variants, const struct recipe *launch, const struct variant *tuned,
                            unsigned *dice)
{
    if (!variants_find_plain(variants, launch)) {
        const struct variant *first = variant_make_plain(variants_get_plain(variants, launch, ALL_VALUES, true));
        if (first && first->code.layout.is_draft)
            variant_make_plain(variants_get_plain(variants, launch, NO_VALUES, false));
    }
    if (tuned && tuned->proposals.rival_count && !settings_get()->choices.lanes &&
        !has_rival(variants, launch, tuned)) {
        struct recipe recipe = tuned->recipe;
        recipe.choices = tuned->proposals.rivals[rand_r(dice) % tuned->proposals.rival_count];
        variant_make(variants_get(variants, &recipe));
    }
}

struct selection shuffle_select(struct variants *variants, const struct recipe *launch, const struct variant *tuned,
                                unsigned *dice)
{
    if (!*dice)
        *dice = XXH3_64bits(launch, sizeof *launch) + variants->kernel->args_size;
    make_every_kind(variants, launch, tuned, dice);
    struct selection selection = { .share = (rand_r(dice) % 50 + 1) / 100.0F };
    unsigned seen = 0;
    for (const struct variant *variant = variants->first; variant; variant = variant->next)
        if (variant_fits(variant, launch) && rand_r(dice) % ++seen == 0)
            selection.code = &variant->code;
    return selection;
}
