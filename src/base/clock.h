#pragma once
#include <stdint.h>
#include <time.h>

#define MICROSECONDS(n) ((uint64_t)(n) * 1000)
#define MILLISECONDS(n) ((uint64_t)(n) * 1000000)

static inline uint64_t read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Nanoseconds on the one clock that host and device share. */
static inline uint64_t clock_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* Several times cheaper, but it moves in steps of a few milliseconds. */
static inline uint64_t clock_coarse(void)
{
    return read_clock(CLOCK_MONOTONIC_COARSE);
}
