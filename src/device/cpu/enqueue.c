/* The services behind builtins/enqueue.cl. They check a kernel's arguments as entry points check the host's. */
#include "core/kernel.h"
#include "core/log.h"
#include "core/ndrange.h"
#include "core/program.h"
#include "device/cpu/launch.h"
#include "device/cpu/services.h"

#include <string.h>

/* OpenCL C's values. */
#define CLK_NULL_EVENT ((void *)UINTPTR_MAX)
enum { CLK_ENQUEUE_FAILURE = -101 };

static struct launch *launch_of(const struct box *box)
{
    return box->launch;
}

static const struct kernel_description *block_kernel(const struct box *box, abi_u32 block)
{
    return launch_of(box)->command->executable->kernels[block];
}

static cl_int describe_block(struct block_call *call, const struct box *box, cl_device_id device, abi_u32 block,
                             const struct block_range *range)
{
    struct range_request request = { range->dims, range->offset, range->global_size,
                                     range->local_size[0] ? range->local_size : NULL };
    call->kernel = block_kernel(box, block);
    return describe_range(&call->range, device, call->kernel, request);
}

int service_is_valid_event(const struct box *box, void *event)
{
    (void)box;
    return event != CLK_NULL_EVENT && object_is(event, OBJECT_EVENT);
}

static cl_int check_enqueue(const struct box *box, cl_command_queue queue, abi_u32 num_waits, void *const *waits)
{
    REQUIRE(is_device_queue(queue), CL_INVALID_DEVICE_QUEUE);
    REQUIRE(!num_waits || waits, CL_INVALID_EVENT_WAIT_LIST);
    for (abi_u32 i = 0; i < num_waits; i++)
        REQUIRE(service_is_valid_event(box, waits[i]), CL_INVALID_EVENT_WAIT_LIST);
    return CL_SUCCESS;
}

int service_enqueue_block(const struct box *box, void *handle, const struct block_range *range, abi_u32 num_waits,
                          void *const *waits, void **event, abi_u32 block, const void *literal,
                          const size_t *local_sizes)
{
    struct launch *launch = launch_of(box);
    cl_command_queue queue = handle;
    struct block_call call = { .literal = literal, .local_sizes = local_sizes };
    bool fails = check_enqueue(box, queue, num_waits, waits) ||
                 describe_block(&call, box, queue->device, block, range) ||
                 children_add(&launch->children, launch->command, queue, &call, num_waits, (const cl_event *)waits,
                              (cl_event *)event);
    return fails ? CLK_ENQUEUE_FAILURE : CL_SUCCESS;
}

int service_enqueue_marker(const struct box *box, void *queue, abi_u32 num_waits, void *const *waits, void **event)
{
    static const struct command nothing = { COMMAND_NOTHING };
    bool fails =
        !num_waits || check_enqueue(box, queue, num_waits, waits) ||
        queue_submit(queue, CL_COMMAND_MARKER, &nothing, num_waits, (const cl_event *)waits, (cl_event *)event);
    return fails ? CLK_ENQUEUE_FAILURE : CL_SUCCESS;
}

void *service_default_queue(const struct box *box)
{
    return launch_of(box)->command->default_queue;
}

void *service_create_user_event(const struct box *box)
{
    cl_event event;
    return event_create_user(&event, launch_of(box)->event->context) ? CLK_NULL_EVENT : event;
}

void service_set_user_event_status(const struct box *box, void *handle, int status)
{
    cl_event event = handle;
    if (service_is_valid_event(box, event) && event->type == CL_COMMAND_USER && status <= CL_COMPLETE &&
        atomic_exchange(&event->unmet, 0))
        event_complete(event, status);
}

void service_retain_event(const struct box *box, void *event)
{
    if (service_is_valid_event(box, event))
        object_user_retain(event);
}

void service_release_event(const struct box *box, void *event)
{
    if (service_is_valid_event(box, event))
        object_user_release(event);
}

static void store_times(cl_event event, cl_int status, void *destination)
{
    const cl_ulong *at = event->times,
                   elapsed[] = { at[TIME_ENDED] - at[TIME_STARTED], at[TIME_COMPLETED] - at[TIME_STARTED] };
    if (status == CL_COMPLETE)
        memcpy(destination, elapsed, sizeof elapsed);
}

void service_capture_times(const struct box *box, void *event, void *destination)
{
    if (service_is_valid_event(box, event) && event_on_status(event, CL_COMPLETE, store_times, destination))
        launch_of(box)->status = CL_OUT_OF_HOST_MEMORY;
}

abi_u32 service_block_sub_group_size(const struct box *box, abi_u32 block)
{
    return block_kernel(box, block)->sub_group_size;
}

abi_u32 service_block_group_size(const struct box *box, abi_u32 block, const struct block_range *range)
{
    struct block_call call;
    bool fails = describe_block(&call, box, launch_of(box)->event->queue->device, block, range);
    return fails ? 0 : volume(call.range.local_size);
}
