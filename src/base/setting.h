#pragma once
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether an environment variable is set to anything but "" or "0". */
static inline bool setting_is_on(const char *name)
{
    const char *value = getenv(name);
    return value && *value && strcmp(value, "0") != 0;
}
