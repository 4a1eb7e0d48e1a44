/* Running a kernel over an NDRange. */
#pragma once
#include "compiler/kernel.h"
#include "core/children.h"

/* What box.launch points to. */
struct launch {
    cl_event event;
    const struct launch_command *command;
    const struct kernel_description *kernel;
    struct launch_facts facts;
    size_t local_args_size;
    _Atomic float *item_time; /* remembered from launch to launch: nanoseconds for each work-item, or zero */
    _Atomic cl_int status;    /* an error stops the launch */
    struct children children;
};

/* Returns when every work-item has run, with the final `status`. */
cl_int launch_run(struct launch *launch);

cl_int launch_run_command(cl_event event, const struct launch_command *cmd);
