#include "support/commands.h"

void *extension_function(const char *name)
{
    cl_platform_id platform;
    EXPECT_OK(clGetPlatformIDs(1, &platform, NULL));
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    EXPECT_THAT(function, "the platform has no %s", name);
    return function;
}

void release_command_buffer(void *commands)
{
    EXPECT_OK(EXTENSION(clReleaseCommandBufferKHR)(commands));
}

void release_semaphore(void *semaphore)
{
    EXPECT_OK(EXTENSION(clReleaseSemaphoreKHR)(semaphore));
}

cl_command_queue new_queue(struct fixture *t, cl_command_queue_properties flags)
{
    return MAKE(t, clCreateCommandQueue, t->context, t->device, flags);
}

cl_event user_event(struct fixture *t)
{
    return MAKE(t, clCreateUserEvent, t->context);
}

cl_int status_of(cl_event event)
{
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

struct call {
    void (*function)(void *);
    void *data;
};

static void make_call(void *block)
{
    const struct call *call = block;
    call->function(call->data);
}

cl_event call_after(struct fixture *t, cl_command_queue queue, cl_event after, void (*function)(void *), void *data)
{
    cl_event event;
    struct call call = { function, data };
    EXPECT_OK(clEnqueueNativeKernel(queue, make_call, &call, sizeof call, 0, NULL, NULL, after != NULL,
                                    after ? &after : NULL, &event));
    return OWN(t, event);
}

static void count(void *counter)
{
    ++*(atomic_int *)counter;
}

cl_event count_after(struct fixture *t, cl_command_queue queue, cl_event after, atomic_int *counter)
{
    return call_after(t, queue, after, count, counter);
}

bool stays_unfinished(cl_event event)
{
    return !WITHIN(0.02, status_of(event) <= CL_COMPLETE);
}
