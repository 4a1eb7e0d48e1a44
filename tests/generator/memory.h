/* The interpreter's memory, which notices reads of nothing and data races. It holds one launch at a time. */
#pragma once
#include "generator/tree.h"

enum fault_kind {
    NO_FAULT,
    BAD_ARITHMETIC,
    BAD_SUBSCRIPT,
    OUT_OF_BOUNDS,
    UNINITIALIZED,
    RACE_IN_GROUP,
    RACE_BETWEEN_GROUPS,
    DIVERGENCE, /* at a barrier or a collective */
    MALFORMED,  /* a jump to nowhere, or no end in sight */
};

/* A scalar in one of the program's buffers or arrays. */
struct address {
    unsigned memory, field;
    int64_t element;
};

/* A work-item, at a time that advances with every barrier. */
struct accessor {
    int group, item;
    unsigned epoch;
};

enum { PLAIN_WRITE = EITHER + 1 };

void memory_start_launch(const struct program *p);
void memory_start_group(void);

/* Makes the first `end` elements of a buffer exist, if a buffer may be that long. */
enum fault_kind memory_reach(unsigned memory, int64_t end);
enum fault_kind memory_read(struct address at, struct accessor who, uint64_t *value);

/* `how` is PLAIN_WRITE, or an atomic operation whose old value goes unseen. */
enum fault_kind memory_write(struct address at, struct accessor who, unsigned how, uint64_t value);

/* After a launch: the elements that it needs of a buffer, and their values before and after. */
size_t memory_extent(unsigned memory);
uint64_t memory_initial(struct address at);
uint64_t memory_final(struct address at);
