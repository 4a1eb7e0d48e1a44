#include "core/semaphore.h"
#include "core/event.h"
#include "core/log.h"

#include <stdlib.h>
#include <string.h>

static void destroy_semaphore(struct object *object)
{
    object_release(&((cl_semaphore_khr)object)->context->base);
    object_free(object);
}

cl_int semaphore_create(cl_semaphore_khr *result, cl_context context, cl_device_id device,
                        const cl_semaphore_properties_khr *properties, size_t properties_size)
{
    cl_semaphore_khr semaphore = malloc(sizeof *semaphore + properties_size);
    REQUIRE(semaphore, CL_OUT_OF_HOST_MEMORY);
    *semaphore = (struct _cl_semaphore_khr){
        .context = context,
        .device = device,
        .properties = { memcpy(semaphore + 1, properties, properties_size), properties_size },
    };
    object_init(&semaphore->base, OBJECT_SEMAPHORE, destroy_semaphore);
    object_retain(&context->base);
    *result = semaphore;
    return CL_SUCCESS;
}

bool semaphore_is_signalled(cl_semaphore_khr semaphore)
{
    pthread_mutex_lock(semaphore->context->lock);
    bool is_signalled = semaphore->signals > 0;
    pthread_mutex_unlock(semaphore->context->lock);
    return is_signalled;
}

/* Call with the context's lock. Returns whether that was the last signal that the list's command waited for. */
static bool consume_signal(struct semaphore_entry *entry)
{
    entry->semaphore->signals--;
    if (entry->semaphore->has_failed)
        entry->list->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return --entry->list->unmet == 0;
}

static void signal_all(struct semaphore_list *list, bool has_failed)
{
    list->owes_signals = false;
    for (cl_uint i = 0; i < list->count; i++) {
        cl_semaphore_khr semaphore = list->entries[i].semaphore;
        pthread_mutex_lock(list->context->lock);
        semaphore->signals++;
        semaphore->has_failed = has_failed;
        struct semaphore_entry *waiter = semaphore->waiters;
        if (waiter)
            semaphore->waiters = waiter->next;
        bool completes = waiter && consume_signal(waiter);
        pthread_mutex_unlock(list->context->lock);
        if (completes)
            event_complete(waiter->list->waiter, waiter->list->status);
    }
}

cl_int semaphores_signal(struct semaphore_list *list)
{
    signal_all(list, false);
    return CL_COMPLETE;
}

cl_int semaphores_wait(struct semaphore_list *list, cl_event event)
{
    pthread_mutex_t *lock = list->context->lock;
    pthread_mutex_lock(lock);
    list->waiter = event;
    list->unmet = list->count;
    for (struct semaphore_entry *entry = list->entries; entry < list->entries + list->count; entry++) {
        if (entry->semaphore->signals) {
            consume_signal(entry);
            continue;
        }
        struct semaphore_entry **end = &entry->semaphore->waiters;
        while (*end)
            end = &(*end)->next;
        *end = entry;
    }
    cl_int status = list->unmet ? CL_RUNNING : list->status;
    pthread_mutex_unlock(lock);
    return status;
}

static void destroy_list(struct object *object)
{
    struct semaphore_list *list = (struct semaphore_list *)object;
    if (list->owes_signals)
        signal_all(list, true);
    for (cl_uint i = 0; i < list->count; i++)
        object_release(&list->entries[i].semaphore->base);
    free(list);
}

struct semaphore_list *semaphore_list_create(cl_uint count, const cl_semaphore_khr *semaphores)
{
    struct semaphore_list *list = malloc(sizeof *list + count * sizeof *list->entries);
    if (!list)
        return NULL;
    *list = (struct semaphore_list){ .context = semaphores[0]->context, .count = count };
    object_init(&list->base, OBJECT_INTERNAL, destroy_list);
    for (cl_uint i = 0; i < count; i++) {
        list->entries[i] = (struct semaphore_entry){ semaphores[i], list };
        object_retain(&semaphores[i]->base);
    }
    return list;
}
