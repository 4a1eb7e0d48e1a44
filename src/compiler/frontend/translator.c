#include "compiler/frontend/translator.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A newer one writes bitcode that our LLVM may not read. Those before FIRST_COMPLETE fail on parts of SPIR-V 1.4. */
enum { NEWEST = 22, FIRST_COMPLETE = 19, OLDEST = 15 };

static struct translator translator;

static bool is_in(const char *folder, int length, const char *below, int release)
{
    return snprintf(translator.path, PATH_MAX, "%.*s%s/llvm-spirv-%d", length, folder, below, release) < PATH_MAX &&
           access(translator.path, X_OK) == 0;
}

static bool is_beside_driver(int release)
{
    Dl_info self;
    const char *slash = dladdr(&translator, &self) ? strrchr(self.dli_fname, '/') : NULL;
    return slash && is_in(self.dli_fname, slash - self.dli_fname, "/charcl", release);
}

static bool is_on_path(const char *path, int release)
{
    for (size_t length; path && *path; path += length + (path[length] == ':')) {
        length = strcspn(path, ":");
        if (*path == '/' && is_in(path, length, "", release))
            return true;
    }
    return false;
}

static void find_translator(void)
{
    for (int release = NEWEST; release >= OLDEST && !translator.version_count; release--)
        if (is_beside_driver(release) || is_on_path(secure_getenv("PATH"), release) || is_on_path("/usr/bin", release))
            translator.version_count = release >= FIRST_COMPLETE ? ALL_SPIRV_VERSIONS : 4;
}

const struct translator *translator_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_translator);
    return &translator;
}
