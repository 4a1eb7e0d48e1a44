/* Commands that touch memory are numbered as they end. A past is a set of those numbers, of which only the latest
 * count: any older command is taken to precede everything. */
#pragma once
#include <stdint.h>

enum { REMEMBERED_COMMANDS = 1024 };

/* Zeroed, it is empty. */
struct past {
    uint64_t end; /* it holds no number from here on */
    uint64_t bits[REMEMBERED_COMMANDS / 64];
};
