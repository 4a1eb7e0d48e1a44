/* Holds the driver against the reference. */
#pragma once
#include "generator/tree.h"

enum verdict { RIGHT, WRONG, REFUSED = 3 };

/* Says on stderr what went amiss. The driver may also crash, so these belong in a child process. */
enum verdict try_on_driver(const struct program *p);
unsigned driver_sub_group_size(void);
