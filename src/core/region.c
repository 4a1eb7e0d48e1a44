#include "core/region.h"

bool region_offset(const struct region *region, const size_t at[3], size_t *offset)
{
    size_t rows, slices;
    return !__builtin_mul_overflow(at[1], region->row_pitch, &rows) &&
           !__builtin_mul_overflow(at[2], region->slice_pitch, &slices) &&
           !__builtin_add_overflow(rows, slices, offset) && !__builtin_add_overflow(*offset, at[0], offset);
}

bool region_span(const struct region *region, const size_t shape[3], size_t *span)
{
    return region_offset(region, (size_t[]){ shape[0], shape[1] - 1, shape[2] - 1 }, span);
}

/* The rows of a box ascend, so this merges two sorted lists. It is exact whatever the pitches. */
bool copy_overlaps(const struct copy *copy)
{
    const size_t *shape = copy->shape, rows = shape[1] * shape[2];
    uintptr_t src_end = (uintptr_t)region_row(&copy->src, shape, rows - 1) + shape[0];
    uintptr_t dst_end = (uintptr_t)region_row(&copy->dst, shape, rows - 1) + shape[0];
    for (size_t src_row = 0, dst_row = 0; src_row < rows && dst_row < rows;) {
        uintptr_t src = (uintptr_t)region_row(&copy->src, shape, src_row);
        uintptr_t dst = (uintptr_t)region_row(&copy->dst, shape, dst_row);
        if (src >= dst_end || dst >= src_end)
            break;
        if (src + shape[0] <= dst)
            src_row++;
        else if (dst + shape[0] <= src)
            dst_row++;
        else
            return true;
    }
    return false;
}
