/* What keeps objects usable in a forked child, which has none of the parent's other threads. */
#pragma once
#include <pthread.h>

/* How many forks made this process. */
extern unsigned process_generation;

/* A mutex that is never held across a fork. Objects share a few of them, so nothing may be locked or called back while
 * one is held. */
pthread_mutex_t *fork_safe_lock(void);
