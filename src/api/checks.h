/* What entry points check of their handles and wait lists. An entry point that returns a handle leaves the checks to
 * a function that returns an error code:
 *
 *     cl_sampler sampler = NULL;
 *     set_error(errcode_ret, create_sampler(&sampler, ...));
 *     return sampler;
 */
#pragma once
#include "core/check/handles.h"
#include "core/log.h"
#include "core/queue.h"

static inline bool handle_is(const void *handle, enum object_kind kind)
{
    return object_is(handle, kind) && (!checks_are_on || handles_check_held(handle));
}

#define is_device(handle) object_is(handle, OBJECT_DEVICE)
#define is_context(handle) handle_is(handle, OBJECT_CONTEXT)
#define is_queue(handle) handle_is(handle, OBJECT_QUEUE)
#define is_event(handle) handle_is(handle, OBJECT_EVENT)
#define is_program(handle) handle_is(handle, OBJECT_PROGRAM)
#define is_kernel(handle) handle_is(handle, OBJECT_KERNEL)
#define same_context(a, b) ((a)->context == (b)->context)

static inline bool is_host_queue(cl_command_queue queue)
{
    return is_queue(queue) && !(queue->flags & CL_QUEUE_ON_DEVICE);
}

static inline void set_error(cl_int *errcode_ret, cl_int error)
{
    if (errcode_ret)
        *errcode_ret = error;
}

/* The bodies of clRetain* and clRelease*. */
cl_int retain_handle(void *handle, enum object_kind kind, cl_int invalid);
cl_int release_handle(void *handle, enum object_kind kind, cl_int invalid);

cl_int check_wait_list(cl_command_queue queue, cl_uint num_waits, const cl_event *waits);

/* How most clEnqueue* calls begin. */
static inline cl_int check_enqueue(cl_command_queue queue, cl_uint num_waits, const cl_event *waits)
{
    REQUIRE(is_host_queue(queue), CL_INVALID_COMMAND_QUEUE);
    return check_wait_list(queue, num_waits, waits);
}

/* Whether the name at `entry` of a list of names and values also stands earlier in it. */
bool property_is_repeated(const cl_properties *list, const cl_properties *entry);
