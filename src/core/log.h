/* Failing with an error code, and saying why on stderr when CHARCL_LOG=1. */
#pragma once
#include <charcl/opencl.h>
#include <stdbool.h>

/* Returns `error` from the calling function unless the condition holds. */
#define REQUIRE(condition, error)                           \
    do {                                                    \
        if (__builtin_expect(!(condition), 0)) {            \
            log_failed_check(__func__, #condition, #error); \
            return (error);                                 \
        }                                                   \
    } while (0)

/* Passes an error up. */
#define TRY(call)                                     \
    do {                                              \
        cl_int tried = (call);                        \
        if (__builtin_expect(tried != CL_SUCCESS, 0)) \
            return tried;                             \
    } while (0)

bool log_enabled(void);
__attribute__((cold, format(printf, 1, 2))) void log_line(const char *format, ...);
__attribute__((cold)) void log_failed_check(const char *function, const char *condition, const char *error);

/* Whether an environment variable is set to anything but "" or "0". */
bool setting_is_on(const char *name);
