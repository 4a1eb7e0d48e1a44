/* What all memory objects share: flags, references, queries and migration. */
#include "api/memory.h"

#include "api/info.h"
#include "core/svm.h"

#define WRITABLE_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)

cl_int check_memory_flags(cl_mem_flags flags)
{
    REQUIRE(
        !(flags & ~(cl_mem_flags)(KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS | CL_MEM_IMMUTABLE_EXT)),
        CL_INVALID_VALUE);
    REQUIRE(!(flags & CL_MEM_IMMUTABLE_EXT) || !(flags & WRITABLE_FLAGS), CL_INVALID_VALUE);
    REQUIRE(at_most_one_bit(flags & KERNEL_ACCESS_FLAGS), CL_INVALID_VALUE);
    REQUIRE(at_most_one_bit(flags & HOST_ACCESS_FLAGS), CL_INVALID_VALUE);
    REQUIRE(!(flags & CL_MEM_USE_HOST_PTR) || at_most_one_bit(flags & HOST_POINTER_FLAGS), CL_INVALID_VALUE);
    return CL_SUCCESS;
}

cl_int check_host_pointer(cl_mem_flags flags, const void *host_ptr)
{
    bool has_contents = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    REQUIRE(has_contents || !(flags & CL_MEM_IMMUTABLE_EXT), CL_INVALID_VALUE);
    REQUIRE(!host_ptr == !has_contents, CL_INVALID_HOST_PTR);
    return CL_SUCCESS;
}

cl_int inherit_flags(cl_mem_flags *flags, cl_mem parent)
{
    cl_mem_flags kernel = *flags & KERNEL_ACCESS_FLAGS, host = *flags & HOST_ACCESS_FLAGS;
    cl_mem_flags parent_kernel = parent->flags & KERNEL_ACCESS_FLAGS, parent_host = parent->flags & HOST_ACCESS_FLAGS;
    REQUIRE(!(*flags & HOST_POINTER_FLAGS), CL_INVALID_VALUE);
    REQUIRE(!kernel || kernel == parent_kernel || !parent_kernel || parent_kernel == CL_MEM_READ_WRITE,
            CL_INVALID_VALUE);
    REQUIRE(!host || host == parent_host || !parent_host || host == CL_MEM_HOST_NO_ACCESS, CL_INVALID_VALUE);
    REQUIRE(!is_immutable(parent) || !(*flags & WRITABLE_FLAGS), CL_INVALID_VALUE);
    *flags |= (kernel || *flags & CL_MEM_IMMUTABLE_EXT ? 0 : parent_kernel) | (host ? 0 : parent_host) |
              (parent->flags & (HOST_POINTER_FLAGS | CL_MEM_IMMUTABLE_EXT));
    return CL_SUCCESS;
}

cl_int clRetainMemObject(cl_mem mem)
{
    return retain_handle(mem, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
}

cl_int clReleaseMemObject(cl_mem mem)
{
    return release_handle(mem, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT);
}

cl_int clSetMemObjectDestructorCallback(cl_mem mem, void (*notify)(cl_mem, void *), void *data)
{
    REQUIRE(is_memory(mem), CL_INVALID_MEM_OBJECT);
    REQUIRE(notify, CL_INVALID_VALUE);
    return object_on_destroy(&mem->base, (object_notify *)notify, data);
}

/* Every device sees the buffer at the host's address. */
static cl_int device_addresses(struct info out, cl_mem mem)
{
    REQUIRE(mem->has_device_address, CL_INVALID_OPERATION);
    TRY(info_reserve(out, mem->context->device_count * sizeof(cl_mem_device_address_ext)));
    for (cl_uint i = 0; out.value && i < mem->context->device_count; i++)
        ((cl_mem_device_address_ext *)out.value)[i] = (uintptr_t)mem->data;
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem mem, cl_mem_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_memory(mem), CL_INVALID_MEM_OBJECT);
    void *host_ptr = mem->flags & CL_MEM_USE_HOST_PTR ? mem->data : NULL;
    switch (name) {
    case CL_MEM_TYPE:                 return INFO(out, cl_mem_object_type, mem->type);
    case CL_MEM_FLAGS:                return INFO(out, cl_mem_flags, mem->flags);
    case CL_MEM_SIZE:                 return INFO(out, size_t, mem->size);
    case CL_MEM_HOST_PTR:             return INFO(out, void *, host_ptr);
    case CL_MEM_MAP_COUNT:            return INFO(out, cl_uint, memory_count_mappings(mem));
    case CL_MEM_REFERENCE_COUNT:      return INFO(out, cl_uint, object_user_refs(&mem->base));
    case CL_MEM_CONTEXT:              return info_handle(out, mem->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return info_handle(out, mem->parent);
    case CL_MEM_OFFSET:               return INFO(out, size_t, mem->parent ? mem->data - mem->parent->data : 0);
    case CL_MEM_USES_SVM_POINTER:     return INFO(out, cl_bool, svm_find(mem->context, host_ptr).size != 0);
    case CL_MEM_PROPERTIES:           return info_bytes(out, mem->properties.list, mem->properties.size);
    case CL_MEM_DEVICE_ADDRESS_EXT:   return device_addresses(out, mem);
    default:                          return info_unknown(name);
    }
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *mems,
                                  cl_mem_migration_flags flags, cl_uint num_waits, const cl_event *waits,
                                  cl_event *event)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    REQUIRE(count && mems, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(is_memory(mems[i]), CL_INVALID_MEM_OBJECT);
        REQUIRE(same_context(queue, mems[i]), CL_INVALID_CONTEXT);
    }
    REQUIRE(!(flags & ~(cl_mem_migration_flags)MIGRATION_FLAGS), CL_INVALID_VALUE);
    TRY(check_wait_list(queue, num_waits, waits));
    return queue_submit(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, &(struct command){ COMMAND_NOTHING }, num_waits, waits,
                        event);
}
