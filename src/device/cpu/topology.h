/* The CPUs that the process may use, dealt out to the root device's compute units. */
#pragma once
#include "core/device.h"

#include <pthread.h>

enum { MAX_UNITS = 1024 };

/* Keeps a thread on a compute unit's CPUs. */
void topology_bind(pthread_t thread, cl_uint unit);

/* Whether there are more compute units than CPUs. */
bool topology_shares_cpus(void);

/* The compute unit that has the CPU on which the caller runs, or unit 0. */
cl_uint topology_current_unit(void);
