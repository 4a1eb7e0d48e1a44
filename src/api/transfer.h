/* Turning the arguments of reads, writes, copies and fills into commands. The queue has been checked.
 * A clEnqueue* entry point and its clCommand*KHR twin call the same describe_ function. */
#pragma once
#include "api/memory.h"

/* One side of a clEnqueue*Rect call. A pitch of zero means tightly packed. */
struct rect {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

cl_int describe_copy_buffer(struct command *cmd, cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset,
                            size_t dst_offset, size_t size);
cl_int describe_copy_buffer_rect(struct command *cmd, cl_command_queue queue, cl_mem src, cl_mem dst,
                                 struct rect src_rect, struct rect dst_rect, const size_t *region);
cl_int describe_fill_buffer(struct command *cmd, cl_command_queue queue, cl_mem buffer, const void *pattern,
                            size_t pattern_size, size_t offset, size_t size);

cl_int describe_copy_image(struct command *cmd, cl_command_queue queue, cl_mem src, cl_mem dst,
                           const size_t *src_origin, const size_t *dst_origin, const size_t *region);
cl_int describe_copy_image_to_buffer(struct command *cmd, cl_command_queue queue, cl_mem image, cl_mem buffer,
                                     const size_t *origin, const size_t *region, size_t offset);
cl_int describe_copy_buffer_to_image(struct command *cmd, cl_command_queue queue, cl_mem buffer, cl_mem image,
                                     size_t offset, const size_t *origin, const size_t *region);
cl_int describe_fill_image(struct command *cmd, cl_command_queue queue, cl_mem image, const void *color,
                           const size_t *origin, const size_t *region);

cl_int describe_svm_copy(struct command *cmd, cl_command_queue queue, void *dst, const void *src, size_t size);
cl_int describe_svm_fill(struct command *cmd, cl_command_queue queue, void *dst, const void *pattern,
                         size_t pattern_size, size_t size);

/* The parts that those are made of. */

/* These check and find a range of a buffer, or a box of an image, whose `shape` is in bytes. */
cl_int locate_range(struct region *found, cl_command_queue queue, cl_mem buffer, size_t offset, size_t size);
cl_int locate_pixels(struct region *found, size_t shape[3], cl_command_queue queue, cl_mem image, const size_t *origin,
                     const size_t *region);

cl_int check_shared_range(cl_command_queue queue, const void *pointer, size_t size);

cl_int check_copy_regions(const struct copy *copy);

/* A copy or a fill of consecutive bytes. */
cl_int describe_range_copy(struct command *cmd, struct region src, struct region dst, size_t size);
cl_int describe_range_fill(struct command *cmd, struct region dst, const void *pattern, size_t pattern_size,
                           size_t size);

/* Submits a copy, described from a memory object to the host, as a read; or the other way round, as a write. */
cl_int submit_host_copy(cl_command_queue queue, bool blocking, cl_command_type type, const struct copy *to_host,
                        cl_uint num_waits, const cl_event *waits, cl_event *event);

static inline void reverse_copy(struct copy *copy)
{
    struct region src = copy->src;
    copy->src = copy->dst;
    copy->dst = src;
}

/* The most that the application's memory at `pointer` could hold. */
static inline size_t bytes_after(const void *pointer)
{
    return UINTPTR_MAX - (uintptr_t)pointer;
}
