/* The compiler's threads. They take no signals, and run on any CPU that the process may use, whoever starts them. */
#pragma once
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* Until this is called, a thread has the CPUs of its starter. The set must last. */
void threads_may_use(const cpu_set_t *cpus);

bool thread_start(pthread_t *thread, size_t stack_size, void *(*function)(void *), void *data);
