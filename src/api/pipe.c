/* Pipes. The host only creates them; builtins/pipe.cl does the rest. */
#include "api/info.h"
#include "api/memory.h"

#define PIPE_FLAGS (CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS)

static cl_int create_pipe(cl_mem *result, cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint capacity,
                          const cl_pipe_properties *properties)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(!(flags & ~(cl_mem_flags)PIPE_FLAGS) && !properties, CL_INVALID_VALUE);
    REQUIRE(packet_size && packet_size <= MAX_PIPE_PACKET_SIZE && capacity, CL_INVALID_PIPE_SIZE);
    size_t size = sizeof(struct pipe_descriptor) + (size_t)packet_size * capacity;
    REQUIRE(size <= context_hardware(context)->max_allocation, CL_MEM_OBJECT_ALLOCATION_FAILURE);

    TRY(memory_create(result, context,
                      &(struct memory_source){ CL_MEM_OBJECT_PIPE, flags ? flags : PIPE_FLAGS, .size = size }));
    struct pipe_descriptor *pipe = memory_argument(*result);
    *pipe = (struct pipe_descriptor){ (char *)(pipe + 1), packet_size, capacity };
    return CL_SUCCESS;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint capacity,
                    const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    cl_mem pipe = NULL;
    set_error(errcode_ret, create_pipe(&pipe, context, flags, packet_size, capacity, properties));
    return pipe;
}

cl_int clGetPipeInfo(cl_mem mem, cl_pipe_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_pipe(mem), CL_INVALID_MEM_OBJECT);
    const struct pipe_descriptor *pipe = memory_argument(mem);
    switch (name) {
    case CL_PIPE_PACKET_SIZE: return INFO(out, cl_uint, pipe->packet_size);
    case CL_PIPE_MAX_PACKETS: return INFO(out, cl_uint, pipe->capacity);
    case CL_PIPE_PROPERTIES:  return info_reserve(out, 0);
    default:                  return info_unknown(name);
    }
}
