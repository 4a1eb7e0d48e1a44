#include "compiler/support/job.h"
#include "compiler/support/fork.h"
#include "compiler/support/llvm_gaps.h"
#include "compiler/support/thread.h"

#include <fenv.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_SIZE = 128 << 20 }; /* address space; only what is touched is memory */
enum { MAX_ALLOCATION = 1 << 30 };

struct running_job {
    struct job job;
    job_work *work;
    void *data;
    enum build_status status;
    jmp_buf way_out;
};

static _Thread_local struct running_job *current;

/* LLVM's objects are in no known state after these errors, so they are left behind rather than freed. */
static void abandon(enum build_status status, const char *reason)
{
    job_error(&current->job, "%s", reason);
    current->status = status;
    longjmp(current->way_out, 1);
}

static void on_fatal_error(const char *reason)
{
    abandon(BUILD_FAILED, reason);
}

static void on_no_memory(void)
{
    abandon(BUILD_NO_MEMORY, "the compiler ran out of memory");
}

/* The linker sends this library's calls here. A few bytes of source, such as `int a[] = { [1 << 30] = 1 }`, can make
 * Clang ask for gigabytes and fill them, which the system would grant and then kill the host for. */
void *__real_malloc(size_t size), *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_malloc(size_t size), *__wrap_aligned_alloc(size_t alignment, size_t size);

static void check_allocation(size_t size)
{
    if (size > MAX_ALLOCATION && current)
        abandon(BUILD_FAILED, "the compiler needs more than the limit of 1 GiB of memory in one piece");
}

void *__wrap_malloc(size_t size)
{
    check_allocation(size);
    return __real_malloc(size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    check_allocation(size);
    return __real_aligned_alloc(alignment, size);
}

static void set_up(void)
{
    static const char *const settings[] = {
        "charcl",
        "-dag-maps-huge-region=256", /* or ordering a long block's memory accesses takes cubic time */
        "-cgpp-huge-func=0",         /* or CodeGenPrepare starts again from the top after many of its changes */
        "-indvars-widen-indvars=0",  /* or each lane's counter takes twice the room */
    };
    LLVMParseCommandLineOptions(COUNT(settings), settings, NULL);
    LLVMInstallFatalErrorHandler(on_fatal_error);
    llvm_on_no_memory(on_no_memory);
}

static void *job_thread(void *running)
{
    current = running;
    thread_roam();
    fesetenv(FE_DFL_ENV);
    forks_hold_off();
    if (!setjmp(current->way_out)) {
        current->status = current->work(&current->job, current->data);
        LLVMContextDispose(current->job.context);
    }
    forks_allow();
    arena_free(&current->job.arena);
    return NULL;
}

enum build_status job_run(job_work *work, void *data, char **log)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);

    struct running_job running = { .work = work, .data = data, .status = BUILD_NO_MEMORY };
    running.job.log = open_memstream(&running.job.log_text, &running.job.log_size);
    if (running.job.log) {
        int cancel_state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state); /* the job refers to this stack */
        pthread_t thread;
        if (thread_start(&thread, STARTERS_CPU, STACK_SIZE, job_thread, &running))
            pthread_join(thread, NULL);
        pthread_setcancelstate(cancel_state, NULL);
        fclose(running.job.log);
    }
    if (log)
        *log = running.job.log_text;
    else
        free(running.job.log_text);
    return running.status;
}

/* Without a handler, LLVM prints an error and exits. */
static void log_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *job)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    job_error(job, "%s", description);
    LLVMDisposeMessage(description);
}

LLVMContextRef job_context(struct job *job)
{
    if (!job->context) {
        job->context = LLVMContextCreate();
        LLVMContextSetDiagnosticHandler(job->context, log_diagnostic, job);
    }
    return job->context;
}

const char *job_log(struct job *job)
{
    fflush(job->log);
    return job->log_text;
}

void job_cut_log(struct job *job, size_t length)
{
    fflush(job->log);
    memset(job->log_text + length, 0, job->log_size - length);
    fseek(job->log, length, SEEK_SET);
}

bool job_error(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job->has_failed = true;
    fputs("error: ", job->log);
    vfprintf(job->log, format, arguments);
    fputc('\n', job->log);
    va_end(arguments);
    return false;
}

char *job_format(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(&job->arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
