#include "compiler/support/fork.h"

#include <stdbool.h>
#include <stdint.h>

static pthread_rwlock_t fork_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static pthread_mutex_t renewal = PTHREAD_MUTEX_INITIALIZER;
static unsigned generation; /* how many forks made this process */

/* For a thread that allows forks between locks, one more than the number that it holds. Zero for any other. */
static pthread_key_t exposure;
static bool can_expose;

int __real_pthread_rwlock_rdlock(pthread_rwlock_t *), __real_pthread_rwlock_unlock(pthread_rwlock_t *);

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
    can_expose = pthread_key_create(&exposure, NULL) == 0;
    pthread_atfork(before_fork, forks_allow, start_child);
}

static uintptr_t get_exposure(void)
{
    return can_expose ? (uintptr_t)pthread_getspecific(exposure) : 0;
}

static bool set_exposure(uintptr_t value)
{
    return can_expose && pthread_setspecific(exposure, (void *)value) == 0;
}

void forks_hold_off(void)
{
    if (get_exposure() <= 1)
        __real_pthread_rwlock_rdlock(&fork_lock);
    set_exposure(0);
}

void forks_allow(void)
{
    if (get_exposure() != 1)
        __real_pthread_rwlock_unlock(&fork_lock);
    set_exposure(0);
}

void forks_allow_between_locks(void)
{
    if (set_exposure(1))
        __real_pthread_rwlock_unlock(&fork_lock);
}

static void before_locking(void)
{
    uintptr_t old = get_exposure();
    if (old && set_exposure(old + 1) && old == 1)
        __real_pthread_rwlock_rdlock(&fork_lock);
}

static void after_unlocking(void)
{
    uintptr_t old = get_exposure();
    if (old > 1 && set_exposure(old - 1) && old == 2)
        __real_pthread_rwlock_unlock(&fork_lock);
}

/* The linker sends this library's calls here, LLVM's among them. A guard is the lock of a C++ static variable. */
#define WRAP(name, parameters, arguments, before, after)    \
    int __real_##name parameters, __wrap_##name parameters; \
    int __wrap_##name parameters                            \
    {                                                       \
        before;                                             \
        int result = __real_##name arguments;               \
        after;                                              \
        return result;                                      \
    }

WRAP(pthread_mutex_lock, (pthread_mutex_t * lock), (lock), before_locking(), )
WRAP(pthread_mutex_unlock, (pthread_mutex_t * lock), (lock), , after_unlocking())
WRAP(pthread_rwlock_rdlock, (pthread_rwlock_t * lock), (lock), before_locking(), )
WRAP(pthread_rwlock_wrlock, (pthread_rwlock_t * lock), (lock), before_locking(), )
WRAP(pthread_rwlock_unlock, (pthread_rwlock_t * lock), (lock), , after_unlocking())
WRAP(pthread_once, (pthread_once_t * once, void (*function)(void)), (once, function), before_locking(),
     after_unlocking())
WRAP(__cxa_guard_acquire, (void *guard), (guard), before_locking(), if (!result) after_unlocking())

void __real___cxa_guard_release(void *guard), __wrap___cxa_guard_release(void *guard);
void __wrap___cxa_guard_release(void *guard)
{
    __real___cxa_guard_release(guard);
    after_unlocking();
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
