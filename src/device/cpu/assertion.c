/* A kernel's failed assertion fails its launch. Only the first of a launch is told. */
#include "device/cpu/launch.h"
#include "device/cpu/printf.h"
#include "device/cpu/services.h"

#include <stdlib.h>

enum { LONGEST_TEXT = 1024 };

void service_fail_assertion(const struct box *box, const char *condition, const char *file, int line,
                            const char *function, abi_u64 x, abi_u64 y, abi_u64 z)
{
    struct launch *launch = box->launch;
    if (launch->status != CL_COMPLETE)
        return;
    const char *originals[] = { file, function, condition };
    char *texts[3], *message;
    for (int i = 0; i < 3; i++)
        texts[i] = copy_untrusted((uintptr_t)originals[i], LONGEST_TEXT);
    if (asprintf(&message, "%s:%d: %s: assertion `%s` failed in work-item (%lu, %lu, %lu)", texts[0] ?: "?", line,
                 texts[1] ?: "?", texts[2] ?: "?", x, y, z) < 0)
        message = NULL;
    if (atomic_exchange(&launch->status, CL_OUT_OF_RESOURCES) == CL_COMPLETE)
        fprintf(stderr, "%s\n", message ?: "an assertion failed in a kernel");
    free(message);
    for (int i = 0; i < 3; i++)
        free(texts[i]);
}
