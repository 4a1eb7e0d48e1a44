/* Checks that the entry points of buffers, images, pipes and shared memory have in common. */
#pragma once
#include "api/checks.h"
#include "core/memory.h"

#define KERNEL_ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define HOST_ACCESS_FLAGS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
#define MIGRATION_FLAGS (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)

#define is_memory(handle) handle_is(handle, OBJECT_MEMORY)
#define is_sampler(handle) handle_is(handle, OBJECT_SAMPLER)

static inline bool is_buffer(cl_mem mem)
{
    return is_memory(mem) && mem->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool is_image(cl_mem mem)
{
    return is_memory(mem) && memory_is_image(mem);
}

static inline bool is_pipe(cl_mem mem)
{
    return is_memory(mem) && mem->type == CL_MEM_OBJECT_PIPE;
}

static inline bool at_most_one_bit(uint64_t bits)
{
    return !(bits & (bits - 1));
}

static inline bool host_may_read(cl_mem mem)
{
    return !(mem->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS));
}

static inline bool host_may_write(cl_mem mem)
{
    return !(mem->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_IMMUTABLE_EXT));
}

/* Accepts NULL, which stands for the host's memory. */
static inline bool is_immutable(cl_mem mem)
{
    return mem && mem->flags & CL_MEM_IMMUTABLE_EXT;
}

cl_int check_memory_flags(cl_mem_flags flags);

/* For an object with bytes of its own. */
cl_int check_host_pointer(cl_mem_flags flags, const void *host_ptr);

cl_int check_map_flags(cl_map_flags flags);

/* Checks the flags of an object that shares its parent's bytes, and adds those that it inherits. */
cl_int inherit_flags(cl_mem_flags *flags, cl_mem parent);
