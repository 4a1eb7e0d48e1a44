/* CHARCL_SPECIALIZE=shuffle: every kind of code is made at once, and they take turns at random. */
#pragma once
#include "compiler/driver/variants.h"

/* Needs the errands' lock. `tuned` is made and fits, or is NULL. `dice` starts as zero, and is the only chance. */
struct selection shuffle_select(struct variants *variants, const struct recipe *launch, const struct variant *tuned,
                                unsigned *dice);
