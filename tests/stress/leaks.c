/* Resident memory stays flat. */
#include "support/host.h"

enum { SLACK_KIB = 4096 };

static long resident_kib(void)
{
    return memory_use().resident / 1024;
}

static void expect_flat_since(long before)
{
    long growth = resident_kib() - before;
    EXPECT_THAT(growth < SLACK_KIB, "the process grew by %ld KiB", growth);
}

PROCESS_TEST(over_builds_released_before_their_kernels)
{
    SKIP_IF_SANITIZED();
    open_device_with_empty_cache(t);
    long before = 0;
    FOR(n, 200) {
        if (n == 40)
            before = resident_kib();
        const char *source = text(t, "kernel void k(global uint *o) { o[get_global_id(0)] = %zu; }", n / 4 + 1);
        cl_program program = built(t, CHECKED(clCreateProgramWithSource, t->context, 1, &source, NULL), "");
        cl_kernel k = CHECKED(clCreateKernel, program, "k");
        release_program(program);
        if (n % 10 == 9) {
            cl_uint out[16] = { 0 };
            run(t, k, RANGE(16), OUT(out));
            EXPECT_EACH(out, 16, n / 4 + 1);
        }
        release_kernel(k);
    }
    expect_flat_since(before);
}

PROCESS_TEST(over_launches_with_and_without_events)
{
    SKIP_IF_SANITIZED();
    setenv("CHARCL_SPECIALIZE", "always", 1); /* a late compilation would page in more of LLVM */
    open_device(t);
    cl_kernel k = build(t, "kernel void k(global uint *o, uint x) { o[get_global_id(0)] += x; }");
    cl_mem out = buffer(t, 4 * sizeof(cl_uint), NULL);
    cl_uint sum = 0;
    long before = 0;
    SET_ARG(k, 0, cl_mem, out);
    FOR(n, 200000) {
        cl_event event;
        SET_ARG(k, 1, cl_uint, n);
        sum += n;
        EXPECT_OK(enqueue(t, k, GROUPED(4, 4), n % 2 ? &event : NULL));
        if (n % 2)
            release_event(event);
        if (n % 500 == 0)
            EXPECT_OK(clFinish(t->queue));
        if (n == 20000)
            before = resident_kib();
    }
    cl_uint *got = read_buffer(t, out, 4 * sizeof *got);
    EXPECT_EACH(got, 4, sum);
    expect_flat_since(before);
}
