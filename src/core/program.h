/* A program: what it was created from, and its latest build for each device. */
#pragma once
#include "core/build.h"

#include <pthread.h>

struct _cl_program {
    struct object base;
    cl_context context;
    cl_device_id *devices;
    cl_uint device_count;

    /* What it was created from. Binaries are with their devices, and a linked program has none. */
    enum input_kind input_kind;
    struct bytes input;

    pthread_mutex_t *lock; /* guards what follows: see core/fork.h */
    struct specialization *specializations;
    size_t specialization_count;
    unsigned attached_kernels, running_builds;
    uint64_t *faults; /* that checked code has reported */
    size_t fault_count;
    struct {
        struct build *given, *latest; /* either may be NULL */
    } builds[];                       /* one for each device */
};

/* Some of a program's or a context's devices. */
struct device_list {
    const cl_device_id *items;
    cl_uint count;
};

/* Takes over `input`, which came from malloc, even when it fails. */
cl_int program_create(cl_program *result, cl_context context, struct device_list devices, enum input_kind input_kind,
                      struct bytes input);

/* The place of a device in the program's list, or -1. */
int program_device_index(cl_program program, cl_device_id device);

/* Copies a binary for the device at that place of a new program. */
cl_int program_give_binary(cl_program program, cl_uint place, struct bytes binary, enum module_kind kind);

/* These need the lock, or an attachment. Each may return NULL. */

/* The device's latest build or, failing that, that of the nearest device that it is a part of. */
const struct build *program_latest_build(cl_program program, cl_device_id device);

/* That build if it made a binary, else the binary that was given for the device. */
struct build *program_binary(cl_program program, cl_device_id device);

/* That of the first device that has one. */
const struct module *program_first_executable(cl_program program);

cl_int program_specialize(cl_program program, struct specialization constant);

/* Builds an object or an executable from the program's input. Returns CL_INVALID_OPERATION while kernels are attached
 * or another build runs for one of the devices; otherwise the outcome is in `*status`. */
cl_int program_build(cl_program program, struct device_list devices, const char *options, enum module_kind output,
                     const struct header *headers, size_t header_count, enum build_status *status);

/* Builds a new program from objects and libraries. It leaves out the devices for which no input is either, and returns
 * CL_INVALID_OPERATION if only some are, or if no device is left. */
cl_int program_link(cl_program program, const char *options, const cl_program *inputs, size_t count,
                    enum build_status *status);

/* Pins the program's executables, which no build replaces until as many calls of program_detach, and returns the first.
 * Returns NULL, and pins nothing, if there is none or a build runs. A kernel object attaches once, and also holds a
 * reference to the program. */
const struct module *program_attach(cl_program program);
void program_detach(cl_program program);

/* Returns NULL if the executable has no kernel of that name. */
const struct kernel_description *program_find_kernel(const struct module *executable, const char *name);

/* Whether an attached program's other executables have the first one's kernel too, with the same parameters. */
bool program_agrees_on(cl_program program, const struct kernel_description *kernel);

/* Starts to make the code for a launch that is yet to run. */
void program_prepare_code(const struct kernel_description *kernel, const struct launch_facts *facts);

/* Called before each leg of a launch of an attached program's kernel, on any thread. May wait for the compiler. */
struct selection program_select_code(const struct kernel_description *kernel, const struct launch_facts *facts);

/* Called after a leg whose selection has a `leg_time`. */
void program_report_lap(const struct kernel_description *kernel, const struct launch_facts *facts,
                        const struct lap *lap);

/* Remembers a fault of checked code by a number. Returns false if it was known. */
bool program_note_fault(cl_program program, uint64_t fault);
