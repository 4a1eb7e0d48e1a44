/* The system runs short of address space, disk or file descriptors, or kills the process at a bad moment. */
#include "support/host.h"
#include "support/programs.h"
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum { MIB = 1 << 20 };

/* Returns the limit that it replaces. */
static rlim_t set_limit(int resource, rlim_t limit)
{
    struct rlimit old;
    EXPECT_EQ(getrlimit(resource, &old), 0);
    EXPECT_EQ(setrlimit(resource, &(struct rlimit){ limit, old.rlim_max }), 0);
    return old.rlim_cur;
}

/* Tells whether a first kernel ran with that much address space to spare. It must run once the limit is lifted. */
static bool works_with_room(struct fixture *t, size_t room)
{
    static const char *source = STORES("exp2(3.f) + out[1]");
    cl_mem out = buffer(t, 2 * sizeof(cl_int), NULL);
    cl_program program = CHECKED(clCreateProgramWithSource, t->context, 1, &source, NULL);
    rlim_t old = set_limit(RLIMIT_AS, memory_use().mapped + room);
    cl_kernel k = try_to_build(t, program);
    bool has_run = k && !clSetKernelArg(k, 0, sizeof out, &out) && try_to_run(t, k, RANGE(1));
    set_limit(RLIMIT_AS, old);
    EXPECT_EQ(*(cl_int *)read_buffer(t, out, sizeof(cl_int)), has_run ? 8 : 0);
    expect_working(t, 1);
    return has_run;
}

PROCESS_TEST(any_limit_on_address_space_gives_results_or_errors)
{
    enum { ENOUGH_MIB = 512, REFUSED = 10, RAN };
    SKIP_IF_SANITIZED();
    setenv("CHARCL_CACHE_SIZE", "0", 1);
    open_device(t);
    for (size_t mib = 0; mib <= ENOUGH_MIB; mib += 32) {
        trying("%zu MiB to spare", mib);
        pid_t child = fork();
        if (child == 0)
            _exit(works_with_room(t, mib * MIB) ? RAN : REFUSED);
        int status = exit_status_of(child);
        EXPECT(status == (mib ? RAN : REFUSED) || (status == REFUSED && mib < ENOUGH_MIB));
    }
}

static size_t count_entries(struct fixture *t, const char *pattern)
{
    glob_t found = { 0 };
    glob(text(t, "%s/*/%s", scratch_path(t, "cache"), pattern), 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* A write past this limit also raises SIGXFSZ, which would end the process. */
PROCESS_TEST(full_disk_turns_the_cache_off_and_leaves_no_litter)
{
    open_device_with_empty_cache(t);
    for (rlim_t room = 0; room < 200; room += 100) {
        rlim_t old = set_limit(RLIMIT_FSIZE, room);
        expect_working(t, 1);
        set_limit(RLIMIT_FSIZE, old);
        EXPECT_EQ(count_entries(t, "*"), 0);
    }
    expect_working(t, 1);
    EXPECT(count_entries(t, "*") > 0);
}

static int writes_until_killed;

__attribute__((visibility("default"))) ssize_t writev(int file, const struct iovec *parts, int count)
{
    bool is_last = --writes_until_killed == 0;
    ssize_t size = syscall(SYS_writev, file, parts, count);
    if (is_last && ftruncate(file, size / 2) == 0)
        kill(getpid(), SIGKILL);
    return size;
}

PROCESS_TEST(process_killed_during_a_cache_write_harms_no_later_one)
{
    setenv("CHARCL_CACHE_DIR", scratch_path(t, "cache"), 1);
    FOR(salt, 2) { /* in the build's entry, then in the code's */
        pid_t child = fork();
        if (child == 0) {
            writes_until_killed = 1 + salt;
            open_device(t);
            expect_working(t, salt);
            _exit(0);
        }
        int status;
        EXPECT(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    }
    EXPECT_EQ(count_entries(t, "*.new-*"), 2);
    open_device(t);
    FOR(salt, 2)
        expect_working(t, salt);
}

PROCESS_TEST(loaded_driver_needs_no_file_descriptor)
{
    SKIP_IF_SANITIZED();
    open_device_with_empty_cache(t);
    build(t, STORES("1"));
    rlim_t old = set_limit(RLIMIT_NOFILE, 0);
    expect_working(t, 1);
    set_limit(RLIMIT_NOFILE, old);
}
