#include "core/children.h"
#include "base/clock.h"
#include "core/kernel.h"
#include "core/log.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A child's copy of what its block captured. */
struct literal {
    struct object base;
    alignas(ABI_ALIGNMENT) char bytes[];
};

static void destroy_literal(struct object *object)
{
    free(object);
}

static cl_int copy_literal(struct literal **result, const void *source)
{
    cl_uint size;
    memcpy(&size, source, sizeof size);
    struct literal *literal = aligned_alloc(ABI_ALIGNMENT, sizeof *literal + roundup((size_t)size, ABI_ALIGNMENT));
    REQUIRE(literal, CL_OUT_OF_HOST_MEMORY);
    object_init(&literal->base, OBJECT_INTERNAL, destroy_literal);
    memcpy(literal->bytes, source, size);
    *result = literal;
    return CL_SUCCESS;
}

static cl_int set_arguments(struct arguments *arguments, struct literal *literal, const size_t *local_sizes)
{
    struct arg_value first = { .word = (uintptr_t)literal->bytes, &literal->base, { 0, UINTPTR_MAX } };
    arguments_set(arguments, 0, &first);
    for (cl_uint i = 1; i < arguments->kernel->description->arg_count; i++) {
        REQUIRE(local_sizes && local_sizes[i - 1], CL_INVALID_ARG_SIZE);
        arguments_set(arguments, i, &(struct arg_value){ .word = local_sizes[i - 1] });
    }
    REQUIRE(kernel_local_size(arguments->kernel->description, arguments) <= MAX_LOCAL_MEMORY, CL_OUT_OF_RESOURCES);
    return CL_SUCCESS;
}

static cl_int make_room(struct children *children)
{
    if (children->count < children->capacity)
        return CL_SUCCESS;
    cl_uint capacity = MAX(2 * children->capacity, 4);
    cl_event *events = capacity > children->count ? realloc(children->events, capacity * sizeof *events) : NULL;
    REQUIRE(events, CL_OUT_OF_HOST_MEMORY);
    children->events = events;
    children->capacity = capacity;
    return CL_SUCCESS;
}

/* Call with the lock. The closed gate keeps the command from running meanwhile. */
static cl_int submit_behind_gate(struct children *children, cl_command_queue queue, const struct command *cmd,
                                 cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    TRY(make_room(children));
    if (!children->gate)
        TRY(event_create_user(&children->gate, queue->context));
    cl_event *all_waits = malloc((num_waits + (size_t)1) * sizeof *all_waits), child;
    REQUIRE(all_waits, CL_OUT_OF_HOST_MEMORY);
    for (cl_uint i = 0; i < num_waits; i++)
        all_waits[i] = waits[i];
    all_waits[num_waits] = children->gate;
    cl_int error = queue_submit(queue, CL_COMMAND_NDRANGE_KERNEL, cmd, num_waits + 1, all_waits, &child);
    free(all_waits);
    if (error)
        return error;
    children->events[children->count++] = child;
    if (event) {
        object_user_retain(&child->base);
        *event = child;
    }
    return CL_SUCCESS;
}

cl_int children_add(struct children *children, const struct launch_command *parent, cl_command_queue queue,
                    const struct block_call *call, cl_uint num_waits, const cl_event *waits, cl_event *event)
{
    struct literal *literal;
    cl_kernel kernel = NULL;
    TRY(copy_literal(&literal, call->literal));
    cl_int error = kernel_create(&kernel, parent->kernel->program, call->kernel);
    if (!error)
        error = set_arguments(kernel->arguments, literal, call->local_sizes);
    if (!error) {
        struct command cmd = { COMMAND_LAUNCH,
                               .launch = { kernel, parent->executable, call->kernel, kernel->arguments, call->range,
                                           parent->default_queue,
                                           parent->inherited ? parent->inherited : parent->arguments } };
        pthread_mutex_lock(&children->lock);
        error = submit_behind_gate(children, queue, &cmd, num_waits, waits, event);
        pthread_mutex_unlock(&children->lock);
    }
    if (kernel)
        object_user_release(&kernel->base);
    object_release(&literal->base);
    return error;
}

static void complete_parent(cl_event marker, cl_int status, void *parent)
{
    (void)marker;
    event_complete(parent, status);
}

static cl_int complete_after_children(const struct children *children, cl_event parent)
{
    static const struct command nothing = { COMMAND_NOTHING };
    cl_event marker;
    TRY(queue_submit(children->events[0]->queue, CL_COMMAND_MARKER, &nothing, children->count, children->events,
                     &marker));
    cl_int error = event_on_status(marker, CL_COMPLETE, complete_parent, parent);
    object_user_release(&marker->base);
    return error;
}

cl_int children_start(struct children *children, cl_event parent, cl_int status)
{
    if (!children->events)
        return status;
    if (parent->is_timed)
        parent->times[TIME_ENDED] = clock_now();
    if (status == CL_COMPLETE && children->count)
        status = complete_after_children(children, parent);
    for (cl_uint i = 0; i < children->count; i++)
        object_user_release(&children->events[i]->base);
    free(children->events);
    if (children->gate) {
        event_complete(children->gate, status); /* an error cancels them all */
        object_user_release(&children->gate->base);
    }
    return status == CL_COMPLETE && children->count ? CL_RUNNING : status;
}
