/* What the device keeps for each thread that runs commands, be it a worker or one of the application's. */
#pragma once
#include <stddef.h>

/* The calling thread's memory for local and private data: page-aligned, and valid until its next call. NULL if that
 * much cannot be had. */
char *thread_arena(size_t size);
