/* Checked mode, as the host's side of it is divided:
 *   mode.c     whether it is on, and which checks are skipped
 *   report.c   tells the author of a fault, and export.c tells a CI system
 *   handles.c  keeps released objects recognizable
 *   blocks.c   knows each allocation: whether it is freed or mapped, and which of its bits are unset
 *   history.c  knows which commands are ordered, and finds those that race
 * device/cpu/check watches commands as they run. */
#pragma once
#include <stdbool.h>

/* CHARCL_CHECK. It does not change once there is a device. */
extern bool checks_are_on;

/* CHARCL_CHECK_CONTINUE: a launch with a fault completes all the same. */
extern bool checks_continue;

/* Each kind's name in settings and exported reports, and what it stands for. */
#define FAULT_KINDS(X)                                                                            \
    X(BOUNDS, "bounds", "An access outside its argument, variable or allocation")                 \
    X(SUBSCRIPT, "subscript", "An access that leaves a struct's member or an array's row")        \
    X(IMAGE, "image", "An access outside an image")                                               \
    X(ALIGNMENT, "alignment", "A misaligned access")                                              \
    X(UNINITIALIZED, "uninitialized", "A use of an uninitialized value")                          \
    X(DIVISION, "division", "An integer division by zero")                                        \
    X(LIFETIME, "lifetime", "A use of a variable, an allocation or an object that has ended")     \
    X(READ_ONLY, "read-only", "A write to read-only memory")                                      \
    X(WRITE_ONLY, "write-only", "A read of write-only memory")                                    \
    X(MAPPED, "mapped", "A kernel's access to memory that the host has mapped")                   \
    X(RACE, "race", "A data race between work-items")                                             \
    X(COMMAND_RACE, "command-race", "A data race between commands that no event or queue orders") \
    X(BARRIER, "barrier", "A barrier that not all work-items reach")

enum fault {
#define X(kind, ...) FAULT_##kind,
    FAULT_KINDS(X)
#undef X
        FAULT_KIND_COUNT
};

const char *fault_name(enum fault fault);

/* Reads the settings. Call once, before any object but the platform exists. */
void checks_open(void);

/* Bit i is set if CHARCL_CHECK_SKIP turns off faults of kind i for that kernel, which may be NULL. */
unsigned checks_skipped(const char *kernel);

static inline bool check_is_skipped(enum fault fault, const char *kernel)
{
    return checks_skipped(kernel) >> fault & 1;
}

/* For all that these files share between threads. It is never held across a fork, or while calling the application. */
void checks_lock(void);
void checks_unlock(void);
