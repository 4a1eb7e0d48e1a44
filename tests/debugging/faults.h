/* For tests of checked mode, which a file turns on by including this. */
#pragma once
#include "support/programs.h"

#include <fcntl.h>

__attribute__((constructor)) static void turn_checks_on(void)
{
    setenv("CHARCL_CHECK", "1", 1);
}

/* What the context's callback has been told. */
static struct {
    int count;
    char text[1 << 14];
} reports;

static inline void collect(const char *message, const void *details, size_t size, void *data)
{
    (void)details, (void)size, (void)data;
    size_t length = strlen(reports.text);
    (void)snprintf(reports.text + length, sizeof reports.text - length, "%s\n", message);
    reports.count++;
}

static inline void forget_reports(void)
{
    reports.count = 0;
    reports.text[0] = 0;
}

static inline void listen_for_reports(struct fixture *t)
{
    t->context = MAKE(t, clCreateContext, NULL, 1, &t->device, collect, NULL);
    t->queue = MAKE(t, clCreateCommandQueue, t->context, t->device, 0);
    forget_reports();
}

/* Expects one report since they were last forgotten, which holds each of the texts. */
#define EXPECT_REPORT(...) expect_report((const char *[]){ __VA_ARGS__, NULL })
static inline void expect_report(const char *const *texts)
{
    EXPECT_THAT(reports.count == 1, "%d reports:\n%s", reports.count, reports.text);
    for (; *texts; texts++)
        EXPECT_CONTAINS(reports.text, *texts);
}

static inline void keep_stderr(struct fixture *t)
{
    int file = open(scratch_path(t, "stderr"), O_WRONLY | O_CREAT, 0600);
    EXPECT(file >= 0 && dup2(file, STDERR_FILENO) >= 0);
}

static inline const char *kept_stderr(struct fixture *t)
{
    return read_file(t, scratch_path(t, "stderr"), NULL);
}

/* Runs a kernel to its end, and returns its event's status. */
static inline cl_int outcome(struct fixture *t, cl_kernel kernel, struct range range)
{
    cl_event event;
    forget_reports();
    EXPECT_OK(enqueue(t, kernel, range, &event));
    clWaitForEvents(1, &event);
    cl_int status = QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    clReleaseEvent(event);
    return status;
}

static inline void expect_clean(struct fixture *t, cl_kernel kernel, struct range range)
{
    cl_int status = outcome(t, kernel, range);
    EXPECT_TEXT(reports.text, "");
    EXPECT_OK(status);
}

/* Expects one report, which holds each of the texts. */
#define EXPECT_FAULT(t, kernel, range, ...) expect_fault(t, kernel, range, (const char *[]){ __VA_ARGS__, NULL })
static inline void expect_fault(struct fixture *t, cl_kernel kernel, struct range range, const char *const *texts)
{
    EXPECT_EQ(outcome(t, kernel, range), CL_OUT_OF_RESOURCES);
    expect_report(texts);
}

/* A pair is a kernel that is correct if `bad` is 0, and has one fault if it is 1. It runs as two groups of 32, with
 * `i` and `l` as the global and the local id. `a` and `b` hold 0, 1, 2 ... 63, and `t` has room for 32. */
#define PAIR_RANGE GROUPED(64, 32)
#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE);"

static inline cl_kernel build_pair(struct fixture *t, const char *declarations, const char *body)
{
    cl_int numbers[64];
    FOR(i, COUNT(numbers))
        numbers[i] = i;
    listen_for_reports(t);
    cl_kernel kernel = build_with(t,
                                  text(t,
                                       "%s\nkernel void k(global int *a, global int *b, local int *t, int bad) {\n"
                                       "int i = get_global_id(0), l = get_local_id(0);\n%s\n}",
                                       declarations, body),
                                  "-cl-std=CL3.0");
    SET_ARG(kernel, 0, cl_mem, buffer(t, sizeof numbers, numbers));
    SET_ARG(kernel, 1, cl_mem, buffer(t, sizeof numbers, numbers));
    EXPECT_OK(clSetKernelArg(kernel, 2, 32 * sizeof(cl_int), NULL));
    SET_ARG(kernel, 3, cl_int, 0);
    return kernel;
}

#define EXPECT_PAIR(t, pair, ...)                        \
    ({                                                   \
        cl_kernel pair_ = pair;                          \
        expect_clean(t, pair_, PAIR_RANGE);              \
        SET_ARG(pair_, 3, cl_int, 1);                    \
        EXPECT_FAULT(t, pair_, PAIR_RANGE, __VA_ARGS__); \
    })

/* Defines a test of a pair, given its body and then what its report holds. */
#define PAIR_WITH(name, declarations, body, ...)                        \
    TEST(name)                                                          \
    {                                                                   \
        EXPECT_PAIR(t, build_pair(t, declarations, body), __VA_ARGS__); \
    }
#define PAIR(name, body, ...) PAIR_WITH(name, "", body, __VA_ARGS__)
