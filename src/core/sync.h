/* How threads wait: they spin briefly, then sleep on a futex. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct spin {
    uint64_t limit; /* in nanoseconds; the rest starts as zero */
    uint64_t start, elapsed;
    unsigned turns;
};

/* Pauses for a moment. Returns false once the limit has passed. */
bool spin_again(struct spin *spin);

/* Sleeps while the 32-bit word holds `value`, but may return early. */
void futex_wait(void *word, uint32_t value);
void futex_wake_all(void *word);
