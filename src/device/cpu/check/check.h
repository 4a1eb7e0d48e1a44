/* Running checked code (compiler/check/abi.h). */
#pragma once
#include "device/cpu/launch.h"

/* Runs the launch's groups on this thread, one after another, so that every run makes the same reports. The box has
 * all but its position. A fault sets the launch's status. */
void check_launch(struct launch *launch, const struct kernel_code *code, struct box *box);
