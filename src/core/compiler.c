#include "core/compiler.h"
#include "core/log.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct compiler *_Atomic loaded;

static void *open_beside_driver(const char *name)
{
    Dl_info self;
    char *path;
    const char *slash = dladdr(&loaded, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (!slash || asprintf(&path, "%.*s/%s", (int)(slash - self.dli_fname), self.dli_fname, name) < 0)
        return NULL;
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    free(path);
    return library;
}

static const struct compiler *load(void)
{
    void *library = open_beside_driver("libcharcl-compiler.so");
    const struct compiler *compiler = library ? dlsym(library, COMPILER_SYMBOL) : NULL;
    if (!compiler) {
        const char *reason = dlerror();
        log_line("cannot load the compiler: %s", reason ? reason : "out of memory");
        return NULL;
    }
    if (strcmp(compiler->version, CHARCL_VERSION) != 0) {
        log_line("the compiler is of version %s, but the driver of " CHARCL_VERSION, compiler->version);
        return NULL;
    }
    return compiler;
}

const struct compiler *compiler_get(void)
{
    /* Threads that race get the same library, and a failure for lack of memory is not final. */
    const struct compiler *compiler = atomic_load_explicit(&loaded, memory_order_acquire);
    if (!compiler && (compiler = load()))
        loaded = compiler;
    return compiler;
}
