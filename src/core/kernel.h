/* A kernel object and the values of its arguments. */
#pragma once
#include "compiler/compiler.h"
#include "core/context.h"
#include "core/spares.h"

/* One argument's value, checked and in the form that the launch ABI wants. */
struct arg_value {
    const void *bytes; /* NULL for `word` */
    uint64_t word;     /* an address, a sampler's bits, or a local argument's size */
    struct object *object;
    struct extent extent;
};

/* Commands share a kernel's arguments, which are copied if they are changed meanwhile. */
struct arguments {
    struct object base;
    cl_kernel kernel; /* not retained: whoever holds the arguments holds the kernel for longer */
    cl_uint unset_count;
    size_t local_size;        /* of all local arguments, or SIZE_MAX */
    size_t padded_local_size; /* as they are laid out */
    char *block;
    struct extent *extents;
    struct arg_slot {
        struct object *object; /* not retained, as the specification demands; commands do that */
        size_t local_size;
        bool is_set;
    } slots[];
};

struct _cl_kernel {
    struct object base;
    cl_context context;
    cl_program program;
    const struct kernel_description *description; /* in any one executable: all have the same parameters */
    struct arguments *arguments;
    struct spares spare_arguments;
    _Atomic float checked_item_time; /* in the latest checked launch, in nanoseconds on one thread; or zero */
    atomic_bool has_failed_trial;    /* see device/cpu/check/trial.c */
    _Atomic float item_time;         /* nanoseconds for each work-item in the latest launch; zero if unknown */
};

/* The description is of one of the program's executables, which the caller has attached. */
cl_int kernel_create(cl_kernel *result, cl_program program, const struct kernel_description *description);
cl_int kernel_clone(cl_kernel *result, cl_kernel source);
cl_int kernel_set_argument(cl_kernel kernel, cl_uint index, const struct arg_value *value);

/* The kernel as one of its program's executables has it. */
const struct kernel_description *kernel_description_in(cl_kernel kernel, const struct module *executable);

/* With its local arguments as they are now. */
size_t kernel_local_size(const struct kernel_description *description, const struct arguments *arguments);

/* Returns NULL when out of memory. */
struct arguments *arguments_copy(const struct arguments *source);

/* For arguments that nothing else refers to. */
void arguments_set(struct arguments *arguments, cl_uint index, const struct arg_value *value);
