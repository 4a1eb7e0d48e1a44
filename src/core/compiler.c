#include "core/compiler.h"
#include "core/device.h"
#include "core/log.h"
#include "core/trace.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct compiler *_Atomic loaded;
static struct compiler_host host;

static void describe_host(void)
{
    device_allowed_cpus(&host.cpus);
    host.compute_units = device_root()->units.count;
    host.trace = trace_is_on ? trace_code : NULL;
}

/* The driver's own name may be relative to a folder that the host has since left; its origin is not. */
static void *open_beside_driver(const char *name)
{
    Dl_info self;
    void *driver;
    char folder[PATH_MAX], *path;
    if (!dladdr1(&loaded, &self, &driver, RTLD_DL_LINKMAP) || dlinfo(driver, RTLD_DI_ORIGIN, folder) ||
        asprintf(&path, "%s/%s", folder, name) < 0)
        return NULL;
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    free(path);
    return library;
}

/* On failure, `fault` gets a message for the caller to free, or NULL for lack of memory. */
static const struct compiler *load(char **fault)
{
    void *library = open_beside_driver("libcharcl-compiler.so");
    const struct compiler *compiler = library ? dlsym(library, COMPILER_SYMBOL) : NULL;
    if (compiler && strcmp(compiler->version, CHARCL_VERSION) == 0) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, describe_host);
        compiler->attach(&host);
        return compiler;
    }
    const char *reason = compiler ? "it is of another version than the driver" : dlerror();
    if (asprintf(fault,
                 "error: cannot load CharCL's compiler: %s\n"
                 "note: charcl-doctor checks the installation\n",
                 reason ? reason : "out of memory") < 0)
        *fault = NULL;
    return NULL;
}

const struct compiler *compiler_get_or_explain(char **fault)
{
    /* Threads that race get the same library, and a failure for lack of memory is not final. */
    const struct compiler *compiler = atomic_load_explicit(&loaded, memory_order_acquire);
    if (!compiler && (compiler = load(fault)))
        loaded = compiler;
    return compiler;
}

const struct compiler *compiler_get(void)
{
    char *fault = NULL;
    const struct compiler *compiler = compiler_get_or_explain(&fault);
    if (fault)
        log_line("%s", fault);
    free(fault);
    return compiler;
}
