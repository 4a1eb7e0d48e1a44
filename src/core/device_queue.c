#include "core/device_queue.h"
#include "core/log.h"

/* Call these three with the context's lock. Its list of default queues holds no references. */
static cl_command_queue find_default(cl_context context, cl_device_id device)
{
    cl_command_queue queue = context->default_queues;
    while (queue && queue->device != device)
        queue = queue->next_default;
    return queue;
}

static void unlist(cl_command_queue queue)
{
    for (_Atomic cl_command_queue *link = &queue->context->default_queues; *link; link = &(*link)->next_default)
        if (*link == queue) {
            *link = queue->next_default;
            return;
        }
}

static void list_as_default(cl_command_queue queue)
{
    cl_command_queue replaced = find_default(queue->context, queue->device);
    if (replaced)
        unlist(replaced);
    queue->next_default = queue->context->default_queues;
    queue->context->default_queues = queue;
}

/* Fails once the application has let go of the queue, which another thread may be destroying. */
static bool add_reference(cl_command_queue queue, uint64_t reference)
{
    uint64_t refs = queue ? queue->base.refs : 0;
    while (refs >= USER_REF)
        if (atomic_compare_exchange_weak(&queue->base.refs, &refs, refs + reference))
            return true;
    return false;
}

static void forget(void *object, void *data)
{
    cl_context context = data;
    pthread_mutex_lock(context->lock);
    unlist(object);
    pthread_mutex_unlock(context->lock);
}

/* Returns the default queue, which is `candidate` unless there already was one. */
static cl_command_queue offer_as_default(cl_command_queue candidate)
{
    cl_context context = candidate->context;
    pthread_mutex_lock(context->lock);
    cl_command_queue present = find_default(context, candidate->device);
    bool keeps_present = add_reference(present, USER_REF);
    if (!keeps_present)
        list_as_default(candidate);
    pthread_mutex_unlock(context->lock);
    if (!keeps_present)
        return candidate;
    object_user_release(&candidate->base);
    return present;
}

cl_int device_queue_create(cl_command_queue *result, cl_context context, cl_device_id device,
                           cl_command_queue_properties flags, const cl_queue_properties *properties)
{
    cl_command_queue queue;
    TRY(queue_create(&queue, context, device, flags, properties));
    cl_int error = object_on_destroy(&queue->base, forget, context);
    if (error)
        object_user_release(&queue->base);
    else
        *result = flags & CL_QUEUE_ON_DEVICE_DEFAULT ? offer_as_default(queue) : queue;
    return error;
}

cl_uint device_queue_size(cl_command_queue queue)
{
    for (const cl_properties *entry = queue->properties.list; *entry; entry += 2)
        if (entry[0] == CL_QUEUE_SIZE)
            return entry[1];
    return PREFERRED_DEVICE_QUEUE_SIZE;
}

void device_queue_make_default(cl_command_queue queue)
{
    pthread_mutex_lock(queue->context->lock);
    list_as_default(queue);
    pthread_mutex_unlock(queue->context->lock);
}

cl_command_queue device_queue_hold_default(cl_context context, cl_device_id device)
{
    if (!context->default_queues) /* every launch asks, and few contexts have one */
        return NULL;
    pthread_mutex_lock(context->lock);
    cl_command_queue queue = find_default(context, device);
    bool is_held = add_reference(queue, 1);
    pthread_mutex_unlock(context->lock);
    return is_held ? queue : NULL;
}
