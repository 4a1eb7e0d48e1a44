/* What the cache keeps of a build, so that repeating it runs neither Clang nor any other part of LLVM. */
#pragma once
#include "compiler/store/record.h"

struct build_entry {
    struct bytes binary;
    struct bytes interface; /* of an executable: see store/interface.h */
    const char *log;
};

/* The paths on which a build depends: the files that it included, and the places where it found none. */
struct dependencies {
    struct writer paths; /* zeroed but for its arena */
    bool on_time;        /* the result depends on when it was built */
};

void depend_on_path(struct dependencies *dependencies, const char *path);
void depend_on_text(struct dependencies *dependencies, struct bytes text);

struct bytes build_entry_write(struct arena *arena, const struct build_entry *entry,
                               const struct dependencies *dependencies);

/* Fails if the bytes are malformed, or if anything on which the build depended has changed. */
bool build_entry_read(struct arena *arena, struct bytes bytes, struct build_entry *entry);
