/* What a kernel's races have found, kept in the disk cache so that the next process starts on the winners. */
#pragma once
#include "compiler/driver/race.h"

enum { MOST_REMEMBERED = 8 };

struct history {
    uint32_t count;
    struct standings races[MOST_REMEMBERED];
};

/* Gives those races whose champion's code is in the cache too, or NULL. The caller frees it. */
struct history *history_read(const struct variants *variants);

/* Takes the errands' lock, to look at the list of races that starts with `first`. */
void history_write(const struct variants *variants, const struct race *first);
