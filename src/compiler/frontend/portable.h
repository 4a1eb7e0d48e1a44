/* Portable IR is what a program binary holds: Clang's unoptimized output for spir64, with no built-in linked yet. */
#pragma once
#include "compiler/support/job.h"

/* Named metadata that marks a module built with -g. */
#define DEBUGGED_METADATA "charcl.debugged"

/* On each function that was built with -cl-denorms-are-zero. A kernel's holds for all that it calls. */
#define FLUSHING_ATTRIBUTE "charcl-flushes-denormals"

/* What a kernel from SPIR-V may have beyond Clang's metadata. */
#define FROM_SPIRV_METADATA "charcl.from_spirv"
#define SUB_GROUP_COUNT_METADATA "charcl.sub_group_count"
#define MAX_SIZES_METADATA "charcl.max_sizes" /* of each argument's buffer, or zero */

/* A variable's second name, by which the host knows it. */
#define HOST_NAME_METADATA "charcl.host_name"

/* A kernel is a stub, which calls its body under a name with this prefix. */
#define KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_"

struct bytes portable_write(struct job *job, LLVMModuleRef module, enum module_kind kind);

/* Logs what is wrong with a module, if anything is. */
bool portable_verify(struct job *job, LLVMModuleRef module);

/* Reads and verifies bitcode from outside. Returns NULL, with a log, if it is unfit. */
LLVMModuleRef portable_parse(struct job *job, struct bytes bitcode);

/* Reads a binary that has been parsed before. Each function's body is read only when the linker wants it. */
LLVMModuleRef portable_open(struct job *job, struct bytes binary);

/* Merges intact binaries into one module. */
LLVMModuleRef portable_link(struct job *job, const struct bytes *binaries, size_t count);
