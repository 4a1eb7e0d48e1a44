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
    _Atomic cl_int status; /* an error stops the launch */
    struct children children;
};

/* Stops the launch, tells its context why, and returns false. */
bool launch_fail(struct launch *launch, const char *message);

/* Returns what device_run does, when every work-item has run. */
cl_int launch_run(cl_event event, const struct launch_command *cmd);
