/* Portable IR is what a program binary holds: Clang's unoptimized output for spir64, with no built-in linked yet. */
#pragma once
#include "compiler/support/job.h"

/* Named metadata that marks a module built with -g. */
#define DEBUGGED_METADATA "charcl.debugged"

struct bytes portable_write(struct job *job, LLVMModuleRef module, enum module_kind kind);

/* Reads and verifies bitcode from outside. Returns NULL, with a log, if it is unfit. */
LLVMModuleRef portable_parse(struct job *job, struct bytes bitcode);

/* Reads a binary that has been parsed before. Each function's body is read only when the linker wants it. */
LLVMModuleRef portable_open(struct job *job, struct bytes binary);

/* Merges intact binaries into one module. */
LLVMModuleRef portable_link(struct job *job, const struct bytes *binaries, size_t count);
