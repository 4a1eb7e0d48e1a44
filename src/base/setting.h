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

static inline bool setting_is(const char *name, const char *wanted)
{
    const char *value = getenv(name);
    return value && strcmp(value, wanted) == 0;
}

static inline bool lists_all_extensions(void)
{
    return setting_is("CHARCL_EXTENSIONS", "all");
}

/* How many consecutive work-items CHARCL_WARP has run in step; or zero. */
static inline unsigned setting_warp(void)
{
    const char *setting = getenv("CHARCL_WARP");
    return !setting ? 0 : strcmp(setting, "32") == 0 ? 32 : strcmp(setting, "64") == 0 ? 64 : 0;
}
