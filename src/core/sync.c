#include "core/sync.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { TURNS_PER_CLOCK_READ = 8 };
#define YIELD_AFTER MICROSECONDS(10)

uint64_t clock_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

bool spin_again(struct spin *spin)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
    if (++spin->turns % TURNS_PER_CLOCK_READ)
        return true;
    uint64_t now = clock_now();
    if (!spin->start)
        spin->start = now;
    spin->elapsed = now - spin->start;
    if (spin->elapsed >= spin->limit)
        return false;
    if (spin->elapsed > YIELD_AFTER)
        sched_yield(); /* the thread that we wait for may need this very core */
    return true;
}

void futex_wait(void *word, uint32_t value)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
}

void futex_wake_all(void *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}
