/* Hosts that give the driver little room. This program stands in for the system's control groups and thread limit. */
#include "support/commands.h"
#include "support/host.h"
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <time.h>
#include <ucontext.h>

#define INTERPOSED __attribute__((visibility("default")))
#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { ITEMS = 1 << 16, SMALL_STACK = IS_SANITIZED ? 1 << 20 : 32 << 10 };

static const char *const *fake_files; /* a path, its text, and so on up to NULL */

INTERPOSED FILE *fopen(const char *path, const char *mode)
{
    if (!fake_files || !strstr(path, "/cgroup"))
        return REAL(fopen)(path, mode);
    for (const char *const *file = fake_files; *file; file += 2)
        if (strcmp(path, file[0]) == 0)
            return fmemopen((char *)file[1], strlen(file[1]), "r");
    errno = ENOENT;
    return NULL;
}

static cl_kernel square_kernel(struct fixture *t)
{
    return build(t, SOURCE(kernel void k(global uint * out) {
                     uint i = get_global_id(0), large[4096];
                     for (uint j = 0; j < 4; j++)
                         large[(i + j * 1000) % 4096] = i + j;
                     out[i] = large[i % 4096] * i;
                 }));
}

static void expect_squares(struct fixture *t, cl_kernel kernel)
{
    cl_uint *out = allocate(t, ITEMS * sizeof *out);
    run(t, kernel, RANGE(ITEMS), OUT_N(out, ITEMS));
    EXPECT_EACH(out, ITEMS, i * i);
}

