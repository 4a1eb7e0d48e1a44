/* Reading, writing, copying and filling images. */
#include "api/transfer.h"
#include "core/image_format.h"

/* The API gives the layers of a 1D array as its second coordinate, so they count as rows here. */
cl_int locate_pixels(struct region *found, size_t shape[3], cl_command_queue queue, cl_mem mem, const size_t *origin,
                     const size_t *region)
{
    REQUIRE(is_image(mem), CL_INVALID_MEM_OBJECT);
    REQUIRE(same_context(queue, mem), CL_INVALID_CONTEXT);
    REQUIRE(origin && region, CL_INVALID_VALUE);
    const struct image_descriptor *image = &mem->image;
    bool layers_are_rows = mem->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size_t extent[3] = { image->width, layers_are_rows ? image->layers : image->height,
                         layers_are_rows ? 1 : image->depth * image->layers };
    for (int i = 0; i < 3; i++) {
        REQUIRE(region[i] && range_fits(origin[i], region[i], extent[i]), CL_INVALID_VALUE);
        shape[i] = region[i];
    }
    shape[0] *= image->pixel_size;
    *found =
        (struct region){ mem, mem->data, layers_are_rows ? image->slice_pitch : image->row_pitch, image->slice_pitch };
    found->data += origin[0] * image->pixel_size + origin[1] * found->row_pitch + origin[2] * found->slice_pitch;
    return CL_SUCCESS;
}

cl_int describe_copy_image(struct command *cmd, cl_command_queue queue, cl_mem src, cl_mem dst,
                           const size_t *src_origin, const size_t *dst_origin, const size_t *region)
{
    struct copy *copy = &cmd->copy;
    *cmd = (struct command){ COMMAND_COPY };
    REQUIRE(is_image(src) && is_image(dst), CL_INVALID_MEM_OBJECT);
    REQUIRE(src->image.channel_order == dst->image.channel_order && src->image.channel_type == dst->image.channel_type,
            CL_IMAGE_FORMAT_MISMATCH);
    TRY(locate_pixels(&copy->src, copy->shape, queue, src, src_origin, region));
    TRY(locate_pixels(&copy->dst, copy->shape, queue, dst, dst_origin, region));
    return check_copy_regions(copy);
}

static cl_int describe_pixels_to_range(struct command *cmd, cl_command_queue queue, cl_mem image, cl_mem buffer,
                                       const size_t *origin, const size_t *region, size_t offset)
{
    struct copy *copy = &cmd->copy;
    *cmd = (struct command){ COMMAND_COPY };
    REQUIRE(is_image(image) && is_buffer(buffer), CL_INVALID_MEM_OBJECT);
    REQUIRE(image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER || image->parent != buffer, CL_INVALID_MEM_OBJECT);
    TRY(locate_pixels(&copy->src, copy->shape, queue, image, origin, region));
    size_t slice_size = copy->shape[0] * copy->shape[1];
    TRY(locate_range(&copy->dst, queue, buffer, offset, slice_size * copy->shape[2]));
    copy->dst.row_pitch = copy->shape[0];
    copy->dst.slice_pitch = slice_size;
    return CL_SUCCESS;
}

cl_int describe_copy_image_to_buffer(struct command *cmd, cl_command_queue queue, cl_mem image, cl_mem buffer,
                                     const size_t *origin, const size_t *region, size_t offset)
{
    TRY(describe_pixels_to_range(cmd, queue, image, buffer, origin, region, offset));
    REQUIRE(!is_immutable(buffer), CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

cl_int describe_copy_buffer_to_image(struct command *cmd, cl_command_queue queue, cl_mem buffer, cl_mem image,
                                     size_t offset, const size_t *origin, const size_t *region)
{
    TRY(describe_pixels_to_range(cmd, queue, image, buffer, origin, region, offset));
    REQUIRE(!is_immutable(image), CL_INVALID_OPERATION);
    reverse_copy(&cmd->copy);
    return CL_SUCCESS;
}

cl_int describe_fill_image(struct command *cmd, cl_command_queue queue, cl_mem image, const void *color,
                           const size_t *origin, const size_t *region)
{
    struct fill *fill = &cmd->fill;
    *cmd = (struct command){ COMMAND_FILL };
    TRY(locate_pixels(&fill->dst, fill->shape, queue, image, origin, region));
    REQUIRE(color, CL_INVALID_VALUE);
    REQUIRE(!is_immutable(image), CL_INVALID_OPERATION);
    fill->pattern_size = image->image.pixel_size;
    format_pack(image_format(image), color, fill->pattern);
    return CL_SUCCESS;
}

static cl_int describe_host_pixels(struct copy *copy, cl_command_queue queue, cl_mem image, const size_t *origin,
                                   const size_t *region, size_t row_pitch, size_t slice_pitch, const void *ptr)
{
    size_t least_slice, span;
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    TRY(locate_pixels(&copy->src, copy->shape, queue, image, origin, region));
    REQUIRE(ptr, CL_INVALID_VALUE);
    REQUIRE(!slice_pitch || image->image.slice_pitch, CL_INVALID_VALUE);

    bool layers_are_rows = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    row_pitch = row_pitch ? row_pitch : copy->shape[0];
    REQUIRE(!__builtin_mul_overflow(row_pitch, layers_are_rows ? 1 : region[1], &least_slice), CL_INVALID_VALUE);
    slice_pitch = slice_pitch ? slice_pitch : least_slice;
    REQUIRE(row_pitch >= copy->shape[0] && slice_pitch >= least_slice, CL_INVALID_VALUE);
    copy->dst = (struct region){ NULL, (char *)ptr, layers_are_rows ? slice_pitch : row_pitch, slice_pitch };
    REQUIRE(region_span(&copy->dst, copy->shape, &span) && span <= bytes_after(ptr), CL_INVALID_VALUE);
    return CL_SUCCESS;
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                          const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr, cl_uint num_waits,
                          const cl_event *waits, cl_event *event)
{
    struct copy copy = { 0 };
    TRY(describe_host_pixels(&copy, queue, image, origin, region, row_pitch, slice_pitch, ptr));
    return submit_host_copy(queue, blocking, CL_COMMAND_READ_IMAGE, &copy, num_waits, waits, event);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                           const size_t *region, size_t row_pitch, size_t slice_pitch, const void *ptr,
                           cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct copy copy = { 0 };
    TRY(describe_host_pixels(&copy, queue, image, origin, region, row_pitch, slice_pitch, ptr));
    return submit_host_copy(queue, blocking, CL_COMMAND_WRITE_IMAGE, &copy, num_waits, waits, event);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src, cl_mem dst, const size_t *src_origin,
                          const size_t *dst_origin, const size_t *region, cl_uint num_waits, const cl_event *waits,
                          cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_copy_image(&cmd, queue, src, dst, src_origin, dst_origin, region));
    return queue_submit(queue, CL_COMMAND_COPY_IMAGE, &cmd, num_waits, waits, event);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                  const size_t *region, size_t offset, cl_uint num_waits, const cl_event *waits,
                                  cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_copy_image_to_buffer(&cmd, queue, image, buffer, origin, region, offset));
    return queue_submit(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, &cmd, num_waits, waits, event);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t *origin, const size_t *region, cl_uint num_waits, const cl_event *waits,
                                  cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_copy_buffer_to_image(&cmd, queue, buffer, image, offset, origin, region));
    return queue_submit(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, &cmd, num_waits, waits, event);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                          const size_t *region, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_fill_image(&cmd, queue, image, color, origin, region));
    return queue_submit(queue, CL_COMMAND_FILL_IMAGE, &cmd, num_waits, waits, event);
}
