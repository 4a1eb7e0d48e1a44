/* Runs Clang in this process. Programs and the built-ins both come through here, so that their IR agrees. */
#pragma once
#include <llvm-c/Types.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Limits that keep Clang's recursion within the compiler thread's stack, and its memory within reason. */
enum {
    MAX_SOURCE_SIZE = 32 << 20,      /* of the source, and of each file that it includes */
    MAX_TOKENS = 1 << 24,            /* those that macros read and make included */
    MAX_MACRO_TOKENS = 1 << 21,      /* those of them that go into one use of a macro */
    MAX_STATEMENT_OPERATORS = 50000, /* an element of an initializer counts as a statement */
    MAX_STATEMENT_TESTS = 5000,      /* comparisons, logical operators and assignments, on which Clang is quadratic */
    MAX_TYPES = 8192,                /* Clang takes 10 KiB of stack for each struct within a struct */
    MAX_DIMENSIONS = 2048,           /* of an array */
    MAX_PARSER_STACK = 32 << 20,
    MAX_WARNINGS = 1000, /* later ones are left out */
};

struct clang_file {
    const char *path, *text;
    size_t size;
};

struct clang_job {
    struct clang_file source;
    const char *const *args; /* for cc1, after those that choose the target */
    size_t arg_count;
    const struct clang_file *files; /* at absolute paths; they hide the disk's */
    size_t file_count;
    FILE *log;

    /* If set, hears of each path that is looked for on disk, found or not. */
    void (*looking_for)(void *context, const char *path);
    void *context;
};

/* Returns unoptimized IR for spir64, or NULL with the reasons in the log. */
LLVMModuleRef clang_compile(LLVMContextRef context, const struct clang_job *job);

#ifdef __cplusplus
}
#endif
