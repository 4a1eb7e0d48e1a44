/* Cuts the parts that become separate objects out of an executable's portable IR.
 *
 * Program-scope variables that can change exist once, in an object of their own, whose VARIABLES_TABLE lists
 * them. A kernel knows the Nth as the external symbol VARIABLE_PREFIX N.NAME, and has its own copy of constant
 * data. */
#pragma once
#include "compiler/store/interface.h"
#include "compiler/support/job.h"

#define VARIABLES_TABLE "charcl.variables"
#define VARIABLE_PREFIX "charcl.variable."

/* A row of the table. The last has no address. */
struct shared_variable {
    void *address;
    uint64_t size;
    const char *name, *host_name; /* either may be empty */
};

/* Both return NULL, with a log, on failure. */
LLVMModuleRef extract_kernel(struct job *job, struct bytes binary, const struct interface *interface, uint32_t index);
LLVMModuleRef extract_variables(struct job *job, struct bytes binary);

/* Gives the interface of a program with very many kernels its `parts`. */
void divide_program(struct job *job, struct bytes binary, struct interface *interface);
