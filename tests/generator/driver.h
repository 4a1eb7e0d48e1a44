/* Holds the driver against the reference. */
#pragma once
#include "generator/tree.h"

enum verdict { RIGHT, WRONG, REFUSED = 3 };

/* Says on stderr what went amiss. The driver may also crash, so these belong in a child process. */
struct rules driver_rules(void);
void driver_build(const struct program *programs, unsigned count);
enum verdict driver_try(const struct program *p); /* one of those last built */
