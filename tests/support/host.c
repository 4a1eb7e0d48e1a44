#include "support/host.h"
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

void expect_exit(pid_t child, int status, int seconds)
{
    int ending;
    EXPECT(child > 0);
    if (!WITHIN(seconds, waitpid(child, &ending, WNOHANG) == child)) {
        kill(child, SIGKILL);
        FAIL("the child still runs after %d s", seconds);
    }
    EXPECT_THAT(WIFEXITED(ending), "the child died: %s", strsignal(WTERMSIG(ending)));
    EXPECT_EQ(WEXITSTATUS(ending), status);
}
