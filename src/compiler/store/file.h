#pragma once
#include "compiler/compiler.h"
#include "compiler/support/containers.h"

/* The content of a regular file of at most `limit` bytes, or no data. */
struct bytes read_whole_file(struct arena *arena, int file, size_t limit);
