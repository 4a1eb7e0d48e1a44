/* The compiler's threads. They take no signals, and run on any CPU that the process may use, whoever starts them. */
#pragma once
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* Until this is called, a thread has the CPUs of its starter. The set must last. */
void threads_may_use(const cpu_set_t *cpus);

/* The system takes a spinning worker's core for a busy one, and would as soon put a new thread beside a launch. */
enum first_cpu { STARTERS_CPU, ANOTHER_CPU };

/* The thread keeps to `first` until it calls thread_roam. */
bool thread_start(pthread_t *thread, enum first_cpu first, size_t stack_size, void *(*function)(void *), void *data);
void thread_roam(void);
