/* A pointer for each thread. Not _Thread_local, whose first use in a loaded library aborts when out of memory. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

struct thread_slot {
    pthread_key_t key;
    bool exists;
};

/* `forget`, if not NULL, is called with a thread's value as the thread ends. */
static inline void thread_slot_create(struct thread_slot *slot, void (*forget)(void *))
{
    slot->exists = !pthread_key_create(&slot->key, forget);
}

static inline void *thread_slot_get(const struct thread_slot *slot)
{
    return slot->exists ? pthread_getspecific(slot->key) : NULL;
}

/* If this fails, the thread's value stays NULL. */
static inline bool thread_slot_set(const struct thread_slot *slot, void *value)
{
    return slot->exists && !pthread_setspecific(slot->key, value);
}
