/* Running checked code (compiler/check/abi.h). */
#pragma once
#include "device/cpu/launch.h"

/* Runs all of the launch's groups, in such a way that every run makes the same reports. The box has all but its
 * position. A fault sets the launch's status. */
void check_launch(struct launch *launch, const struct kernel_code *code, const struct box *box);

/* Call before a copy, a fill, a map or an unmap; any other command passes. Returns false if it must not run. */
bool check_transfer(cl_event event, const struct command *cmd);
