/* Enqueueing a function of the host. */
#include "api/memory.h"
#include "core/check/blocks.h"

#include <stdlib.h>
#include <string.h>

static void destroy_native_call(struct object *object)
{
    struct native_call *call = (struct native_call *)object;
    for (cl_uint i = 0; i < call->memory_count; i++)
        object_release(call->memory[i]);
    free(call->block);
    free(call);
}

/* Copies the block, with each buffer's address where its handle was. */
static struct native_call *new_native_call(void (*function)(void *), const char *block, size_t size,
                                           cl_uint num_buffers, const cl_mem *buffers, const void **places)
{
    struct native_call *call = calloc(1, sizeof *call + num_buffers * sizeof *call->memory);
    if (!call || (size && posix_memalign(&call->block, ABI_ALIGNMENT, size))) {
        free(call);
        return NULL;
    }
    object_init(&call->base, OBJECT_INTERNAL, destroy_native_call);
    call->function = function;
    if (!size)
        return call;
    memcpy(call->block, block, size);
    for (cl_uint i = 0; i < num_buffers; i++) {
        void *address = buffers[i] ? buffers[i]->data : NULL;
        if (buffers[i] && buffers[i]->block)
            buffers[i]->block->is_exposed = true;
        memcpy((char *)call->block + ((const char *)places[i] - block), &address, sizeof address);
        object_retain(call->memory[call->memory_count++] = (struct object *)buffers[i]);
    }
    return call;
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void *), void *block, size_t size,
                             cl_uint num_buffers, const cl_mem *buffers, const void **places, cl_uint num_waits,
                             const cl_event *waits, cl_event *event)
{
    TRY(check_enqueue(queue, num_waits, waits));
    REQUIRE(function && !block == !size, CL_INVALID_VALUE);
    REQUIRE(num_buffers ? block && buffers && places : !buffers && !places, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < num_buffers; i++) {
        REQUIRE(!buffers[i] || (is_buffer(buffers[i]) && same_context(queue, buffers[i])), CL_INVALID_MEM_OBJECT);
        REQUIRE(size >= sizeof(void *) && (uintptr_t)places[i] - (uintptr_t)block <= size - sizeof(void *),
                CL_INVALID_VALUE);
    }
    struct command cmd = { COMMAND_NATIVE,
                           .native = new_native_call(function, block, size, num_buffers, buffers, places) };
    REQUIRE(cmd.native, CL_OUT_OF_HOST_MEMORY);
    cl_int error = queue_submit(queue, CL_COMMAND_NATIVE_KERNEL, &cmd, num_waits, waits, event);
    object_release(&cmd.native->base);
    return error;
}
