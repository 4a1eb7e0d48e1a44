#include "core/log.h"
#include "base/setting.h"
#include "core/errors.h"
#include "core/thread_slot.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct thread_slot running_entry_point;

__attribute__((constructor)) static void set_up(void)
{
    thread_slot_create(&running_entry_point, NULL);
}

const char *log_enter(const char *entry_point)
{
    const char *former = thread_slot_get(&running_entry_point);
    thread_slot_set(&running_entry_point, (void *)entry_point);
    return former;
}

static const char *entry_point_or(const char *otherwise)
{
    const char *name = thread_slot_get(&running_entry_point);
    return name ? name : otherwise;
}

const char *log_entry_point(void)
{
    return entry_point_or("a call");
}

bool log_enabled(void)
{
    return setting_is_on("CHARCL_LOG") || setting_is_on("CHARCL_CHECK");
}

void log_text(const char *text)
{
    if (!log_enabled())
        return;
    flockfile(stderr);
    (void)fputs("charcl: ", stderr);
    (void)fputs(text, stderr);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
}

void log_line(const char *format, ...)
{
    if (!log_enabled())
        return;
    /* Formatted first: fprintf to an unbuffered stream takes 8 KiB of the caller's stack. */
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    log_text(line);
}

void log_refusal(const char *format, ...)
{
    if (!log_enabled())
        return;
    char reason[448];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    log_line("%s (in %s)", reason, log_entry_point());
}

void log_failed_check(const char *function, const char *condition, cl_int error)
{
    struct error_description description = describe_error(error);
    log_line("%s: %s (%s requires %s)", description.name, description.meaning, entry_point_or(function), condition);
}
