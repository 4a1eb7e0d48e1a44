#include "device/cpu/check/pages.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel reads a futex, or adds zero to it, and answers with an error where we would get a signal. */
bool page_allows(uintptr_t address, bool writes)
{
    uintptr_t word = address - address % sizeof(uint32_t);
    long result = writes ? syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
                                   FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0))
                         : syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, word, 0);
    return result >= 0 || errno == EAGAIN;
}

bool range_allows(uintptr_t begin, size_t size, bool writes)
{
    size_t lead = begin % sysconf(_SC_PAGESIZE);
    return page_allows(begin, writes) && page_allows(begin + size - 1, writes) &&
           !(syscall(SYS_msync, begin - lead, lead + size, MS_ASYNC) && errno == ENOMEM);
}
