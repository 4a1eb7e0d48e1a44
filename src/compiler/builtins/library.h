/* The built-in functions, compiled from the .cl files of this folder while the driver is built. */
#pragma once
#include <llvm-c/Types.h>
#include <stdbool.h>

/* Whether the library defines a function of this (mangled) name. */
bool builtins_define(const char *name);
LLVMTypeRef builtins_type(LLVMContextRef context, const char *name); /* of a function, or NULL if there is none */

/* Defines every built-in that a spir64 module declares, and those that they need in turn. A function that the module
 * defines itself keeps its body. */
bool builtins_link(LLVMModuleRef module);
