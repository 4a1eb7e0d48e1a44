/* What every OpenCL object starts with: the loader's dispatch table, a kind, and reference counts. */
#pragma once
#include <charcl/opencl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

enum object_kind {
    OBJECT_DEAD,
    OBJECT_PLATFORM = 0x43484100, /* unlikely in memory that is no object */
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_COMMAND_BUFFER,
    OBJECT_RECORDED_COMMAND,
    OBJECT_SEMAPHORE,
    OBJECT_INTERNAL, /* counted like the others, but never handed to the application */
};

/* The first member, named `base`, of each object. It lives while the application or the driver refers to it. */
struct object {
    const void *dispatch;
    enum object_kind kind;
    atomic_bool is_lent;   /* for checked mode: a query has given its handle out, with no reference */
    _Atomic uint64_t refs; /* the application's in the high half, the driver's in the low half */
    void (*destroy)(struct object *);
    struct destructor *_Atomic destructors;
};

#define USER_REF ((uint64_t)1 << 32)

/* The ICD layer defines it. */
extern struct dispatch_table dispatch_table;

/* Starts with one reference: the driver's for OBJECT_INTERNAL, else the application's. `destroy` frees the object. */
static inline void object_init(struct object *object, enum object_kind kind, void (*destroy)(struct object *))
{
    *object = (struct object){ &dispatch_table, kind, false, kind == OBJECT_INTERNAL ? 1 : USER_REF, destroy };
}

/* How `destroy` frees an object that the application has had a handle to. */
void object_free(struct object *object);

__attribute__((cold)) void object_met_dead(enum object_kind expected);

static inline bool object_is(const void *handle, enum object_kind kind)
{
    const struct object *object = handle;
    if (!object || object->dispatch != &dispatch_table)
        return false;
    if (object->kind != kind && object->kind == OBJECT_DEAD)
        object_met_dead(kind);
    return object->kind == kind;
}

/* The driver's own references. Both accept NULL. */
void object_retain(struct object *object);
void object_release(struct object *object);

/* For an object found in a list that holds no reference to it. */
bool object_retain_if_alive(struct object *object);

/* The application's references. Releasing returns false, and does nothing, if it holds none. */
void object_user_retain(struct object *object);
bool object_user_release(struct object *object);

static inline cl_uint object_user_refs(const struct object *object)
{
    return atomic_load(&object->refs) / USER_REF;
}

/* Calls `notify(object, data)` just before the object is destroyed, the latest one first. */
typedef void object_notify(void *object, void *data);
cl_int object_on_destroy(struct object *object, object_notify *notify, void *data);

/* A copy of a zero-terminated list of names and values, as the *_PROPERTIES queries return it. */
struct properties {
    cl_properties *list; /* to be freed; NULL if none was given */
    size_t size;         /* in bytes, with the terminator */
};

cl_int properties_copy(struct properties *copy, const cl_properties *list);