static cl_uint units_with(struct fixture *t, const char *const *files)
{
    setenv("HWLOC_SYNTHETIC", "core:8 pu:1", 1);
    fake_files = files;
    open_device(t);
    fake_files = NULL;
    expect_squares(t, square_kernel(t));
    return QUERY(cl_uint, clGetDeviceInfo, t->device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

static const char *const version_2[] = {
    "/proc/self/cgroup",
    "0::/jobs/ours\n",
    "/sys/fs/cgroup/jobs/ours/cpu.max",
    "max 100000\n",
    "/sys/fs/cgroup/jobs/cpu.max",
    "250000 100000\n",
    "/sys/fs/cgroup/jobs/ours/memory.max",
    "1073741824\n",
    NULL,
};

PROCESS_TEST(device_follows_the_limits_of_an_enclosing_cgroup)
{
    EXPECT_EQ(units_with(t, version_2), 3);
    EXPECT(QUERY(cl_ulong, clGetDeviceInfo, t->device, CL_DEVICE_GLOBAL_MEM_SIZE) < 1 << 30);
}

PROCESS_TEST(private_memory_past_the_cgroups_limit_fails_the_launch)
{
    units_with(t, version_2);
    cl_kernel kernel = build(t, "kernel void k(global uint *out) {"
                                "    uint a[1 << 18];"
                                "    a[*out] = get_local_id(0);"
                                "    barrier(CLK_GLOBAL_MEM_FENCE);"
                                "    out[1] = a[out[2]];"
                                "}");
    SET_ARG(kernel, 0, cl_mem, buffer(t, 3 * sizeof(cl_uint), NULL));
    EXPECT(!try_to_run(t, kernel, GROUPED(1024, 1024)));
    EXPECT(try_to_run(t, kernel, GROUPED(1024, 16)));
}

PROCESS_TEST(device_follows_a_version_1_quota_in_a_container)
{
    static const char *const files[] = {
        "/proc/self/cgroup",
        "3:cpuset:/docker/1\n2:cpu,cpuacct:/docker/1\n",
        "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
        "50000\n",
        "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
        "10000\n",
        NULL,
    };
    EXPECT_EQ(units_with(t, files), 5);
}

PROCESS_TEST(thread_setting_overrides_the_quota)
{
    setenv("CHARCL_THREADS", "11", 1);
    EXPECT_EQ(units_with(t, version_2), 11);
}

PROCESS_TEST(bad_thread_setting_is_ignored)
{
    setenv("CHARCL_THREADS", "-2 or so", 1);
    EXPECT_EQ(units_with(t, version_2), 3);
}

static size_t count_threads(void)
{
    size_t count = 0;
    DIR *threads = opendir("/proc/self/task");
    EXPECT(threads);
    for (const struct dirent *entry; (entry = readdir(threads));)
        count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}

PROCESS_TEST(no_thread_starts_before_there_is_work)
{
    size_t before = count_threads();
    open_device(t);
    read_buffer(t, buffer(t, 64, NULL), 64);
    EXPECT_EQ(count_threads(), before);
}

static bool uses_no_processor_for_a_while(void)
{
    clock_t start = clock();
    usleep(100000);
    return clock() - start < CLOCKS_PER_SEC / 500;
}

PROCESS_TEST(idle_workers_sleep)
{
    open_device(t);
    expect_squares(t, square_kernel(t));
    EXPECT(EVENTUALLY(uses_no_processor_for_a_while()));
}

PROCESS_TEST(workers_take_no_signal_that_is_meant_for_the_host)
{
    open_device(t);
    expect_squares(t, square_kernel(t));
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    kill(getpid(), SIGTERM); /* fatal if any thread accepts it */
    EXPECT_EQ(sigwaitinfo(&signals, NULL), SIGTERM);
}

typedef int thread_creator(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
thread_creator __interceptor_pthread_create __attribute__((weak)); /* a sanitizer's */
static bool refuses_threads;

INTERPOSED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                              void *argument)
{
    thread_creator *create = __interceptor_pthread_create ? __interceptor_pthread_create : REAL(pthread_create);
    return refuses_threads ? EAGAIN : create(thread, attributes, start, argument);
}

PROCESS_TEST(commands_run_when_no_thread_can_be_started)
{
    refuses_threads = true;
    open_device(t);
    atomic_int runs = 0;
    cl_command_queue queues[] = { t->queue, new_queue(t, 0) };
    cl_event gate = user_event(t), last = gate;
    FOR(i, 1000)
        last = count_after(t, queues[i % 2], last, &runs);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &last));
    EXPECT_EQ(runs, 1000);

    cl_mem mem = buffer(t, 1 << 24, NULL);
    EXPECT_OK(clEnqueueFillBuffer(t->queue, mem, "x", 1, 0, 1 << 24, 0, NULL, NULL));
    char *bytes = read_buffer(t, mem, 1 << 24);
    EXPECT_EACH(bytes, 1 << 24, 'x');
}

static struct fixture *shared_fixture;

static void use_much_stack(void *unused)
{
    (void)unused;
    volatile char bytes[1 << 20];
    for (size_t i = sizeof bytes; i; i -= 1024)
        bytes[i - 1] = 1;
}

static void do_everything(void)
{
    struct fixture *t = shared_fixture;
    open_device_with_empty_cache(t);
    expect_squares(t, square_kernel(t));
    FOR(i, 10) {
        call_after(t, t->queue, NULL, use_much_stack, NULL);
        EXPECT_OK(clFinish(t->queue));
    }
}

static void *do_everything_on_thread(void *unused)
{
    do_everything();
    return unused;
}

PROCESS_TEST(driver_works_from_a_small_stack)
{
    shared_fixture = t;
    on_thread(MAX(SMALL_STACK, PTHREAD_STACK_MIN), do_everything_on_thread, NULL);
}

PROCESS_TEST(driver_works_from_a_coroutine)
{
    ucontext_t caller, coroutine;
    shared_fixture = t;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){ .ss_sp = allocate(t, SMALL_STACK), .ss_size = SMALL_STACK };
    coroutine.uc_link = &caller;
    makecontext(&coroutine, do_everything, 0);
    EXPECT_EQ(swapcontext(&caller, &coroutine), 0);
}
