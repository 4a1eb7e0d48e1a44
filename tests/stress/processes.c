/* Hosts exit, fork and share a cache at awkward moments. */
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
        expect_exit(child, 42, 60);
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

static _Noreturn void work_or_refuse(struct fixture *t, bool own_context)
{
    enum { ITEMS = 1 << 16 };
    const char *source = "kernel void k(global uint *o) { o[get_global_id(0)] = get_global_id(0) * 3; }";
    if (own_context) {
        t->context = clCreateContext(NULL, 1, &t->device, NULL, NULL, NULL);
        t->queue = clCreateCommandQueueWithProperties(t->context, t->device, NULL, NULL);
    }
    cl_kernel k = try_to_build(t, clCreateProgramWithSource(t->context, 1, &source, NULL, NULL));
    cl_mem out = clCreateBuffer(t->context, 0, ITEMS * sizeof(cl_uint), NULL, NULL);
    if (k && out && clSetKernelArg(k, 0, sizeof out, &out) == CL_SUCCESS && try_to_run(t, k, RANGE(ITEMS))) {
        cl_uint *got = read_buffer(t, out, ITEMS * sizeof *got);
        EXPECT_EACH(got, ITEMS, i * 3);
    }
    exit(0);
}

PROCESS_TEST(forked_child_gets_results_or_errors_and_the_parent_carries_on)
{
    SKIP_IF_SANITIZED();
    open_device_with_empty_cache(t);
    expect_working(t, 9);
    FOR(own_context, 2) {
        trying(own_context ? "a new context" : "the inherited queue");
        pid_t child = fork();
        if (child == 0)
            work_or_refuse(t, own_context);
        expect_exit(child, 0, 60);
        expect_working(t, own_context);
    }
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
        expect_exit(children[c], 0, 120);
    build_several(t);
}
