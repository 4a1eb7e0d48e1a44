/* From an executable's portable IR to machine code. */
#pragma once
#include "compiler/driver/pipeline.h"
#include "compiler/store/interface.h"
#include "compiler/support/job.h"

struct generation {
    struct bytes binary;
    const struct interface *interface;
    uint32_t kernel; /* an index into the interface */
    const struct recipe *recipe;
    const struct remarks *remarks;  /* or NULL */
    const struct stage_hook *hook;  /* or NULL */
    const struct processor *target; /* or NULL for the host; there can be no product for another */
    bool is_detailed;               /* see struct remarks */
    enum product { PRODUCT_OBJECT, PRODUCT_ASSEMBLY, PRODUCT_NONE } product;
    struct code_layout layout;  /* a result */
    struct proposals proposals; /* likewise */
};

/* Both give their product in the job's arena, or no data and a log. */
struct bytes generate_kernel(struct job *job, struct generation *generation);
struct bytes generate_variables(struct job *job, struct bytes binary);

/* The symbol of a kernel's entry, which debuggers and profilers show. */
const char *entry_symbol(struct job *job, const struct kernel_description *kernel);
