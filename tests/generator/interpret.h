/* The reference: runs a launch one work-item at a time, and shares nothing with the driver. */
#pragma once
#include "generator/memory.h"

struct fault {
    enum fault_kind kind;
    struct node *node, *statement;
};

/* Leaves the results where memory.h says. */
struct fault interpret(const struct program *p, const struct launch *launch);

/* The first fault in any of the program's launches. */
struct fault find_fault(const struct program *p);
