/* Binary semaphores. A command that waits for one stays running, without a thread, until a signal completes it. */
#pragma once
#include "core/context.h"

struct _cl_semaphore_khr {
    struct object base;
    cl_context context;
    cl_device_id device;
    struct properties properties;

    /* Under the context's lock. Signals are counted, so that one that overtakes a wait is not lost. */
    unsigned signals;
    bool has_failed; /* the command that gave the latest signal did */
    struct semaphore_entry *waiters;
};

/* The semaphores of one command, which runs at most once. */
struct semaphore_list {
    struct object base;
    cl_context context;
    bool owes_signals; /* if it never runs, it fails those who wait rather than leave them waiting */
    cl_event waiter;
    cl_int status;
    cl_uint unmet, count;
    struct semaphore_entry {
        cl_semaphore_khr semaphore;
        struct semaphore_list *list;
        struct semaphore_entry *next;
    } entries[];
};

/* The list of properties is `properties_size` bytes long. */
cl_int semaphore_create(cl_semaphore_khr *result, cl_context context, cl_device_id device,
                        const cl_semaphore_properties_khr *properties, size_t properties_size);
bool semaphore_is_signalled(cl_semaphore_khr semaphore);

/* Returns NULL when out of memory. */
struct semaphore_list *semaphore_list_create(cl_uint count, const cl_semaphore_khr *semaphores);

/* These return what device_run does. */
cl_int semaphores_signal(struct semaphore_list *list);
cl_int semaphores_wait(struct semaphore_list *list, cl_event event);
