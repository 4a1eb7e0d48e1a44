/* The driver leaves its host's process as it found it, and needs little of it. */
#include "support/host.h"
#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/time.h>

PROCESS_TEST(no_thread_leaves_the_affinity_mask)
{
    cpu_set_t one, allowed;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    open_device_with_empty_cache(t);
    expect_working(t, 1);
    EXPECT_EQ(QUERY(cl_uint, clGetDeviceInfo, t->device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);

    DIR *threads = opendir("/proc/self/task");
    EXPECT(threads);
    for (struct dirent *entry; (entry = readdir(threads));)
        if (sched_getaffinity(strtol(entry->d_name, NULL, 10), sizeof allowed, &allowed) == 0)
            EXPECT(CPU_EQUAL(&allowed, &one));
    closedir(threads);
}

struct signal_state {
    void (*handler[32])(int);
    bool blocked[32];
    void *alternate_stack;
};

static struct signal_state signal_state(void)
{
    struct signal_state state = { 0 };
    struct sigaction action;
    sigset_t mask;
    stack_t stack;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    sigaltstack(NULL, &stack);
    state.alternate_stack = stack.ss_sp;
    for (int s = 1; s < 32; s++) {
        sigaction(s, NULL, &action);
        state.handler[s] = action.sa_handler;
        state.blocked[s] = sigismember(&mask, s);
    }
    return state;
}

/* Language runtimes such as the JVM, Go and Julia depend on theirs. */
PROCESS_TEST(signal_handlers_mask_and_stack_stay_the_hosts)
{
    int owned[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGUSR2 };
    FOR(i, COUNT(owned))
        signal(owned[i], _exit);
    struct signal_state before = signal_state();
    open_device_with_empty_cache(t);
    expect_working(t, 1);
    struct signal_state after = signal_state();
    EXPECT_BYTES(&after, &before, sizeof before);
}

static void expect_host_arithmetic(const char *after)
{
    volatile float one = 1, tiny = 0x1p-30f, least_normal = 0x1p-126f, denormal = least_normal / 4;
    EXPECT_THAT(fegetround() == FE_UPWARD && one + tiny > one, "%s changed the rounding mode", after);
    EXPECT_THAT(denormal * 4 == least_normal, "denormals are flushed after %s", after);
}

PROCESS_TEST(kernels_and_host_keep_their_own_rounding_and_denormals)
{
    static cl_float out[1 << 16];
    const char *source =
        "kernel void k(global float *o, float tiny) { o[get_global_id(0)] = get_global_id(0) + 1 + tiny; }";
    fesetround(FE_UPWARD);
    open_device_with_empty_cache(t);
    cl_kernel fast = build_with(t, source, "-cl-fast-relaxed-math -cl-denorms-are-zero"), exact = build(t, source);
    expect_host_arithmetic("a build");
    for (size_t n = 1; n <= COUNT(out); n *= 16) {
        run(t, fast, RANGE(n), OUT(out), VALUE(cl_float, 0x1p-30f));
        expect_host_arithmetic("a fast kernel");
        run(t, exact, RANGE(n), OUT(out), VALUE(cl_float, 0x1p-30f));
        expect_host_arithmetic("a kernel");
        EXPECT_EACH(out, n, i + 1);
    }
}

PROCESS_TEST(mathematical_functions_need_no_toolchain)
{
    cl_uint out[256] = { 0 };
    setenv("PATH", scratch_path(t, "empty"), 1);
    open_device_with_empty_cache(t);
    cl_kernel k = build(t, "kernel void k(global uint *out) {"
                           "    float x = get_global_id(0) + 1;"
                           "    out[get_global_id(0)] = rint(exp(log(x)) + pow(sin(x), 2) + cos(x) * cos(x));"
                           "}");
    run(t, k, RANGE(256), OUT(out));
    EXPECT_EACH(out, 256, i + 2);
}

PROCESS_TEST(no_folder_need_be_writable)
{
    /* Nothing can be made below a plain file, even by root. */
    write_file(scratch_path(t, "file"), "", 0);
    const char *variables[] = { "HOME", "XDG_CACHE_HOME", "TMPDIR" };
    FOR(i, COUNT(variables))
        setenv(variables[i], scratch_path(t, "file/below"), 1);
    unsetenv("CHARCL_CACHE_DIR");
    open_device(t);
    expect_working(t, 1);
}

PROCESS_TEST(current_folder_may_be_gone)
{
    const char *folder = scratch_path(t, "gone");
    EXPECT(!mkdir(folder, 0700) && !chdir(folder) && !rmdir(folder));
    open_device_with_empty_cache(t);
    expect_working(t, 1);
}

PROCESS_TEST(current_folder_cannot_replace_clangs_header)
{
    write_file(scratch_path(t, "opencl-c-base.h"), "#error", 6);
    EXPECT_EQ(chdir(scratch_path(t, "")), 0);
    open_device_with_empty_cache(t);
    expect_working(t, 1);
}

static void on_tick(int signal)
{
    (void)signal;
}

PROCESS_TEST(signals_may_interrupt_every_wait)
{
    sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_tick }, NULL); /* which restarts no system call */
    setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);
    open_device_with_empty_cache(t);
    FOR(salt, 3)
        expect_working(t, salt);
}

PROCESS_TEST(floating_point_traps_and_flags_stay_the_hosts)
{
    enum { ITEMS = 1 << 18 };
    cl_uint *bits = allocate(t, ITEMS * sizeof *bits);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    int traps = fegetexcept();
    open_device_with_empty_cache(t);
    cl_kernel k = build(t, "kernel void k(global float *x) { size_t i = get_global_id(0); x[i] = 1 / x[i] + .1f; }");
    feclearexcept(FE_ALL_EXCEPT);
    for (size_t n = 1; n <= ITEMS; n *= 8) {
        memset(bits, 0, n * sizeof *bits);
        run(t, k, RANGE(n), INOUT_N(bits, n));
        EXPECT_EQ(fetestexcept(FE_ALL_EXCEPT), 0);
        EXPECT_EACH(bits, n, 0x7f800000);
    }
    EXPECT_EQ(fegetexcept(), traps);
}
