/* The limits that the process's control groups, version 1 or 2, put on it. UINT64_MAX means none. */
#pragma once
#include <stdint.h>

struct cgroup_limits {
    uint64_t cpus; /* the quota, rounded up */
    uint64_t memory;
};

struct cgroup_limits cgroup_limits(void);
