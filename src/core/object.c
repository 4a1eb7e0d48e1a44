#include "core/object.h"
#include "core/check/handles.h"
#include "core/check/mode.h"

#include <stdlib.h>
#include <string.h>

struct destructor {
    struct destructor *next;
    object_notify *notify;
    void *data;
};

static void destroy(struct object *object)
{
    for (struct destructor *next, *destructor = object->destructors; destructor; destructor = next) {
        next = destructor->next;
        destructor->notify(object, destructor->data);
        free(destructor);
    }
    object->kind = OBJECT_DEAD;
    object->destroy(object);
}

void object_free(struct object *object)
{
    if (checks_are_on)
        handles_bury(object);
    else
        free(object);
}

void object_met_dead(enum object_kind expected)
{
    if (checks_are_on)
        handles_report_released(expected);
}

void object_retain(struct object *object)
{
    if (object)
        atomic_fetch_add_explicit(&object->refs, 1, memory_order_relaxed);
}

void object_release(struct object *object)
{
    if (object && atomic_fetch_sub_explicit(&object->refs, 1, memory_order_acq_rel) == 1)
        destroy(object);
}

bool object_retain_if_alive(struct object *object)
{
    uint64_t refs = atomic_load(&object->refs);
    while (refs && !atomic_compare_exchange_weak(&object->refs, &refs, refs + 1))
        continue;
    return refs;
}

void object_user_retain(struct object *object)
{
    atomic_fetch_add_explicit(&object->refs, USER_REF, memory_order_relaxed);
}

bool object_user_release(struct object *object)
{
    uint64_t refs = atomic_load(&object->refs);
    do {
        if (refs < USER_REF)
            return false;
    } while (!atomic_compare_exchange_weak(&object->refs, &refs, refs - USER_REF));
    if (refs == USER_REF)
        destroy(object);
    return true;
}

cl_int object_on_destroy(struct object *object, object_notify *notify, void *data)
{
    struct destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        return CL_OUT_OF_HOST_MEMORY;
    *destructor = (struct destructor){ object->destructors, notify, data };
    while (!atomic_compare_exchange_weak(&object->destructors, &destructor->next, destructor))
        continue;
    return CL_SUCCESS;
}

cl_int properties_copy(struct properties *copy, const cl_properties *list)
{
    *copy = (struct properties){ 0 };
    if (!list)
        return CL_SUCCESS;
    size_t end = 0;
    while (list[end])
        end += 2;
    size_t size = (end + 1) * sizeof *list;
    if (!(copy->list = malloc(size)))
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(copy->list, list, size);
    copy->size = size;
    return CL_SUCCESS;
}
