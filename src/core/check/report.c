#include "core/check/report.h"
#include "core/check/export.h"
#include "core/log.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Atomic pid_t faulty_process;

/* As a destructor, this comes after the application's own exit handlers. */
__attribute__((destructor)) static void exit_as_asked(void)
{
    const char *setting = faulty_process == getpid() ? getenv("CHARCL_CHECK_EXITCODE") : NULL;
    long status = setting ? strtol(setting, NULL, 10) : 0;
    if (status) {
        (void)fflush(NULL);
        _exit(status > 0 && status <= UINT8_MAX ? status : EXIT_FAILURE);
    }
}

void report_add(struct report *report, const char *format, ...)
{
    size_t length = strlen(report->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(report->text + length, sizeof report->text - length, format, arguments);
    va_end(arguments);
}

void report_add_place(struct report *report, struct source_place place)
{
    if (!place.text)
        return;
    report_add(report, "\n    %s", place.text);
    if (!report->line) {
        report->line = place.line;
        (void)snprintf(report->file, sizeof report->file, "%.*s", (int)place.file_length, place.text);
    }
}

void report_send(const struct report *report, cl_context context)
{
    faulty_process = getpid();
    export_add(report);
    if (context)
        context_report(context, report->text);
    else
        log_text(report->text);
}

static int compare_keys(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

bool report_is_new(uint64_t key)
{
    static void *known;
    checks_lock();
    bool is_new = !tfind((void *)key, &known, compare_keys);
    tsearch((void *)key, &known, compare_keys);
    checks_unlock();
    return is_new;
}
