/* For tests of building. */
#pragma once
#include "support/test.h"

/* The kernel of most of these tests, where VALUE is a macro or an expression. */
#define STORES(value) "kernel void k(global int *out) { *out = " value "; }\n"

/* Runs a built program's `kernel void k(global int *out)` as one work-item, and returns what it stores. */
cl_int result_of(struct fixture *t, cl_program program);
cl_int build_result(struct fixture *t, const char *source, const char *options);

/* Expects the build to give `error`, and returns the log. */
const char *failed_build(struct fixture *t, cl_program program, const char *options, cl_int error);

cl_program compiled(struct fixture *t, cl_program program, const char *options);
#define LINKED(t, options, ...)                                                                    \
    MAKE(t, clLinkProgram, (t)->context, 0, NULL, options, COUNT(((cl_program[]){ __VA_ARGS__ })), \
         (cl_program[]){ __VA_ARGS__ }, NULL, NULL)

unsigned char *binary_of(struct fixture *t, cl_program program, size_t *size);
cl_program program_from_binary(struct fixture *t, const void *binary, size_t size);

/* `head`, then `count` times `piece`, then `tail`. */
char *repeated(struct fixture *t, const char *head, const char *piece, size_t count, const char *tail);

/* Functions up to `int f<depth>(int)`, each of which calls the one before it twice. f0 adds one. */
const char *doubling_calls(struct fixture *t, int depth);

/* Runs a program with no shell, and returns its exit status. What it prints, on both streams, is in `*output`. */
#define RUN_PROGRAM(t, output, ...) run_program(t, output, (const char *[]){ __VA_ARGS__, NULL })
int run_program(struct fixture *t, const char **output, const char *const *args);
