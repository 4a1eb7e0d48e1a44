/* Reading, writing, copying and filling buffers. */
#include "api/transfer.h"

#include <string.h>

static cl_int check_buffer(cl_command_queue queue, cl_mem buffer)
{
    REQUIRE(is_buffer(buffer), CL_INVALID_MEM_OBJECT);
    REQUIRE(same_context(queue, buffer), CL_INVALID_CONTEXT);
    return CL_SUCCESS;
}

cl_int locate_range(struct region *found, cl_command_queue queue, cl_mem buffer, size_t offset, size_t size)
{
    TRY(check_buffer(queue, buffer));
    REQUIRE_OR_SAY(range_fits(offset, size, buffer->size), CL_INVALID_VALUE,
                   "%zu bytes at offset %zu do not fit in a buffer of %zu", size, offset, buffer->size);
    *found = (struct region){ buffer, buffer->data + offset, size, size };
    return CL_SUCCESS;
}

/* Finds a rectangle in the `size` bytes at `base`. */
static cl_int locate_rect(struct region *found, const void *base, size_t size, struct rect rect, const size_t *region)
{
    size_t least_slice, offset, span;
    REQUIRE(base && rect.origin && region && region[0] && region[1] && region[2], CL_INVALID_VALUE);
    size_t row_pitch = rect.row_pitch ? rect.row_pitch : region[0];
    REQUIRE(row_pitch >= region[0] && !__builtin_mul_overflow(region[1], row_pitch, &least_slice), CL_INVALID_VALUE);
    size_t slice_pitch = rect.slice_pitch ? rect.slice_pitch : least_slice;
    REQUIRE(slice_pitch >= least_slice && slice_pitch % row_pitch == 0, CL_INVALID_VALUE);

    *found = (struct region){ .row_pitch = row_pitch, .slice_pitch = slice_pitch };
    REQUIRE(region_offset(found, rect.origin, &offset) && region_span(found, region, &span), CL_INVALID_VALUE);
    REQUIRE(range_fits(offset, span, size), CL_INVALID_VALUE);
    found->data = (char *)base + offset;
    return CL_SUCCESS;
}

static cl_int locate_buffer_rect(struct region *found, cl_command_queue queue, cl_mem buffer, struct rect rect,
                                 const size_t *region)
{
    TRY(check_buffer(queue, buffer));
    TRY(locate_rect(found, buffer->data, buffer->size, rect, region));
    found->mem = buffer;
    return CL_SUCCESS;
}

