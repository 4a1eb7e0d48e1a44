/* The bytes of one block that a launch has touched, as a bit for each byte and each kind of access. */
#pragma once
#include "device/cpu/check/checker.h"

struct footprint {
    struct block *block; /* retained */
    struct footprint *next;
    struct memory_object whole;
    const struct check_site *spilling_site; /* the latest that has left an unset value there */
    struct marks {
        uint64_t *bits;      /* or NULL */
        size_t begin, end;   /* the words that may not be zero */
        struct access first; /* that was made */
    } marks[CHECK_ACCESS_KINDS];
};

/* Finds or makes the block's. NULL when out of memory. */
struct footprint *footprint_of(struct checker *checker, struct block *block);
void footprints_close(struct checker *checker);

/* Of an access whose object has a footprint. */
void footprint_add(struct checker *checker, const struct access *access);

/* Adds one to another of the same block, and tells whether they were free of conflicts. */
bool footprint_merge(struct footprint *into, struct footprint *from);

/* Finds the next run of marked bytes, from the offset `*end` on. */
bool marks_next_run(const struct marks *marks, size_t *begin, size_t *end);

/* Reports what is mapped, and hands the rest to core/check/history.h. A trial does neither, and returns false, if
 * anything is mapped. */
bool footprints_add_to_history(struct checker *checker);
