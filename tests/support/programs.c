#include "support/programs.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

cl_int result_of(struct fixture *t, cl_program program)
{
    cl_int out[] = { -1 };
    cl_kernel kernel = CHECKED(clCreateKernel, program, "k");
    run(t, kernel, RANGE(1), OUT(out));
    EXPECT_OK(clReleaseKernel(kernel));
    return *out;
}

cl_int build_result(struct fixture *t, const char *source, const char *options)
{
    return result_of(t, built(t, program_from(t, source), options));
}

const char *failed_build(struct fixture *t, cl_program program, const char *options, cl_int error)
{
    EXPECT_EQ(clBuildProgram(program, 0, NULL, options, NULL, NULL), error);
    return build_log(t, program);
}

cl_program compiled(struct fixture *t, cl_program program, const char *options)
{
    EXPECT_THAT(!clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL), "%s", build_log(t, program));
    return program;
}

unsigned char *binary_of(struct fixture *t, cl_program program, size_t *size)
{
    *size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = allocate(t, *size);
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    return binary;
}

cl_program program_from_binary(struct fixture *t, const void *binary, size_t size)
{
    return MAKE(t, clCreateProgramWithBinary, t->context, 1, &t->device, &size, (const unsigned char **)&binary, NULL);
}

char *repeated(struct fixture *t, const char *head, const char *piece, size_t count, const char *tail)
{
    char *all = allocate(t, strlen(head) + count * strlen(piece) + strlen(tail) + 1), *end = stpcpy(all, head);
    FOR(i, count)
        end = stpcpy(end, piece);
    stpcpy(end, tail);
    return all;
}

const char *doubling_calls(struct fixture *t, int depth)
{
    const char *calls = "int f0(int x) { return x + 1; }";
    for (int i = 1; i <= depth; i++)
        calls = text(t, "%s int f%d(int x) { return f%d(f%d(x)); }", calls, i, i - 1, i - 1);
    return calls;
}

int run_program(struct fixture *t, const char **output, const char *const *args)
{
    const char *path = scratch_path(t, "output");
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    EXPECT_THAT(!posix_spawnp(&child, args[0], &actions, NULL, (char **)args, environ), "cannot run %s", args[0]);
    posix_spawn_file_actions_destroy(&actions);
    EXPECT_EQ(waitpid(child, &status, 0), child);
    *output = read_file(t, path, NULL);
    EXPECT_THAT(WIFEXITED(status), "%s died: %s", args[0], *output);
    return WEXITSTATUS(status);
}
