/* The compiler is a library of its own, so that a program that builds nothing never loads LLVM. */
#pragma once
#include "compiler/compiler.h"

/* Loads it at the first call. Returns NULL if that fails; CHARCL_LOG=1 then says why. */
const struct compiler *compiler_get(void);
/* The same, but a failure leaves its reason in `fault`, as a build log that the caller frees. */
const struct compiler *compiler_get_or_explain(char **fault);
