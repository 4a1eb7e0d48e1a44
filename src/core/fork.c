#include "core/fork.h"
#include "base/cache_line.h"

#include <stdatomic.h>

enum { LOCKS = 16 };

unsigned process_generation;

static struct {
    _Alignas(CACHE_LINE) pthread_mutex_t mutex;
} locks[LOCKS];

pthread_mutex_t *fork_safe_lock(void)
{
    static atomic_uint next;
    return &locks[next++ % LOCKS].mutex;
}

static void lock_all(void)
{
    for (int i = 0; i < LOCKS; i++)
        pthread_mutex_lock(&locks[i].mutex);
}

static void unlock_all(void)
{
    for (int i = 0; i < LOCKS; i++)
        pthread_mutex_unlock(&locks[i].mutex);
}

static void start_child(void)
{
    process_generation++;
    unlock_all();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(lock_all, unlock_all, start_child);
}
