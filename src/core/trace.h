/* CHARCL_TRACE=FILE: builds and commands in the Trace Event format, which Perfetto opens. */
#pragma once
#include "core/object.h"

/* Opens the file, if the setting names one. Called once, before any object exists. */
void trace_open(void);

extern bool trace_is_on;

/* Records that the calling thread spent the time from `start` until now on `name`. */
void trace_work(const char *category, const char *name, uint64_t start);

/* The same for what the compiler does with a kernel's code. Without a `start`, it takes no time. */
void trace_code(const char *name, const char *kernel, const char *recipe, uint64_t start);

/* The same for an event's command, which also goes on its queue's track. */
struct traced_command {
    const char *name;
    cl_command_type type;
    unsigned queue_number;
    uint64_t queued, start;
    cl_int status;
};

void trace_command(const struct traced_command *command);

/* Gives a new queue its track, and returns its number. */
unsigned trace_queue(void);
