/* The device interface: what the core asks of the hardware. src/device/cpu implements it. */
#pragma once
#include "core/object.h"

struct command;

/* What the root device and its sub-devices have in common. */
struct hardware {
    char name[64], vendor[32];
    cl_uint vendor_id, megahertz, vector_bytes, cache_line;
    cl_ulong cache_size, memory_size, max_allocation;
};

struct _cl_device_id {
    struct object base;
    cl_device_type type;
    const struct hardware *hardware;
    cl_uint first_unit, unit_count; /* compute units are numbered so that neighbours share caches */
    cl_device_id parent;            /* NULL for the root device */
    cl_device_partition_property *partition;
    size_t partition_size;
};

/* The whole CPU, found at the first call. NULL if that failed. */
cl_device_id device_root(void);

/* A number that two compute units have in common if they share the domain; -1 if the hardware has none such. */
int device_domain_of(cl_uint unit, cl_device_affinity_domain domain);

/* Work for one of the device's threads. */
struct task {
    struct task *next;
    cl_device_id device;
    void (*run)(struct task *);
};

/* Has the task run soon. It must stay valid, and not be posted again, until `run` is called. */
void device_post(struct task *task);

/* Whether the calling thread, one of the application's, is fit to run the device's commands. */
bool device_accepts_help(cl_device_id device);

/* Whether a command takes less time than handing it to another thread would, and calls no code of the application. */
bool device_runs_at_once(const struct command *cmd);

/* Runs a command for `event` on the calling thread, with the help of others if it is large. Returns CL_COMPLETE,
 * an error, or CL_RUNNING if the command lives on and event_complete will be called for it. */
cl_int device_run(cl_event event, const struct command *cmd);
