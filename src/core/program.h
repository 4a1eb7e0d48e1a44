/* A program: what it was created from, and the module that its last build made. All its devices share that module. */
#pragma once
#include "compiler/compiler.h"
#include "core/object.h"

#include <pthread.h>

struct _cl_program {
    struct object base;
    cl_context context;
    cl_device_id *devices;
    cl_uint device_count;

    /* What it was created from. A linked program's input is empty. */
    enum input_kind input_kind;
    struct bytes input;

    pthread_mutex_t lock; /* guards what follows */
    struct specialization *specializations;
    size_t specialization_count;
    cl_build_status status;
    bool *built_for; /* for each device, whether `status` applies to it */
    char *options, *log;
    struct module *module;
    unsigned attached_kernels;
};

/* Pins the program's executable, which no build replaces until as many calls of program_detach. Returns NULL, and
 * pins nothing, if there is none. A kernel object attaches once, and also holds a reference to the program. */
const struct module *program_attach(cl_program program);
void program_detach(cl_program program);

/* Returns NULL if the executable has no kernel of that name. */
const struct kernel_description *program_find_kernel(const struct module *executable, const char *name);

/* Called as a launch of an attached program's kernel starts, on any thread. May compile; returns NULL if that fails. */
const struct kernel_code *program_select_code(const struct kernel_description *kernel,
                                              const struct launch_facts *facts);

/* Called with the processor time that a launch, or a part of one, spent in code that `wants_timing`. */
void program_time_spent(const struct kernel_description *kernel, uint64_t nanoseconds);
