#include "core/check/mode.h"
#include "base/setting.h"
#include "core/check/export.h"
#include "core/log.h"

#include <fnmatch.h>
#include <pthread.h>

#define SEPARATORS ", \t\r\n"

/* An item of CHARCL_CHECK_SKIP: KIND, or KIND:KERNEL. */
struct skip {
    struct skip *next;
    unsigned kinds;
    const char *kernels; /* a shell pattern, or NULL */
};

bool checks_are_on, checks_continue;
static struct skip *skips;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const char *fault_name(enum fault fault)
{
    static const char *const names[] = {
#define X(kind, name, meaning) name,
        FAULT_KINDS(X)
#undef X
    };
    return names[fault];
}

static unsigned kinds_named(const char *name)
{
    unsigned kinds = 0;
    for (int fault = 0; fault < FAULT_KIND_COUNT; fault++)
        if (strcmp(name, "all") == 0 || strcmp(name, fault_name(fault)) == 0)
            kinds |= 1u << fault;
    return kinds;
}

static void add_skip(const char *item, size_t length)
{
    struct skip *skip = calloc(1, sizeof *skip + length + 1);
    if (!skip)
        return;
    char *rest = memcpy(skip + 1, item, length), *name = strsep(&rest, ":");
    *skip = (struct skip){ skips, kinds_named(name), rest };
    skips = skip;
#define X(kind, name, meaning) name ", "
    if (!skip->kinds)
        log_line("CHARCL_CHECK_SKIP names '%.100s', but the kinds are " FAULT_KINDS(X) "and all", name);
#undef X
}

void checks_open(void)
{
    if (!(checks_are_on = setting_is_on("CHARCL_CHECK")))
        return;
    checks_continue = setting_is_on("CHARCL_CHECK_CONTINUE");
    pthread_atfork(checks_lock, checks_unlock, checks_unlock);
    for (const char *item = getenv("CHARCL_CHECK_SKIP"); item && *(item += strspn(item, SEPARATORS));) {
        size_t length = strcspn(item, SEPARATORS);
        add_skip(item, length);
        item += length;
    }
    export_open();
}

unsigned checks_skipped(const char *kernel)
{
    unsigned kinds = 0;
    for (const struct skip *skip = skips; skip; skip = skip->next)
        if (!skip->kernels || (kernel && fnmatch(skip->kernels, kernel, 0) == 0))
            kinds |= skip->kinds;
    return kinds;
}

void checks_lock(void)
{
    pthread_mutex_lock(&lock);
}

void checks_unlock(void)
{
    pthread_mutex_unlock(&lock);
}
