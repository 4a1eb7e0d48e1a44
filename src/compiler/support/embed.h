/* Files that are part of the compiler library. */
#pragma once
#include <stdint.h>

/* Defines NAME and NAME_end around the bytes of a file. The build must make the object depend on that file. */
#define EMBED(name, path)                                                                                       \
    __asm__(".pushsection .rodata\n.balign 16\n" #name ":\n.incbin \"" path "\"\n" #name "_end:\n.popsection"); \
    extern const char name[] __attribute__((visibility("hidden"))), name##_end[] __attribute__((visibility("hidden")))
#define EMBEDDED_SIZE(name) ((uintptr_t)name##_end - (uintptr_t)name)
