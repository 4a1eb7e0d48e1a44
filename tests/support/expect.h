/* Checks. One that fails ends the test; on another thread or in a child process, it ends the process. */
#pragma once
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

__attribute__((format(printf, 3, 4))) _Noreturn void fail_at(const char *file, int line, const char *format, ...);

/* Names the case that the test is now trying; failures quote it. */
__attribute__((format(printf, 1, 2))) void trying(const char *format, ...);

/* Ends a test that this host cannot run. */
_Noreturn void skip_test(const char *reason);

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define EXPECT_THAT(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))
#define EXPECT(condition) EXPECT_THAT(condition, "expected %s", #condition)

/* Compares integers, status codes, handles or pointers. */
#define EXPECT_EQ(got, want) expect_equal(__FILE__, __LINE__, #got, (intmax_t)(got), #want, (intmax_t)(want))
#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS)
#define EXPECT_NEAR(got, want, tolerance) expect_near(__FILE__, __LINE__, #got, got, want, tolerance)
#define EXPECT_BYTES(got, want, size) expect_bytes(__FILE__, __LINE__, #got, got, want, size)
#define EXPECT_TEXT(got, want) expect_text(__FILE__, __LINE__, got, want, true)
#define EXPECT_CONTAINS(got, part) expect_text(__FILE__, __LINE__, got, part, false)

/* For each i below `count`, array[i] equals `want`, an expression in i converted to the element's type. */
#define EXPECT_EACH(array, count, want)                                                                                \
    for (size_t i = 0; i < (size_t)(count); i++) {                                                                     \
        __typeof__(*(array)) got_ = (array)[i], want_ = (want);                                                        \
        EXPECT_THAT(got_ == want_, "%s[%zu] is %.20Lg, not %.20Lg", #array, i, (long double)got_, (long double)want_); \
    }

/* Polls `condition` for up to `seconds`, and tells whether it came true. */
#define WITHIN(seconds, condition)                             \
    ({                                                         \
        double deadline_ = seconds_now() + (seconds);          \
        bool met_;                                             \
        while (!(met_ = (condition)) && nap_before(deadline_)) \
            continue;                                          \
        met_;                                                  \
    })

/* For what must happen. The limit only tells a hang from a loaded machine. */
#define EVENTUALLY(condition) WITHIN(240, condition)

double seconds_now(void);
bool nap_before(double deadline);
void expect_equal(const char *file, int line, const char *got_text, intmax_t got, const char *want_text, intmax_t want);
void expect_near(const char *file, int line, const char *what, double got, double want, double tolerance);
void expect_bytes(const char *file, int line, const char *what, const void *got, const void *want, size_t size);
void expect_text(const char *file, int line, const char *got, const char *want, bool whole);
