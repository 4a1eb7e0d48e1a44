/* Devices, and what the core asks of the hardware. */
#pragma once
#include "base/processor.h"
#include "core/object.h"

#include <sched.h>

struct command;
struct launch_command;

/* What the root device and its sub-devices have in common. */
struct hardware {
    char name[64];
    cl_uint megahertz, cache_line;
    cl_ulong cache_size, memory_size, max_allocation;
    cl_uint cpus, caches; /* that the process may use; the caches are of the last level, and of that size */
    struct processor processor;
};

/* Of a work-group's size. */
size_t preferred_multiple(const struct hardware *hardware);

/* A run of compute units, which are numbered so that neighbours share caches. */
struct units {
    cl_uint first, count;
};

struct _cl_device_id {
    struct object base;
    cl_device_type type;
    const struct hardware *hardware;
    struct units units;
    cl_device_id parent; /* NULL for the root device */
    cl_device_partition_property *partition;
    size_t partition_size;
};

void device_init_root(cl_device_id root, const struct hardware *hardware, cl_uint unit_count);
cl_int device_create_part(cl_device_id *result, cl_device_id parent, struct units units,
                          const cl_device_partition_property *partition, size_t partition_size);

/* The last-level caches of its units together, or more than any launch needs if hwloc knows of none. */
static inline uint64_t device_cache_size(cl_device_id device)
{
    const struct hardware *hardware = device->hardware;
    cl_uint units = device->units.count < hardware->cpus ? device->units.count : hardware->cpus;
    uint64_t size = (units * hardware->caches + hardware->cpus - 1) / hardware->cpus * hardware->cache_size;
    return size ? size : UINT64_MAX;
}

/* Whether it is `whole` itself or one of its parts, at any depth. */
static inline bool device_is_within(cl_device_id device, cl_device_id whole)
{
    while (device && device != whole)
        device = device->parent;
    return device;
}

/* How many of the device's units, from the one at `place` on, share the domain. Zero if the hardware has none such. */
cl_uint device_domain_size(cl_device_id device, cl_uint place, cl_device_affinity_domain domain);

/* The domains that divide the device into more than one part. */
cl_device_affinity_domain device_domains(cl_device_id device);

/* The rest is implemented by src/device/cpu. */

/* The whole CPU, found at the first call. NULL if that failed. */
cl_device_id device_root(void);

/* The CPUs of all its compute units. */
void device_allowed_cpus(cpu_set_t *cpus);

/* A number that two compute units have in common if they share the domain; -1 if the hardware has none such. */
int device_domain_of(cl_uint unit, cl_device_affinity_domain domain);

/* Asks for each part of untouched memory to lie on the NUMA node whose units get that part of a launch or a copy. */
void device_place(cl_device_id device, void *data, size_t size);

/* Copies at once, with the help of the device's threads if that pays. */
void device_copy(cl_device_id device, void *dst, const void *src, size_t size);

/* Work for one of the device's threads. */
struct task {
    struct task *next;
    struct units units; /* whose workers may run it */
    void (*run)(struct task *);
};

/* Has the task run soon. It must stay valid, and not be posted again, until `run` is called. */
void device_post(struct task *task);

/* Whether the calling thread, one of the application's, is fit to run the device's commands. */
bool device_accepts_help(cl_device_id device);

/* Whether a command takes less time than handing it to another thread would, and calls no code of the application. */
bool device_runs_at_once(const struct command *cmd);

/* Starts to make the code for a launch, so that this overlaps with the commands before it. */
void device_prepare_launch(cl_device_id device, const struct launch_command *cmd);

/* Runs a command for `event` on the calling thread, with the help of others if it is large. Returns CL_COMPLETE,
 * an error, or CL_RUNNING if the command lives on and event_complete will be called for it. */
cl_int device_run(cl_event event, const struct command *cmd);
