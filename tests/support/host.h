/* For tests of the driver as a guest in its host's process. */
#pragma once
#include "support/test.h"

/* For a PROCESS_TEST, so that every build really compiles. */
void open_device_with_empty_cache(struct fixture *t);

/* The driver must build and run a small program, which differs for each `salt`. */
void expect_working(struct fixture *t, cl_uint salt);

/* The program's kernel `k`, or NULL if the driver refuses the program, which may be NULL too. Takes its reference. */
cl_kernel try_to_build(struct fixture *t, cl_program program);

/* Launches and waits. Returns false if the driver answers with an error. */
bool try_to_run(struct fixture *t, cl_kernel kernel, struct range range);

/* Kills a child that takes longer than `seconds`. */
void expect_exit(pid_t child, int status, int seconds);

/* Sanitizers change what memory and time a process takes. */
#define SKIP_IF_SANITIZED() \
    (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ? skip_test("sanitized") : (void)0)
