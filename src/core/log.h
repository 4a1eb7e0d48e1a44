/* Failing with an error code, and saying why on stderr when CHARCL_LOG=1 or CHARCL_CHECK=1. */
#pragma once
#include <charcl/opencl.h>
#include <stdbool.h>

/* Returns `error` from the calling function unless the condition holds. */
#define REQUIRE(condition, error)                          \
    do {                                                   \
        if (__builtin_expect(!(condition), 0)) {           \
            log_failed_check(__func__, #condition, error); \
            return (error);                                \
        }                                                  \
    } while (0)

/* The same, for a common mistake that deserves its own words: a format and its arguments. */
#define REQUIRE_OR_SAY(condition, error, ...)     \
    do {                                          \
        if (__builtin_expect(!(condition), 0)) {  \
            log_refusal(#error ": " __VA_ARGS__); \
            return (error);                       \
        }                                         \
    } while (0)

/* Passes an error up. */
#define TRY(call)                                     \
    do {                                              \
        cl_int tried = (call);                        \
        if (__builtin_expect(tried != CL_SUCCESS, 0)) \
            return tried;                             \
    } while (0)

bool log_enabled(void);
__attribute__((cold)) void log_text(const char *text);
__attribute__((cold, format(printf, 1, 2))) void log_line(const char *format, ...);
__attribute__((cold, format(printf, 1, 2))) void log_refusal(const char *format, ...); /* names the entry point too */
__attribute__((cold)) void log_failed_check(const char *function, const char *condition, cl_int error);

/* The entry point that this thread is in, which is known while the log is on. `log_enter` returns the former one. */
const char *log_enter(const char *entry_point);
const char *log_entry_point(void);
