/* Shared virtual memory. All of it is fine-grained and atomic, and the system's own memory works as well. */
#include "core/svm.h"

#include "api/transfer.h"

#include <stdlib.h>
#include <string.h>

#define SVM_FLAGS (KERNEL_ACCESS_FLAGS | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)

static cl_int allocate(struct allocation *wanted, cl_context context, cl_svm_mem_flags flags, cl_uint alignment)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(!(flags & ~(cl_svm_mem_flags)SVM_FLAGS) && at_most_one_bit(flags & KERNEL_ACCESS_FLAGS), CL_INVALID_VALUE);
    REQUIRE(!(flags & CL_MEM_SVM_ATOMICS) || flags & CL_MEM_SVM_FINE_GRAIN_BUFFER, CL_INVALID_VALUE);
    REQUIRE(wanted->size && wanted->size <= context_hardware(context)->max_allocation, CL_INVALID_BUFFER_SIZE);
    REQUIRE(at_most_one_bit(alignment), CL_INVALID_VALUE);
    return svm_allocate(context, wanted, alignment);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct allocation wanted = { .size = size,
                                 .is_read_only = flags & CL_MEM_READ_ONLY,
                                 .is_write_only = flags & CL_MEM_WRITE_ONLY,
                                 .is_coarse = !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER),
                                 .type = CL_MEM_TYPE_UNKNOWN_INTEL };
    return allocate(&wanted, context, flags, alignment) ? NULL : wanted.data;
}

void clSVMFree(cl_context context, void *pointer)
{
    if (is_context(context))
        svm_free(context, pointer);
}

typedef void free_callback(cl_command_queue queue, cl_uint count, void *pointers[], void *data);

/* The block of a native call. Its event keeps the queue alive. */
struct pending_free {
    cl_command_queue queue;
    free_callback *callback;
    void *data;
    cl_uint count;
    void *pointers[];
};

static void run_free(void *block)
{
    struct pending_free *pending = block;
    if (pending->callback) {
        pending->callback(pending->queue, pending->count, pending->pointers, pending->data);
        return;
    }
    for (cl_uint i = 0; i < pending->count; i++)
        svm_free(pending->queue->context, pending->pointers[i]);
}

static void destroy_call(struct object *call)
{
    free(call);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *pointers[], free_callback *callback, void *data,
                        cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(!count == !pointers, CL_INVALID_VALUE);
    struct native_call *call = malloc(sizeof *call + sizeof(struct pending_free) + count * sizeof *pointers);
    REQUIRE(call, CL_OUT_OF_HOST_MEMORY);

    struct pending_free *pending = (struct pending_free *)(call + 1);
    *pending = (struct pending_free){ queue, callback, data, count };
    if (pointers)
        memcpy(pending->pointers, pointers, count * sizeof *pointers);
    *call = (struct native_call){ .function = run_free, .block = pending };
    object_init(&call->base, OBJECT_INTERNAL, destroy_call);
    struct command cmd = { COMMAND_NATIVE, .native = call };
    cl_int error = queue_submit(queue, CL_COMMAND_SVM_FREE, &cmd, num_waits, waits, event);
    object_release(&call->base);
    return error;
}

/* Nothing is known of the system's memory, but a range that starts in an allocation must end in it. */
cl_int check_shared_range(cl_command_queue queue, const void *pointer, size_t size)
{
    REQUIRE(pointer, CL_INVALID_VALUE);
    REQUIRE(size <= svm_extent(queue->context, pointer).end - (uintptr_t)pointer, CL_INVALID_VALUE);
    return CL_SUCCESS;
}

cl_int describe_svm_copy(struct command *cmd, cl_command_queue queue, void *dst, const void *src, size_t size)
{
    TRY(check_shared_range(queue, src, size));
    TRY(check_shared_range(queue, dst, size));
    return describe_range_copy(cmd, (struct region){ .data = (char *)src }, (struct region){ .data = dst }, size);
}

cl_int describe_svm_fill(struct command *cmd, cl_command_queue queue, void *dst, const void *pattern,
                         size_t pattern_size, size_t size)
{
    TRY(check_shared_range(queue, dst, size));
    REQUIRE(pattern_size && (uintptr_t)dst % pattern_size == 0, CL_INVALID_VALUE);
    return describe_range_fill(cmd, (struct region){ .data = dst }, pattern, pattern_size, size);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *dst, const void *src, size_t size,
                          cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_svm_copy(&cmd, queue, dst, src, size));
    return queue_submit_blocking(queue, blocking, CL_COMMAND_SVM_MEMCPY, &cmd, num_waits, waits, event);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *dst, const void *pattern, size_t pattern_size, size_t size,
                           cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct command cmd;
    TRY(check_enqueue(queue, num_waits, waits));
    TRY(describe_svm_fill(&cmd, queue, dst, pattern, pattern_size, size));
    return queue_submit(queue, CL_COMMAND_SVM_MEMFILL, &cmd, num_waits, waits, event);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size,
                       cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(pointer && size, CL_INVALID_VALUE);
    TRY(check_map_flags(flags));
    struct command cmd = { COMMAND_NOTHING, .mapped = { pointer, size, flags } };
    return queue_submit_blocking(queue, blocking, CL_COMMAND_SVM_MAP, &cmd, num_waits, waits, event);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, cl_uint num_waits, const cl_event *waits,
                         cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(pointer, CL_INVALID_VALUE);
    struct command cmd = { COMMAND_NOTHING, .mapped = { pointer } };
    return queue_submit(queue, CL_COMMAND_SVM_UNMAP, &cmd, num_waits, waits, event);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(count && pointers && !(flags & ~(cl_mem_migration_flags)MIGRATION_FLAGS), CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++)
        TRY(check_shared_range(queue, pointers[i], sizes ? sizes[i] : 0));
    return queue_submit(queue, CL_COMMAND_SVM_MIGRATE_MEM, &(struct command){ COMMAND_NOTHING }, num_waits, waits,
                        event);
}
