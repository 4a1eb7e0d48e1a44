/* Build options, as applications spell them. */
#pragma once
#include "compiler/support/containers.h"

enum option_stage { FOR_COMPILER = 1, FOR_LINKER = 2 };

enum option_flag {
    OPTION_DEBUG = 1 << 0,
    OPTION_NO_OPTIMIZATION = 1 << 1,
    OPTION_UNIFORM_GROUPS = 1 << 2,
    OPTION_UNSAFE_MATH = 1 << 3,
    OPTION_FINITE_MATH = 1 << 4,
    OPTION_LIBRARY = 1 << 5,
    OPTION_LINK_OPTIONS = 1 << 6,
    OPTION_FLUSH_DENORMALS = 1 << 7,
};

struct dialect {
    const char *name, *clang_name;
    unsigned version; /* of the OpenCL C that it is, or that it builds on */
    bool is_cxx;
};

struct options {
    unsigned flags;
    const struct dialect *dialect;
    const char *source_name; /* or NULL */
    struct list clang_args;
    const char *error, *culprit; /* why parsing failed, and at which word */
};

bool options_parse(struct arena *arena, struct options *options, const char *text, enum option_stage stage);
