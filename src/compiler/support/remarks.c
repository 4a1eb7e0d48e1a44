#include "compiler/support/remarks.h"

#include <stdarg.h>
#include <stdio.h>

void remark(const struct remarks *remarks, Value inst, const char *format, ...)
{
    if (!remarks)
        return;
    char text[256], line[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);

    unsigned length, number = inst ? LLVMGetDebugLocLine(inst) : 0;
    if (number) {
        const char *file = LLVMGetDebugLocFilename(inst, &length);
        snprintf(line, sizeof line, "%.*s:%u: %s", (int)length, file, number, text);
    } else {
        snprintf(line, sizeof line, "%s: %s", remarks->kernel, text);
    }
    remarks->say(remarks->context, line);
}
