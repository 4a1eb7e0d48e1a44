/* What keeps the compiler usable in a forked child, which has none of the parent's other threads. */
#pragma once
#include <pthread.h>
#include <stdatomic.h>

/* A fork waits for threads that are between these two, so that no child inherits a held lock of LLVM's. */
void forks_hold_off(void);
void forks_allow(void);

/* For long work between those two: until either is called, this thread holds forks off only while it holds a lock. */
void forks_allow_between_locks(void);

/* A mutex that may be held across a compilation. A forked child finds it open, so what it guards must be whole at
 * every moment. Zeroed, it is ready. */
struct long_lock {
    pthread_mutex_t mutex;
    atomic_uint generation;
};

void long_lock(struct long_lock *lock);
void long_unlock(struct long_lock *lock);
