/* Hosts exit and share a cache at awkward moments. */
#include "support/host.h"

static _Noreturn void exit_while_busy(struct fixture *t, cl_uint delay_ms)
{
    open_device(t);
    expect_working(t, 0);
    cl_kernel k = build(t, text(t,
                                "kernel void k(global uint *out) {"
                                "    uint x = out[get_global_id(0)];"
                                "    for (uint j = 0; j < 2000; j++) x = (x ^ x >> 7) * 33 + %u;"
                                "    out[get_global_id(0)] = x;"
                                "}",
                                delay_ms));
    SET_ARG(k, 0, cl_mem, buffer(t, 4096 * sizeof(cl_uint), NULL));
    FOR(i, 100)
        EXPECT_OK(enqueue(t, k, GROUPED(4096, 16 << i % 3), NULL));
    EXPECT_OK(clFlush(t->queue));
    usleep(delay_ms * 1000);
    exit(42);
}

PROCESS_TEST(exit_is_prompt_with_kernels_queued_compiling_or_running)
{
    setenv("CHARCL_CACHE_DIR", scratch_path(t, "cache"), 1);
    cl_uint delays_ms[] = { 0, 2, 10, 40, 150 };
    FOR(i, COUNT(delays_ms)) {
        trying("exit after %u ms", delays_ms[i]);
        pid_t child = fork();
        if (child == 0)
            exit_while_busy(t, delays_ms[i]);
        EXPECT_EQ(exit_status_of(child), 42);
    }
}

static void work_at_exit(void)
{
    struct fixture *t = fixture_create();
    open_device_with_empty_cache(t);
    expect_working(t, getpid());
    fixture_destroy(t);
}

/* Registered first, the handler runs after any that the driver's libraries register. */
PROCESS_TEST(exit_handler_builds_and_runs)
{
    atexit(work_at_exit);
    open_device(t);
    expect_working(t, 1);
}

static void build_several(struct fixture *t)
{
    open_device(t);
    FOR(salt, 6)
        expect_working(t, salt);
}

PROCESS_TEST(processes_fill_one_cache_at_the_same_moment)
{
    int gate[2];
    pid_t children[4];
    setenv("CHARCL_CACHE_DIR", scratch_path(t, "cache"), 1);
    EXPECT_EQ(pipe(gate), 0);
    FOR(c, COUNT(children))
        if ((children[c] = fork()) == 0) {
            close(gate[1]);
            EXPECT_EQ(read(gate[0], &(char){ 0 }, 1), 0);
            build_several(t);
            exit(0);
        }
    close(gate[1]);
    FOR(c, COUNT(children))
        EXPECT_EQ(exit_status_of(children[c]), 0);
    build_several(t);
}
