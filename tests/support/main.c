/* Hands a file's tests to cmocka, and their failures too. */
#include "support/test.h"
#include <errno.h>
#include <fnmatch.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdarg.h>
#include <sys/wait.h>

#include <cmocka.h>

enum { MAX_TESTS = 512, EXIT_SKIPPED = 77 };
static const char isolated_flag[] = "--in-this-process";

static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;
static pid_t cmocka_thread; /* the only one that can unwind into cmocka */
static _Thread_local char current_case[256];

void trying(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(current_case, sizeof current_case, format, args);
    va_end(args);
}

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s:%d: %s%s", file, line, current_case, *current_case ? ": " : "");
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    if (thread_id() == cmocka_thread)
        _fail(file, line);
    _exit(EXIT_FAILURE);
}

void skip_test(const char *reason)
{
    fprintf(stderr, "skipped: %s\n", reason);
    if (thread_id() == cmocka_thread)
        skip();
    _exit(EXIT_SKIPPED);
}

static void run_here(const struct test *test)
{
    struct fixture *t = fixture_create();
    *current_case = '\0';
    if (!test->isolated)
        open_device(t);
    test->body(t);
    trying("after the test");
    fixture_destroy(t);
}

static void run_in_new_process(const struct test *test)
{
    char *argv[] = { program_invocation_name, (char *)test->name, (char *)isolated_flag, NULL };
    pid_t child;
    int status;
    *current_case = '\0';
    EXPECT_EQ(posix_spawn(&child, "/proc/self/exe", NULL, NULL, argv, environ), 0);
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_THAT(WIFEXITED(status), "%s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == EXIT_SKIPPED)
        skip();
    EXPECT_EQ(WEXITSTATUS(status), EXIT_SUCCESS);
}

static void run_one(void **state)
{
    const struct test *test = *state;
    (test->isolated ? run_in_new_process : run_here)(test);
}

void register_test(const struct test *test)
{
    EXPECT(test_count < MAX_TESTS);
    tests[test_count++] = (struct CMUnitTest){ test->name, run_one, .initial_state = (void *)test };
}

int main(int argc, char **argv)
{
    const char *pattern = argc > 1 ? argv[1] : "*";
    size_t chosen = 0;
    FOR(i, test_count)
        if (fnmatch(pattern, tests[i].name, 0) == 0)
            tests[chosen++] = tests[i];
    EXPECT_THAT(chosen, "no test matches %s", pattern);

    if (argc > 2 && strcmp(argv[2], isolated_flag) == 0) {
        run_here(tests[0].initial_state);
        return EXIT_SUCCESS;
    }
    cmocka_thread = thread_id();
    return _cmocka_run_group_tests(program_invocation_short_name, tests, chosen, NULL, NULL) != 0;
}
