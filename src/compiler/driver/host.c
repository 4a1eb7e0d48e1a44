#include "compiler/driver/host.h"
#include "base/clock.h"
#include "compiler/driver/settings.h"
#include "compiler/recipe/text.h"
#include "compiler/support/thread.h"

#include <stdio.h>

static const struct compiler_host *_Atomic attached;

void host_attach(const struct compiler_host *host)
{
    attached = host;
    threads_may_use(&host->cpus);
}

unsigned host_compute_units(void)
{
    return attached ? attached->compute_units : 1;
}

void host_tell(enum news news, const char *kernel, const struct recipe *recipe, uint64_t start)
{
    static const struct {
        const char *name, *words;
    } kinds[] = {
#define X(name, words) { #name, words },
        TUNING_NEWS(X)
#undef X
    };
    bool traces = attached && attached->trace;
    if (!traces && !settings_get()->reports)
        return;
    struct recipe_text text = recipe_write(recipe);
    if (traces)
        attached->trace(kinds[news].name, kernel, text.text, start);
    if (settings_get()->reports && start)
        fprintf(stderr, "charcl: %s: %s in %u ms: %s\n", kernel, kinds[news].words,
                (unsigned)((clock_now() - start) / MILLISECONDS(1)), text.text);
    else if (settings_get()->reports)
        fprintf(stderr, "charcl: %s: %s: %s\n", kernel, kinds[news].words, text.text);
}
