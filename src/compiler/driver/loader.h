/* Brings an executable's machine code into the process, from the cache or else from the compiler. Thread-safe. */
#pragma once
#include "compiler/recipe/recipe.h"
#include "compiler/store/cache.h"
#include "compiler/store/interface.h"
#include "compiler/support/fork.h"

struct loader {
    struct bytes binary;
    const struct interface *interface;
    cache_key key; /* of the binary and the target */
    struct loaded_code *_Atomic loaded;

    struct long_lock variables_lock;
    const struct shared_variable *variables;
    bool is_constructed;
};

/* What a compilation gives besides its code. */
struct outcome {
    struct code_layout layout;
    struct proposals proposals;
    uint64_t cost; /* the processor time that it took, in whichever process */
};

struct loading {
    kernel_entry *entry; /* NULL if it failed */
    struct outcome outcome;
    bool is_hopeless; /* it failed, and not for lack of memory or threads */
};

void loader_open(struct loader *loader, struct arena *arena, struct bytes binary, const struct interface *interface);

/* Unloads all code. */
void loader_close(struct loader *loader);

/* The key for what the cache holds on a kernel under a recipe. */
cache_key loader_key(const struct loader *loader, uint32_t kernel, const struct recipe *recipe);

struct loading loader_load(struct loader *loader, uint32_t kernel, const struct recipe *recipe);

/* See find_variable in compiler.h. */
bool loader_find_variable(struct loader *loader, const char *name, struct variable_place *found);
