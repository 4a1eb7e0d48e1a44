/* Creating buffers and sub-buffers. */
#include "api/memory.h"
#include "core/svm.h"

static cl_int read_properties(const cl_mem_properties *properties, bool *has_device_address)
{
    for (const cl_mem_properties *entry = properties; entry && entry[0]; entry += 2) {
        REQUIRE(entry[0] == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT && entry[1] <= CL_TRUE, CL_INVALID_PROPERTY);
        REQUIRE(!property_is_repeated(properties, entry), CL_INVALID_PROPERTY);
        *has_device_address = entry[1];
    }
    return CL_SUCCESS;
}

static bool overruns_allocation(cl_context context, const char *host_ptr, size_t size)
{
    struct allocation found = svm_find(context, host_ptr);
    return found.size && !range_fits(host_ptr - found.data, size, found.size);
}

static cl_int create_buffer(cl_mem *result, cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                            size_t size, void *host_ptr)
{
    bool has_device_address = false;
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    TRY(read_properties(properties, &has_device_address));
    TRY(check_memory_flags(flags));
    REQUIRE(size && size <= context_hardware(context)->max_allocation, CL_INVALID_BUFFER_SIZE);
    TRY(check_host_pointer(flags, host_ptr));
    REQUIRE(!host_ptr || !overruns_allocation(context, host_ptr, size), CL_INVALID_BUFFER_SIZE);

    TRY(memory_create(result, context,
                      &(struct memory_source){ CL_MEM_OBJECT_BUFFER, flags, properties, NULL, host_ptr, size }));
    (*result)->has_device_address = has_device_address;
    if (host_ptr && flags & CL_MEM_COPY_HOST_PTR)
        device_copy(context->devices[0], (*result)->data, host_ptr, size);
    return CL_SUCCESS;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    size_t size, void *host_ptr, cl_int *errcode_ret)
{
    cl_mem buffer = NULL;
    set_error(errcode_ret, create_buffer(&buffer, context, properties, flags, size, host_ptr));
    return buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

static cl_int create_sub_buffer(cl_mem *result, cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const cl_buffer_region *region)
{
    REQUIRE(is_buffer(parent) && !parent->parent, CL_INVALID_MEM_OBJECT);
    TRY(check_memory_flags(flags));
    TRY(inherit_flags(&flags, parent));
    REQUIRE(type == CL_BUFFER_CREATE_TYPE_REGION && region, CL_INVALID_VALUE);
    REQUIRE_OR_SAY(range_fits(region->origin, region->size, parent->size), CL_INVALID_VALUE,
                   "a sub-buffer of %zu bytes at offset %zu does not fit in a buffer of %zu", region->size,
                   region->origin, parent->size);
    REQUIRE(region->size, CL_INVALID_BUFFER_SIZE);
    REQUIRE(region->origin % ABI_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);

    char *data = parent->data + region->origin;
    TRY(memory_create(result, parent->context,
                      &(struct memory_source){ CL_MEM_OBJECT_BUFFER, flags, NULL, parent, data, region->size }));
    (*result)->has_device_address = parent->has_device_address;
    return CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                         cl_int *errcode_ret)
{
    cl_mem buffer = NULL;
    set_error(errcode_ret, create_sub_buffer(&buffer, parent, flags, type, region));
    return buffer;
}
