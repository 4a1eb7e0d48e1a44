/* Two commands race if they touch the same byte, one writes, not both are atomic, and neither precedes the other. A
 * command precedes another by their queue's order, a wait list or a semaphore; or because the host, on any of its
 * threads, had learned of its end before it enqueued the other. How they happened to run does not count. */
#pragma once
#include "core/check/blocks.h"
#include "core/event.h"

enum { MOST_RUNS = 1024 };

/* The bytes of a block that a command has touched in one way. Runs past the most are left out. */
struct touch {
    struct touch *next;
    uint64_t block;
    bool writes, is_atomic;
    char object[128];          /* in words */
    struct source_place place; /* of a kernel's first such access */
    uintptr_t base;            /* of the object */
    unsigned run_count;
    struct run {
        uintptr_t begin, end;
    } runs[]; /* in order */
};

/* Takes a list of touches, each of which is one allocation with its place's text. `kernel` may be NULL. */
void history_add(cl_event event, const char *kernel, struct touch *touches);

/* Reports a command that used a block, if the host frees that before it has learned of the command's end. */
void history_check_free(cl_context context, const struct block *block);

/* The scheduler calls these in this order, and only if checks_are_on. A user event is submitted as it is set. */
void history_submit(cl_event event);
void history_follow(cl_event event, cl_event predecessor);
void history_start(cl_event event);
void history_finish(cl_event event);

void history_reveal(const struct past *past);

/* Call where the application can tell that these commands have ended. */
static inline void host_learns(const struct past *past)
{
    if (checks_are_on)
        history_reveal(past);
}
