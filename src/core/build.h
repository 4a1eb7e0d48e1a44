/* What a program is for one device: the outcome of a build, or a binary that the application gave. Devices that were
 * built for together share one, unless it has program-scope variables. Once it has ended, it never changes. */
#pragma once
#include "compiler/compiler.h"
#include "core/object.h"

struct build {
    struct object base;
    cl_build_status status;
    char *log;             /* or NULL */
    struct module *module; /* or NULL */
    struct bytes binary;   /* or no data */
    enum module_kind kind; /* of the binary */
    char options[];
};

/* These return NULL when out of memory. */
struct build *build_begin(const char *options);
struct build *build_from_binary(struct bytes binary, enum module_kind kind);

/* Takes over the result's module and log. */
void build_end(struct build *build, struct build_result result);

/* Accepts NULL, and returns it unless the build made an executable. */
static inline const struct module *build_executable(const struct build *build)
{
    return build && build->module && build->kind == MODULE_EXECUTABLE ? build->module : NULL;
}
