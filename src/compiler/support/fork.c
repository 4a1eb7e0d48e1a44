#include "compiler/support/fork.h"

static pthread_rwlock_t fork_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static pthread_mutex_t renewal = PTHREAD_MUTEX_INITIALIZER;
static unsigned generation; /* how many forks made this process */

static void before_fork(void)
{
    pthread_rwlock_wrlock(&fork_lock);
}

static void start_child(void)
{
    fork_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    renewal = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    generation++;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, forks_allow, start_child);
}

void forks_hold_off(void)
{
    pthread_rwlock_rdlock(&fork_lock);
}

void forks_allow(void)
{
    pthread_rwlock_unlock(&fork_lock);
}

void long_lock(struct long_lock *lock)
{
    if (lock->generation != generation) {
        pthread_mutex_lock(&renewal);
        if (lock->generation != generation) {
            lock->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
            lock->generation = generation;
        }
        pthread_mutex_unlock(&renewal);
    }
    pthread_mutex_lock(&lock->mutex);
}

void long_unlock(struct long_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}
