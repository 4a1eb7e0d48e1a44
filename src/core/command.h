/* A command is an immutable value. An event or a command-buffer copies it, retains what it refers to, and releases
 * that later; status and progress live in the event, so one value can run many times.
 *
 * To add a kind:
 *  1. Give it a name and a member below. Keep the member small: anything of variable size goes in an
 *     OBJECT_INTERNAL object, which the entry point releases after submitting.
 *  2. List the objects that it refers to in visit_refs (core/command.c).
 *  3. Run it in device_run, and say in device_runs_at_once whether it is brief (device/cpu/run.c). To spread a large
 *     command over the cores, cut it into pieces and call pool_split (device/cpu/pool.h), which returns when all are
 *     done.
 * A command with nothing to do on a device that shares the host's memory, such as a map, is a COMMAND_NOTHING. */
#pragma once
#include "compiler/abi.h"
#include "core/object.h"
#include "core/region.h"

enum command_kind {
    COMMAND_NOTHING,
    COMMAND_LAUNCH,
    COMMAND_NATIVE,
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_REPLAY,
    COMMAND_SIGNAL,
    COMMAND_WAIT,
};

struct launch_command {
    cl_kernel kernel;
    const struct module *executable; /* the device's, and the kernel as that has it */
    const struct kernel_description *description;
    struct arguments *arguments;
    struct ndrange range;
    cl_command_queue default_queue;    /* on the device, as it was at the enqueue; or NULL */
    const struct arguments *inherited; /* a child kernel's: those of its first ancestor, which outlasts it */
};

/* What a map or an unmap is about, for checked mode. An unmap has only the first. */
struct mapped {
    char *data;
    size_t size;
    cl_map_flags flags;
};

struct command {
    enum command_kind kind;
    union {
        struct {
            struct object *held; /* by COMMAND_NOTHING, until it completes; may be NULL */
            struct mapped mapped;
        };
        struct launch_command launch;
        struct native_call *native;
        struct copy copy;
        struct fill fill;
        struct recording *replay;
        struct semaphore_list *semaphores; /* to signal, or to wait for */
    };
};

/* A host function and the copy of its argument block. */
struct native_call {
    struct object base;
    void (*function)(void *);
    void *block;
    cl_uint memory_count;
    struct object *memory[];
};

void command_retain(const struct command *cmd);
void command_release(const struct command *cmd);
