#include "support/expect.h"
#include <math.h>
#include <time.h>
#include <unistd.h>

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

bool nap_before(double deadline)
{
    usleep(500);
    return seconds_now() < deadline;
}

void expect_equal(const char *file, int line, const char *got_text, intmax_t got, const char *want_text, intmax_t want)
{
    if (got != want)
        fail_at(file, line, "%s is %jd, not %s (%jd)", got_text, got, want_text, want);
}

void expect_near(const char *file, int line, const char *what, double got, double want, double tolerance)
{
    if (got != want && !(fabs(got - want) <= tolerance))
        fail_at(file, line, "%s is %.17g, not within %g of %.17g", what, got, tolerance, want);
}

void expect_bytes(const char *file, int line, const char *what, const void *got, const void *want, size_t size)
{
    const unsigned char *a = got, *b = want;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            fail_at(file, line, "byte %zu of %s is %#x, not %#x", i, what, a[i], b[i]);
}

void expect_text(const char *file, int line, const char *got, const char *want, bool whole)
{
    if (whole ? strcmp(got, want) != 0 : !strstr(got, want))
        fail_at(file, line, "expected \"%s\" %s \"%s\"", want, whole ? "but got" : "in", got);
}
