/* Loads object files into this process, with ORC. */
#pragma once
#include "compiler/lower/extract.h"

/* An object's memory. It has a JIT to itself, so that no names can clash and unloading leaves nothing behind. */
typedef struct LLVMOrcOpaqueLLJIT *loaded_object;

/* Returns the address of `symbol`, or NULL and a log. `variables` is the program's VARIABLES_TABLE, if it has one. */
void *load_object(struct job *job, struct bytes object, const char *symbol, const struct shared_variable *variables,
                  loaded_object *loaded);
void unload_object(loaded_object loaded);
