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
    enum module_kind binary_kind; /* of an INPUT_BINARY */

    pthread_mutex_t *lock; /* guards what follows: see core/fork.h */
    struct specialization *specializations;
    size_t specialization_count;
    cl_build_status status;
    bool *built_for; /* for each device, whether `status` applies to it */
    char *options, *log;
    struct module *module;
    unsigned attached_kernels;
    uint64_t *faults; /* that checked code has reported */
    size_t fault_count;
};

#define is_program(handle) object_is(handle, OBJECT_PROGRAM)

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

/* The program's binary, or no data. The caller holds the lock. */
struct bytes program_binary(cl_program program, enum module_kind *kind);

cl_int program_specialize(cl_program program, struct specialization constant);

/* Builds an object or an executable from the program's input. Returns CL_INVALID_OPERATION while kernels are attached
 * or another build runs; otherwise the outcome is in `*status`. */
cl_int program_build(cl_program program, struct device_list devices, const char *options, enum module_kind output,
                     const struct header *headers, size_t header_count, enum build_status *status);

/* Builds a new program from objects and libraries. Returns CL_INVALID_OPERATION if an input is neither. */
cl_int program_link(cl_program program, const char *options, const cl_program *inputs, size_t count,
                    enum build_status *status);

/* Pins the program's executable, which no build replaces until as many calls of program_detach. Returns NULL, and
 * pins nothing, if there is none. A kernel object attaches once, and also holds a reference to the program. */
const struct module *program_attach(cl_program program);
void program_detach(cl_program program);

/* Returns NULL if the executable has no kernel of that name. */
const struct kernel_description *program_find_kernel(const struct module *executable, const char *name);

/* Called before each leg of a launch of an attached program's kernel, on any thread. May wait for the compiler. */
struct selection program_select_code(const struct kernel_description *kernel, const struct launch_facts *facts);

/* Called after a leg whose selection `wants_timing`. */
void program_report_lap(const struct kernel_description *kernel, const struct launch_facts *facts,
                        const struct lap *lap);

/* Remembers a fault of checked code by a number. Returns false if it was known. */
bool program_note_fault(cl_program program, uint64_t fault);
