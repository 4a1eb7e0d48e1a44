/* Building and running kernels in one line each. */
#pragma once
#include "support/fixture.h"

cl_program program_from(struct fixture *t, const char *source);
const char *build_log(struct fixture *t, cl_program program);

/* These fail the test with the log unless the build succeeds. The last two return the kernel named `k`. */
cl_program built(struct fixture *t, cl_program program, const char *options);
cl_kernel build_with(struct fixture *t, const char *source, const char *options);
cl_kernel build(struct fixture *t, const char *source);

/* A copy of `data`, or zeros if that is NULL. */
cl_mem buffer(struct fixture *t, size_t size, const void *data);
void *read_buffer(struct fixture *t, cl_mem mem, size_t size);

/* The sizes given in `global` set the dimensions. Without `local`, the driver chooses. */
struct range {
    size_t global[3], local[3], offset[3];
};
#define RANGE(...) ((struct range){ .global = { __VA_ARGS__ } })
#define GROUPED(items, group) ((struct range){ .global = { items }, .local = { group } })
#define NDRANGE(...) ((struct range){ __VA_ARGS__ })

struct argument {
    enum { ARGUMENT_END, ARGUMENT_IN, ARGUMENT_INOUT, ARGUMENT_VALUE } kind;
    const void *data;
    size_t size;
};
/* Buffers that start as copies of an array, or of `count` elements. What the kernel does not write keeps its value. */
#define IN(array) ((struct argument){ ARGUMENT_IN, array, sizeof(array) })
#define INOUT(array) ((struct argument){ ARGUMENT_INOUT, array, sizeof(array) })
#define OUT(array) INOUT(array)
#define IN_N(pointer, count) ((struct argument){ ARGUMENT_IN, pointer, (count) * sizeof *(pointer) })
#define INOUT_N(pointer, count) ((struct argument){ ARGUMENT_INOUT, pointer, (count) * sizeof *(pointer) })
#define OUT_N(pointer, count) INOUT_N(pointer, count)

/* VALUE(cl_int, 3), VALUE(cl_mem, image), VALUE(cl_float2, { { 1, 2 } }) */
#define VALUE(type, ...) ((struct argument){ ARGUMENT_VALUE, (type[]){ __VA_ARGS__ }, sizeof(type) })
#define LOCAL(bytes) ((struct argument){ ARGUMENT_VALUE, NULL, bytes })

/* run(t, kernel, range, arguments...) launches, waits and reads back. It fails the test if the kernel changes an IN
 * buffer or writes just past the end of any. */
#define run(t, kernel, ...) RUN_ENDED(t, kernel, __VA_ARGS__, { ARGUMENT_END })
#define RUN_ENDED(t, kernel, range, ...) run_kernel(t, kernel, range, (struct argument[]){ __VA_ARGS__ })
void run_kernel(struct fixture *t, cl_kernel kernel, struct range range, const struct argument *arguments);

/* For tests that manage their own buffers and events. `event` may be NULL. */
#define SET_ARG(kernel, index, type, ...) \
    EXPECT_OK(clSetKernelArg(kernel, index, sizeof(type), (type[]){ __VA_ARGS__ }))
cl_int enqueue(struct fixture *t, cl_kernel kernel, struct range range, cl_event *event);
