/* Checked code, in two passes. mark.c notes what inlining would hide; instrument.c then makes the item function call
 * the device (abi.h), with the help of origins.c and sites.c. */
#pragma once
#include "compiler/check/abi.h"
#include "compiler/lower/lower.h"

/* Calls that stand between the two passes. */
#define ARGUMENT_MARK "charcl.check.argument" /* pointer (pointer, i32 object) */
#define ARRIVE_MARK "charcl.check.arrive"     /* (i32 fences) */
#define DEPART_MARK "charcl.check.depart"
#define SUB_GROUP_MARK "charcl.check.sub_group" /* (i32 fences, i64 lanes) */

/* Metadata on a copy that the author wrote: it is of one object, which may have padding. */
#define WHOLE_COPY_MARK "charcl.whole"

struct checking {
    const struct kernel_description *kernel;
    const struct ir *ir;
    struct code_layout *layout; /* gets what the device must know of the objects */
    struct map is_authors;      /* the program's own globals, as opposed to the built-ins' */
    struct list constants;      /* those of them that are hidden from constant folding meanwhile */
    bool has_stub;              /* the kernel only calls its body, as Clang makes kernels and blocks do */
    bool names_memory_orders;   /* the kernel calls an atomic function with an explicit order */

    struct map origins;    /* a pointer -> its check_origin */
    struct list variables; /* the allocas and globals that are origins, in the order of their numbers */

    Value site_table;
    struct list sites;
    struct map source_lines; /* a file -> a list of its lines */
};

struct checking *mark_for_checks(const struct ir *ir, const struct kernel_description *kernel);
void add_checks(struct checking *c, const struct item *item, struct code_layout *layout);

/* An i64 that is valid wherever the pointer is. May move the builder. */
Value origin_of(struct checking *c, Value pointer);
Value trusted_origin(const struct checking *c);

/* The number of the object that an origin always stands for, or -1. */
int64_t origin_object(Value origin);

/* Of an alloca or a global. */
Type variable_type(Value variable);
uint64_t variable_size(const struct ir *ir, Value variable);

/* These return the address of the struct. */
Value add_site(struct checking *c, Value inst, struct check_site site);
Value describe_variable(const struct checking *c, Value variable, unsigned object);

void finish_sites(struct checking *c);
