/* What the compiler tells a kernel's author. */
#pragma once
#include "compiler/support/ir.h"

struct remarks {
    void (*say)(void *context, const char *line);
    void *context;
    bool is_detailed;   /* of the lines that are fast too */
    const char *kernel; /* its name */
};

/* Says something about the source line of `inst`, or about the kernel if that is NULL. `remarks` may be NULL. */
__attribute__((format(printf, 3, 4))) void remark(const struct remarks *remarks, Value inst, const char *format, ...);
