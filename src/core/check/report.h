/* A report goes to stderr, to its context's callback, and to the file that CHARCL_CHECK_REPORT names. */
#pragma once
#include "core/check/mode.h"
#include "core/context.h"

/* Lines that show a place in a kernel to its author. They begin with the file's name, unless `line` is zero. */
struct source_place {
    const char *text;
    uint32_t line, file_length;
};

struct report {
    enum fault fault;
    uint32_t line;
    char file[256];
    char text[6144]; /* its first line is a title */
};

__attribute__((format(printf, 2, 3))) void report_add(struct report *report, const char *format, ...);

/* The first place is the one that a CI system points at. */
void report_add_place(struct report *report, struct source_place place);

/* The context may be NULL. */
void report_send(const struct report *report, cl_context context);

/* Tells whether a fault on the host's side has not been met before. `key` hashes what tells it from others. */
bool report_is_new(uint64_t key);

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash;
}
