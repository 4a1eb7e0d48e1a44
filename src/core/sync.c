#include "core/sync.h"
#include "base/clock.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TURNS_PER_CLOCK_READ = 8 };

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
    return spin->elapsed < spin->limit;
}

void futex_wait(void *word, uint32_t value)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
}

void futex_wake_all(void *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}
