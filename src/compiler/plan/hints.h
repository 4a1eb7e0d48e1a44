#pragma once
#include "compiler/plan/access.h"

/* A bit for each argument that is large, written, and never read. */
uint32_t streamed_outputs(const struct item *item);
bool is_streamed(const struct access *access, uint32_t outputs);

struct prefetch {
    int64_t distance; /* in bytes; zero for none */
    unsigned lines;   /* in each row of the tile; zero for one in each lane */
};

bool gathers_from_buffers(const struct analysis *a);
struct prefetch plan_prefetch(const struct analysis *a, Value access, bool has_gathers);

/* How far ahead of a run (RUNS in access.h) to prefetch, or zero. */
int64_t distance_in_runs(const struct access *access);
