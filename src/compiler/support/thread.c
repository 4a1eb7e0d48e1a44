#include "compiler/support/thread.h"

#include <errno.h>
#include <signal.h>

enum { GUARD_SIZE = 1 << 20 };

static const cpu_set_t *_Atomic allowed;

void threads_may_use(const cpu_set_t *cpus)
{
    allowed = cpus;
}

static int create(pthread_t *thread, size_t stack_size, const cpu_set_t *cpus, void *(*function)(void *), void *data)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_attr_setguardsize(&attributes, GUARD_SIZE);
    if (cpus)
        pthread_attr_setaffinity_np(&attributes, sizeof *cpus, cpus);
    int error = pthread_create(thread, &attributes, function, data);
    pthread_attr_destroy(&attributes);
    return error;
}

static const cpu_set_t *choose_cpus(enum first_cpu first, cpu_set_t *chosen)
{
    if (!allowed)
        return NULL;
    CPU_ZERO(chosen);
    CPU_SET(sched_getcpu(), chosen);
    CPU_AND(chosen, chosen, allowed);
    if (first == ANOTHER_CPU)
        CPU_XOR(chosen, chosen, allowed);
    return CPU_COUNT(chosen) ? chosen : allowed;
}

bool thread_start(pthread_t *thread, enum first_cpu first, size_t stack_size, void *(*function)(void *), void *data)
{
    cpu_set_t cpus;
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous); /* for it to inherit: a full disk can raise a signal too */
    int error = create(thread, stack_size, choose_cpus(first, &cpus), function, data);
    if (error && error != EAGAIN) /* those CPUs have been taken away, or a sandbox forbids choosing any */
        error = create(thread, stack_size, NULL, function, data);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return !error;
}

void thread_roam(void)
{
    if (allowed)
        sched_setaffinity(0, sizeof *allowed, allowed);
}