cl_int check_copy_regions(const struct copy *copy)
{
    REQUIRE(!copy_overlaps(copy), CL_MEM_COPY_OVERLAP);
    REQUIRE(!is_immutable(copy->dst.mem), CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

cl_int describe_range_copy(struct command *cmd, struct region src, struct region dst, size_t size)
{
    *cmd = (struct command){ COMMAND_COPY, .copy = { src, dst, { size, 1, 1 } } };
    return check_copy_regions(&cmd->copy);
}

cl_int describe_range_fill(struct command *cmd, struct region dst, const void *pattern, size_t pattern_size,
                           size_t size)
{
    REQUIRE(pattern && pattern_size && pattern_size <= MAX_PATTERN_SIZE, CL_INVALID_VALUE);
    REQUIRE(at_most_one_bit(pattern_size) && size % pattern_size == 0, CL_INVALID_VALUE);
    REQUIRE(!is_immutable(dst.mem), CL_INVALID_OPERATION);
    *cmd = (struct command){ COMMAND_FILL, .fill = { dst, { size, 1, 1 }, pattern_size } };
    memcpy(cmd->fill.pattern, pattern, pattern_size);
    return CL_SUCCESS;
}

cl_int describe_copy_buffer(struct command *cmd, cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset,
                            size_t dst_offset, size_t size)
{
    struct region from, to;
    TRY(locate_range(&from, queue, src, src_offset, size));
    TRY(locate_range(&to, queue, dst, dst_offset, size));
    return describe_range_copy(cmd, from, to, size);
}

cl_int describe_copy_buffer_rect(struct command *cmd, cl_command_queue queue, cl_mem src, cl_mem dst,
                                 struct rect src_rect, struct rect dst_rect, const size_t *region)
{
    struct region from, to;
    TRY(locate_buffer_rect(&from, queue, src, src_rect, region));
    TRY(locate_buffer_rect(&to, queue, dst, dst_rect, region));
    REQUIRE(src != dst || (from.row_pitch == to.row_pitch && from.slice_pitch == to.slice_pitch), CL_INVALID_VALUE);
    *cmd = (struct command){ COMMAND_COPY, .copy = { from, to, { region[0], region[1], region[2] } } };
    return check_copy_regions(&cmd->copy);
}

cl_int describe_fill_buffer(struct command *cmd, cl_command_queue queue, cl_mem buffer, const void *pattern,
                            size_t pattern_size, size_t offset, size_t size)
{
    struct region to;
    TRY(locate_range(&to, queue, buffer, offset, size));
    REQUIRE(pattern_size && offset % pattern_size == 0, CL_INVALID_VALUE);
    return describe_range_fill(cmd, to, pattern, pattern_size, size);
}

cl_int submit_host_copy(cl_command_queue queue, bool blocking, cl_command_type type, const struct copy *to_host,
                        cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd = { COMMAND_COPY, .copy = *to_host };
    bool is_read =
        type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT || type == CL_COMMAND_READ_IMAGE;
    TRY(check_wait_list(queue, num_waits, waits));
    REQUIRE(is_read ? host_may_read(to_host->src.mem) : host_may_write(to_host->src.mem), CL_INVALID_OPERATION);
    if (!is_read)
        reverse_copy(&cmd.copy);
    return queue_submit_blocking(queue, blocking, type, &cmd, num_waits, waits, event);
}

static cl_int describe_host_range(struct copy *copy, cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                                  const void *ptr)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    *copy = (struct copy){ .dst = { .data = (char *)ptr }, .shape = { size, 1, 1 } };
    TRY(locate_range(&copy->src, queue, buffer, offset, size));
    REQUIRE(ptr, CL_INVALID_VALUE);
    return CL_SUCCESS;
}

static cl_int describe_host_rect(struct copy *copy, cl_command_queue queue, cl_mem buffer, struct rect buffer_rect,
                                 const void *ptr, struct rect host_rect, const size_t *region)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    TRY(locate_buffer_rect(&copy->src, queue, buffer, buffer_rect, region));
    TRY(locate_rect(&copy->dst, ptr, bytes_after(ptr), host_rect, region));
    memcpy(copy->shape, region, sizeof copy->shape);
    return CL_SUCCESS;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void *ptr, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct copy copy = { 0 };
    TRY(describe_host_range(&copy, queue, buffer, offset, size, ptr));
    return submit_host_copy(queue, blocking, CL_COMMAND_READ_BUFFER, &copy, num_waits, waits, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                            const void *ptr, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct copy copy = { 0 };
    TRY(describe_host_range(&copy, queue, buffer, offset, size, ptr));
    return submit_host_copy(queue, blocking, CL_COMMAND_WRITE_BUFFER, &copy, num_waits, waits, event);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *buffer_origin,
                               const size_t *host_origin, const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void *ptr,
                               cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct copy copy = { 0 };
    TRY(describe_host_rect(&copy, queue, buffer, (struct rect){ buffer_origin, buffer_row_pitch, buffer_slice_pitch },
                           ptr, (struct rect){ host_origin, host_row_pitch, host_slice_pitch }, region));
    return submit_host_copy(queue, blocking, CL_COMMAND_READ_BUFFER_RECT, &copy, num_waits, waits, event);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *buffer_origin,
                                const size_t *host_origin, const size_t *region, size_t buffer_row_pitch,
                                size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                                const void *ptr, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct copy copy = { 0 };
    TRY(describe_host_rect(&copy, queue, buffer, (struct rect){ buffer_origin, buffer_row_pitch, buffer_slice_pitch },
                           ptr, (struct rect){ host_origin, host_row_pitch, host_slice_pitch }, region));
    return submit_host_copy(queue, blocking, CL_COMMAND_WRITE_BUFFER_RECT, &copy, num_waits, waits, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset, size_t dst_offset,
                           size_t size, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_copy_buffer(&cmd, queue, src, dst, src_offset, dst_offset, size));
    return queue_submit(queue, CL_COMMAND_COPY_BUFFER, &cmd, num_waits, waits, event);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src, cl_mem dst, const size_t *src_origin,
                               const size_t *dst_origin, const size_t *region, size_t src_row_pitch,
                               size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint num_waits,
                               const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_copy_buffer_rect(&cmd, queue, src, dst, (struct rect){ src_origin, src_row_pitch, src_slice_pitch },
                                  (struct rect){ dst_origin, dst_row_pitch, dst_slice_pitch }, region));
    return queue_submit(queue, CL_COMMAND_COPY_BUFFER_RECT, &cmd, num_waits, waits, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_fill_buffer(&cmd, queue, buffer, pattern, pattern_size, offset, size));
    return queue_submit(queue, CL_COMMAND_FILL_BUFFER, &cmd, num_waits, waits, event);
}
