/* The little that we need of LLVM and that its C interface lacks. */
#pragma once
#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The handler must not return. */
void llvm_on_no_memory(void (*handler)(void));

/* A readable form of a function's name, which the caller frees. */
char *llvm_demangle(const char *name);

#ifdef __cplusplus
}
#endif
