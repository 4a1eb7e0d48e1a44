#include "support/host.h"
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

void open_device_with_empty_cache(struct fixture *t)
{
    setenv("CHARCL_CACHE_DIR", scratch_path(t, "cache"), 1);
    open_device(t);
}

void expect_working(struct fixture *t, cl_uint salt)
{
    enum { ITEMS = 4096 };
    cl_uint *out = allocate(t, ITEMS * sizeof *out);
    char *source = text(t, "kernel void k(global uint *o) { uint i = get_global_id(0); o[i] = i * i + %uu; }", salt);
    run(t, build(t, source), RANGE(ITEMS), OUT_N(out, ITEMS));
    EXPECT_EACH(out, ITEMS, i * i + salt);
}

cl_kernel try_to_build(struct fixture *t, cl_program program)
{
    if (!program || clBuildProgram(OWN(t, program), 1, &t->device, "", NULL, NULL) != CL_SUCCESS)
        return NULL;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    return kernel ? OWN(t, kernel) : NULL;
}

bool try_to_run(struct fixture *t, cl_kernel kernel, struct range range)
{
    cl_event done;
    if (enqueue(t, kernel, range, &done) != CL_SUCCESS)
        return false;
    OWN(t, done);
    return clWaitForEvents(1, &done) == CL_SUCCESS;
}

int exit_status_of(pid_t child)
{
    int ending;
    EXPECT(child > 0);
    if (!EVENTUALLY(waitpid(child, &ending, WNOHANG) == child)) {
        kill(child, SIGKILL);
        FAIL("the child hangs");
    }
    EXPECT_THAT(WIFEXITED(ending), "the child died: %s", strsignal(WTERMSIG(ending)));
    return WEXITSTATUS(ending);
}

struct memory_use memory_use(void)
{
    char line[128], *rest;
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file);
    bool has_line = fgets(line, sizeof line, file);
    fclose(file);
    EXPECT(has_line);
    size_t mapped = strtoul(line, &rest, 10), resident = strtoul(rest, NULL, 10);
    return (struct memory_use){ mapped * getpagesize(), resident * getpagesize() };
}

void on_thread(size_t stack_size, void *(*function)(void *), void *data)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    EXPECT_EQ(pthread_attr_setstacksize(&attributes, stack_size), 0);
    EXPECT_EQ(pthread_create(&thread, &attributes, function, data), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}
