/* Mapping buffers and images. The host sees their bytes in place, so a map is a pointer and a place in the queue. */
#include "api/transfer.h"

#define WRITE_FLAGS (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)

cl_int check_map_flags(cl_map_flags flags)
{
    REQUIRE(!(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)) || flags == CL_MAP_WRITE_INVALIDATE_REGION,
            CL_INVALID_VALUE);
    return CL_SUCCESS;
}

static cl_int check_map_access(cl_mem mem, cl_map_flags flags)
{
    TRY(check_map_flags(flags));
    REQUIRE(!(flags & CL_MAP_READ) || host_may_read(mem), CL_INVALID_OPERATION);
    REQUIRE(!(flags & WRITE_FLAGS) || host_may_write(mem), CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

static cl_int submit_map(void **result, cl_command_queue queue, struct region region, size_t size, bool blocking,
                         cl_map_flags flags, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    cl_mem mem = region.mem;
    TRY(memory_add_mapping(mem, region.data)); /* first, since a callback of the event may unmap */
    cl_command_type type = memory_is_image(mem) ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER;
    struct command cmd = { COMMAND_NOTHING, .held = &mem->base, { region.data, size, flags } };
    cl_int error = queue_submit_blocking(queue, blocking, type, &cmd, num_waits, waits, event);
    if (error)
        memory_remove_mapping(mem, region.data);
    else
        *result = region.data;
    return error;
}

static cl_int map_buffer(void **result, cl_command_queue queue, cl_mem buffer, bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct region found;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(locate_range(&found, queue, buffer, offset, size));
    REQUIRE(size, CL_INVALID_VALUE);
    TRY(check_map_access(buffer, flags));
    return submit_map(result, queue, found, size, blocking, flags, num_waits, waits, event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint num_waits, const cl_event *waits, cl_event *event, cl_int *errcode_ret)
{
    void *pointer = NULL;
    set_error(errcode_ret, map_buffer(&pointer, queue, buffer, blocking, flags, offset, size, num_waits, waits, event));
    return pointer;
}

static cl_int map_image(void **result, cl_command_queue queue, cl_mem image, bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                        cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct region found;
    size_t shape[3];
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(locate_pixels(&found, shape, queue, image, origin, region));
    TRY(check_map_access(image, flags));
    REQUIRE(row_pitch && (slice_pitch || !image->image.slice_pitch), CL_INVALID_VALUE);
    size_t unbroken = shape[0] * (shape[0] == found.row_pitch ? shape[1] : 1);
    TRY(submit_map(result, queue, found, unbroken, blocking, flags, num_waits, waits, event));
    *row_pitch = image->image.row_pitch;
    if (slice_pitch)
        *slice_pitch = image->image.slice_pitch;
    return CL_SUCCESS;
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                        cl_uint num_waits, const cl_event *waits, cl_event *event, cl_int *errcode_ret)
{
    void *pointer = NULL;
    set_error(errcode_ret, map_image(&pointer, queue, image, blocking, flags, origin, region, row_pitch, slice_pitch,
                                     num_waits, waits, event));
    return pointer;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem mem, void *pointer, cl_uint num_waits,
                               const cl_event *waits, cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(is_buffer(mem) || is_image(mem), CL_INVALID_MEM_OBJECT);
    REQUIRE(same_context(queue, mem), CL_INVALID_CONTEXT);
    REQUIRE(memory_has_mapping(mem, pointer), CL_INVALID_VALUE);

    struct command cmd = { COMMAND_NOTHING, .held = &mem->base, { pointer } };
    TRY(queue_submit(queue, CL_COMMAND_UNMAP_MEM_OBJECT, &cmd, num_waits, waits, event));
    memory_remove_mapping(mem, pointer);
    return CL_SUCCESS;
}
