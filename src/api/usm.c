/* cl_intel_unified_shared_memory. Host, device and shared allocations differ only in what they report. */
#include "api/info.h"
#include "api/transfer.h"
#include "core/svm.h"

#define PLACEMENT_FLAGS (CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL)

static cl_int read_properties(struct allocation *wanted, const cl_mem_properties_intel *properties)
{
    cl_mem_alloc_flags_intel allowed =
        CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (wanted->type == CL_MEM_TYPE_SHARED_INTEL ? PLACEMENT_FLAGS : 0);
    for (const cl_mem_properties_intel *entry = properties; entry && entry[0]; entry += 2) {
        REQUIRE(entry[0] == CL_MEM_ALLOC_FLAGS_INTEL && !property_is_repeated(properties, entry), CL_INVALID_PROPERTY);
        REQUIRE(!(entry[1] & ~allowed) && at_most_one_bit(entry[1] & PLACEMENT_FLAGS), CL_INVALID_PROPERTY);
        wanted->flags = entry[1];
    }
    return CL_SUCCESS;
}

static cl_int check_allocation(struct allocation *wanted, cl_context context, const cl_mem_properties_intel *properties,
                               cl_uint alignment)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    if (wanted->device || wanted->type == CL_MEM_TYPE_DEVICE_INTEL)
        REQUIRE(context_has_device(context, wanted->device), CL_INVALID_DEVICE);
    REQUIRE(at_most_one_bit(alignment) && alignment <= ABI_ALIGNMENT, CL_INVALID_VALUE);
    TRY(read_properties(wanted, properties));
    REQUIRE(wanted->size && wanted->size <= context_hardware(context)->max_allocation, CL_INVALID_BUFFER_SIZE);
    return CL_SUCCESS;
}

static void *allocate(cl_context context, struct allocation wanted, const cl_mem_properties_intel *properties,
                      cl_uint alignment, cl_int *errcode_ret)
{
    cl_int error = check_allocation(&wanted, context, properties, alignment);
    set_error(errcode_ret, error ? error : svm_allocate(context, &wanted, alignment));
    return wanted.data;
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                          cl_int *errcode_ret)
{
    struct allocation wanted = { .size = size, .type = CL_MEM_TYPE_HOST_INTEL };
    return allocate(context, wanted, properties, alignment, errcode_ret);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *errcode_ret)
{
    struct allocation wanted = { .size = size, .type = CL_MEM_TYPE_DEVICE_INTEL, .device = device };
    return allocate(context, wanted, properties, alignment, errcode_ret);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                            size_t size, cl_uint alignment, cl_int *errcode_ret)
{
    struct allocation wanted = { .size = size, .type = CL_MEM_TYPE_SHARED_INTEL, .device = device };
    return allocate(context, wanted, properties, alignment, errcode_ret);
}

/* What clSVMAlloc made is unknown to this extension, as the system's memory is. */
static struct allocation find_unified(cl_context context, const void *address)
{
    struct allocation found = svm_find(context, address), unknown = { .type = CL_MEM_TYPE_UNKNOWN_INTEL };
    return found.size && found.type != unknown.type ? found : unknown;
}

static cl_int free_unified(cl_context context, void *pointer, bool blocking)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    if (!pointer)
        return CL_SUCCESS;
    REQUIRE(find_unified(context, pointer).data == pointer, CL_INVALID_VALUE);
    if (blocking) /* any kernel may reach the allocation through a stored pointer */
        TRY(queue_finish_all(context));
    svm_free(context, pointer);
    return CL_SUCCESS;
}

cl_int clMemFreeINTEL(cl_context context, void *pointer)
{
    return free_unified(context, pointer, false);
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *pointer)
{
    return free_unified(context, pointer, true);
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *pointer, cl_mem_info_intel name, size_t size, void *value,
                              size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    struct allocation found = find_unified(context, pointer);
    switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL:     return INFO(out, cl_unified_shared_memory_type_intel, found.type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL: return INFO(out, void *, found.data);
    case CL_MEM_ALLOC_SIZE_INTEL:     return INFO(out, size_t, found.size);
    case CL_MEM_ALLOC_DEVICE_INTEL:   return INFO(out, cl_device_id, found.device);
    case CL_MEM_ALLOC_FLAGS_INTEL:    return INFO(out, cl_mem_alloc_flags_intel, found.flags);
    default:                          return info_unknown(name);
    }
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void *dst, const void *pattern, size_t pattern_size, size_t size,
                             cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_svm_fill(&cmd, queue, dst, pattern, pattern_size, size));
    return queue_submit(queue, CL_COMMAND_MEMFILL_INTEL, &cmd, num_waits, waits, event);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void *dst, cl_int value, size_t size, cl_uint num_waits,
                            const cl_event *waits, cl_event *event)
{
    return clEnqueueMemFillINTEL(queue, dst, &(cl_uchar){ value }, 1, size, num_waits, waits, event);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *dst, const void *src, size_t size,
                            cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_svm_copy(&cmd, queue, dst, src, size));
    return queue_submit_blocking(queue, blocking, CL_COMMAND_MEMCPY_INTEL, &cmd, num_waits, waits, event);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *pointer, size_t size, cl_mem_migration_flags flags,
                                cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(check_shared_range(queue, pointer, size));
    REQUIRE(!(flags & ~(cl_mem_migration_flags)MIGRATION_FLAGS), CL_INVALID_VALUE);
    return queue_submit(queue, CL_COMMAND_MIGRATEMEM_INTEL, &(struct command){ COMMAND_NOTHING }, num_waits, waits,
                        event);
}

/* The extension defines no advice yet. */
cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *pointer, size_t size, cl_mem_advice_intel advice,
                               cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(check_shared_range(queue, pointer, size));
    REQUIRE(!advice, CL_INVALID_VALUE);
    return queue_submit(queue, CL_COMMAND_MEMADVISE_INTEL, &(struct command){ COMMAND_NOTHING }, num_waits, waits,
                        event);
}
