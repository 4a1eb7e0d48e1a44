/* What the driver has told the compiler of itself, and how the tuner tells users what it does. */
#pragma once
#include "compiler/compiler.h"
#include "compiler/recipe/recipe.h"

void host_attach(const struct compiler_host *host);
unsigned host_compute_units(void);

#define TUNING_NEWS(X)                   \
    X(GenerateCode, "compiled")          \
    X(LoadCode, "loaded from the cache") \
    X(Fail, "failed to compile")         \
    X(Win, "won")                        \
    X(Lose, "lost")

enum news {
#define X(name, words) NEWS_##name,
    TUNING_NEWS(X)
#undef X
};

/* Goes to the trace and, with CHARCL_REPORT, to stderr. `start` is zero for what takes no time. */
void host_tell(enum news news, const char *kernel, const struct recipe *recipe, uint64_t start);
