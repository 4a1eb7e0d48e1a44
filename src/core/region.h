/* Boxes of bytes. Every read, write, copy and fill, of a buffer, an image or a pointer, comes down to these. */
#pragma once
#include <CL/cl.h>
#include <stdbool.h>

enum { MAX_PATTERN_SIZE = 128 };

/* Where a box lies. Its shape is given beside it, as bytes in a row, rows in a slice, and slices. */
struct region {
    cl_mem mem; /* what keeps the bytes alive; NULL for the application's own memory */
    char *data; /* the first byte */
    size_t row_pitch, slice_pitch;
};

struct copy {
    struct region src, dst;
    size_t shape[3];
    struct object *owner; /* of a side that is neither a memory object nor the application's; or NULL */
};

struct fill {
    struct region dst;
    size_t shape[3];
    size_t pattern_size; /* a power of two that divides a row */
    char pattern[MAX_PATTERN_SIZE];
};

/* The start of a row, counting rows through all slices. */
static inline char *region_row(const struct region *region, const size_t shape[3], size_t row)
{
    return region->data + row / shape[1] * region->slice_pitch + row % shape[1] * region->row_pitch;
}

/* Whether `size` bytes at `offset` lie within `limit` bytes. Subtracts, so cannot wrap. */
static inline bool range_fits(size_t offset, size_t size, size_t limit)
{
    return offset <= limit && size <= limit - offset;
}

/* The offset of byte `at[0]` in row `at[1]` of slice `at[2]`. False if that wraps. */
bool region_offset(const struct region *region, const size_t at[3], size_t *offset);

/* The bytes from the first of a box that is not empty to just past its last. False if that wraps. */
bool region_span(const struct region *region, const size_t shape[3], size_t *span);

/* Whether a copy's two boxes share a byte. */
bool copy_overlaps(const struct copy *copy);
