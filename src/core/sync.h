/* Time, and how threads wait: they spin briefly, then sleep on a futex. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };

#define MICROSECONDS(n) ((uint64_t)(n) * 1000)
#define MILLISECONDS(n) ((uint64_t)(n) * 1000000)

/* Nanoseconds on the one clock that host and device share. */
uint64_t clock_now(void);

/* Several times cheaper, but it moves in steps of a few milliseconds. */
uint64_t clock_coarse(void);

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
