#include "core/log.h"
#include "base/setting.h"
#include "core/errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void log_failed_check(const char *function, const char *condition, cl_int error)
{
    struct error_description description = describe_error(error);
    log_line("%s: %s (%s requires %s)", description.name, description.meaning, function, condition);
}
