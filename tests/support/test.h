/* What every test includes. A test reaches the driver as an application does, through the ICD loader:
 *
 *     TEST(kernel_doubles_its_input)
 *     {
 *         cl_int x[] = { 1, 2, 3 };
 *         run(t, build(t, "kernel void k(global int *x) { x[get_global_id(0)] *= 2; }"), RANGE(3), INOUT(x));
 *         EXPECT_EACH(x, 3, 2 * (i + 1));
 *     }
 *
 * Each file is a program, whose optional argument is a pattern (with * and ?) for the tests to run. */
#pragma once
#include "support/expect.h"
#include "support/fixture.h"
#include "support/launch.h"

#include <sys/syscall.h>
#include <unistd.h>

struct test {
    const char *name;
    void (*body)(struct fixture *t);
    bool isolated;
};
void register_test(const struct test *test);

#define DEFINE_TEST(name, isolated)                                \
    static void name(struct fixture *t);                           \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        static const struct test test = { #name, name, isolated }; \
        register_test(&test);                                      \
    }                                                              \
    static void name(__attribute__((unused)) struct fixture *t)

/* The body gets `t`, a fixture with a fresh context and queue. */
#define TEST(name) DEFINE_TEST(name, false)

/* The body runs in a new process that has not loaded the driver, so it may first change the environment, signals or
 * limits. It calls open_device(t) when ready. The process must also exit cleanly. */
#define PROCESS_TEST(name) DEFINE_TEST(name, true)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FOR(i, n) for (size_t i = 0; i < (size_t)(n); i++)

/* Quotes OpenCL C that has no preprocessor lines. */
#define SOURCE(...) #__VA_ARGS__

/* Scattered but repeatable input. */
static inline uint32_t hash(uint32_t x)
{
    x = (x + 1) * 2654435761u;
    return x ^ x >> 15;
}

/* glibc 2.28 has no gettid. */
static inline pid_t thread_id(void)
{
    return syscall(SYS_gettid);
}
