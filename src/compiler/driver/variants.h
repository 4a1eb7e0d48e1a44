/* The variants of one kernel: a recipe each, and its code once that is made. They last as long as the executable. */
#pragma once
#include "compiler/driver/errands.h"
#include "compiler/driver/loader.h"
#include "compiler/recipe/assume.h"

enum { MOST_SPECIALIZED = 6 }; /* later variants of a kind assume no values, so that there are only so many */

struct variant {
    struct kernel_code code; /* first, so that it stands for the whole */
    struct recipe recipe;
    _Atomic enum { UNMADE, MADE, HOPELESS } state; /* from MADE on, any thread may read the code and what follows */
    struct proposals proposals;
    uint64_t cost;

    _Atomic float item_time; /* the least that a work-item has taken in any lap; zero if unknown */
    struct errand making;
    struct variants *all;
    struct variant *_Atomic next;
};

struct variants {
    struct loader *loader;
    struct errand_owner *owner;
    uint32_t index;
    const struct kernel_description *kernel;
    struct variant *_Atomic first;
    unsigned plain_count;
};

void variants_free(struct variants *variants);

/* Whether it is made, and may run the launch. */
bool variant_fits(const struct variant *variant, const struct recipe *launch);

/* One that is not tuned and fits, or NULL. */
struct variant *variants_find_plain(const struct variants *variants, const struct recipe *launch);

/* The rest need the errands' lock, and give NULL on failure. */

/* The variant for that recipe, which is added if it is new. */
struct variant *variants_get(struct variants *variants, const struct recipe *recipe);

/* The variant that is to be the launch's first code, and may assume those values. It may be unmade. */
struct variant *variants_get_plain(struct variants *variants, const struct recipe *launch, struct value_set values,
                                   bool may_be_draft);

/* Waits until it is made. Takes NULL too. */
struct variant *variant_make(struct variant *variant);

/* The same, but if a plain variant cannot be made, one of a single lane will do. */
struct variant *variant_make_plain(struct variant *variant);
