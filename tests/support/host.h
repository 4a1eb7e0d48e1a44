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

/* The child must exit, and is killed if it hangs. */
int exit_status_of(pid_t child);

#define IN_CHILD(...)                        \
    do {                                     \
        pid_t child = fork();                \
        if (child == 0) {                    \
            __VA_ARGS__;                     \
            _exit(EXIT_SUCCESS);             \
        }                                    \
        EXPECT_EQ(exit_status_of(child), 0); \
    } while (0)

struct memory_use {
    size_t mapped, resident; /* bytes */
};
struct memory_use memory_use(void);

/* Calls `function(data)` on a new thread with a stack of that size, and waits for it. */
void on_thread(size_t stack_size, void *(*function)(void *), void *data);

/* Sanitizers change what memory and time a process takes. */
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#define SKIP_IF_SANITIZED() (IS_SANITIZED ? skip_test("sanitized") : (void)0)
