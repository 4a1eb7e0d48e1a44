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

static inline bool lists_all_extensions(void)
{
    const char *setting = getenv("CHARCL_EXTENSIONS");
    return setting && strcmp(setting, "all") == 0;
}
