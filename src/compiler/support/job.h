/* All work with LLVM is a job, which runs on a thread of its own while its caller waits. That gives it a large stack,
 * the default floating-point modes, and a way out of errors after which LLVM would end the process. */
#pragma once
#include "compiler/compiler.h"
#include "compiler/support/containers.h"

#include <llvm-c/Types.h>
#include <stdio.h>

struct job {
    struct arena arena; /* freed when the job ends */
    FILE *log;
    char *log_text;
    size_t log_size;
    LLVMContextRef context;
    bool has_failed; /* an error has been logged */
};

typedef enum build_status job_work(struct job *job, void *data);

/* Sets `*log`, unless `log` is NULL, to text that the caller frees. */
enum build_status job_run(job_work *work, void *data, char **log);

/* The job's context, which is disposed of with all its modules when the job ends. */
LLVMContextRef job_context(struct job *job);

/* What has been written to the log so far. */
const char *job_log(struct job *job);

/* Forgets all but the first `length` bytes of the log. */
void job_cut_log(struct job *job, size_t length);

/* Logs a line that begins with "error: ", and returns false. */
__attribute__((format(printf, 2, 3))) bool job_error(struct job *job, const char *format, ...);

/* Text that lasts as long as the job. */
__attribute__((format(printf, 2, 3))) char *job_format(struct job *job, const char *format, ...);
