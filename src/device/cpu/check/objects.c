/* The memory that a checked kernel may touch, and which of it a pointer belongs to. */
#include "core/event.h"
#include "core/kernel.h"
#include "core/memory.h"
#include "core/svm.h"
#include "device/cpu/check/checker.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STRAY_BITS = 16, SMALLEST_PAGE = 4096 };

/* A pointer that left sight while outside its object. Its address alone would later mislead. */
struct stray {
    uintptr_t pointer;
    check_origin origin;
};

static const struct memory_object no_object = { .space = MEMORY_GLOBAL, .role = ROLE_NONE };

static bool is_read_only(const struct arguments *arguments, unsigned index)
{
    struct object *object = arguments->slots[index].object;
    if (object_is(object, OBJECT_MEMORY))
        return ((cl_mem)object)->flags & CL_MEM_READ_ONLY;
    return svm_find(arguments->kernel->context, (void *)arguments->extents[index].begin).is_read_only;
}

static struct memory_object describe_argument(const struct arguments *arguments, unsigned index, const struct box *box)
{
    const struct kernel_arg *arg = &arguments->kernel->description->args[index];
    const struct arg_slot *slot = &arguments->slots[index];
    struct extent extent = arguments->extents[index];
    struct memory_object object = { .role = ROLE_ARGUMENT, .argument = index, .name = arg->name };
    if (arg->kind == ARG_LOCAL && box) {
        object.space = MEMORY_LOCAL;
        object.begin = (uintptr_t)box->local_args + *(const abi_u64 *)(arguments->block + arg->offset);
        object.size = slot->local_size;
        object.is_tracked = true;
    } else if (arg->kind == ARG_GLOBAL || arg->kind == ARG_CONSTANT) {
        object.space = arg->kind == ARG_GLOBAL ? MEMORY_GLOBAL : MEMORY_CONSTANT;
        object.is_unbounded = extent.end == UINTPTR_MAX;
        object.begin = extent.begin;
        object.size = object.is_unbounded ? 0 : extent.end - extent.begin;
        object.is_read_only = arg->kind == ARG_CONSTANT || is_read_only(arguments, index);
    }
    return object;
}

static bool may_overlap(const struct memory_object *a, const struct memory_object *b)
{
    return a->is_unbounded || b->is_unbounded || (a->begin < b->begin + b->size && b->begin < a->begin + a->size);
}

/* Reads of a buffer that nothing in the launch can write need no record. */
static void choose_tracked(struct checker *checker, uint64_t written_objects)
{
    struct memory_object *objects = checker->objects;
    for (unsigned i = FIRST_ARGUMENT_OBJECT; i < checker->object_count; i++) {
        if (objects[i].space != MEMORY_GLOBAL || objects[i].is_read_only || (i < 64 && !(written_objects >> i & 1)))
            continue;
        for (unsigned j = FIRST_ARGUMENT_OBJECT; j < checker->object_count; j++)
            objects[j].is_tracked |= objects[j].space != MEMORY_PRIVATE && may_overlap(&objects[i], &objects[j]);
    }
}

bool objects_open(struct checker *checker, const struct code_layout *layout)
{
    const struct arguments *own = checker->launch->command->arguments, *first = checker->launch->command->inherited;
    unsigned inherited_count = first ? first->kernel->description->arg_count : 0;
    checker->objects = calloc(layout->checked_objects + inherited_count, sizeof *checker->objects);
    if (!checker->objects)
        return false;
    checker->numbered_count = checker->object_count = layout->checked_objects;
    checker->objects[TRUSTED_OBJECT] = (struct memory_object){ .size = UINT64_MAX, .role = ROLE_NONE };
    for (unsigned i = 0; i < own->kernel->description->arg_count; i++)
        checker->objects[FIRST_ARGUMENT_OBJECT + i] = describe_argument(own, i, checker->box);
    for (unsigned i = 0; i < inherited_count; i++)
        checker->objects[checker->object_count++] = describe_argument(first, i, NULL);
    choose_tracked(checker, layout->written_objects);
    return true;
}

void objects_close(struct checker *checker)
{
    for (unsigned i = 0; i < checker->object_count; i++)
        free(checker->objects[i].item_begins);
    free(checker->objects);
    free(checker->strays);
}

static _Noreturn void run_out_of_memory(struct checker *checker)
{
    checker->launch->status = CL_OUT_OF_HOST_MEMORY;
    abandon_group(checker);
}

void check_declare(struct checker *checker, uint32_t item, const struct check_variable *variable, char *address)
{
    struct memory_object *object = &checker->objects[variable->object];
    if (!object->name) {
        uintptr_t *item_begins = NULL;
        if (variable->space == MEMORY_PRIVATE && !(item_begins = calloc(checker->most_items, sizeof *item_begins)))
            run_out_of_memory(checker);
        *object = (struct memory_object){
            .begin = (uintptr_t)address,
            .size = variable->size,
            .item_begins = item_begins,
            .space = variable->space,
            .is_read_only = variable->space == MEMORY_CONSTANT,
            .is_tracked = variable->space == MEMORY_GLOBAL || variable->space == MEMORY_LOCAL,
            .role = ROLE_VARIABLE,
            .name = variable->name,
        };
    }
    if (object->item_begins)
        object->item_begins[item] = (uintptr_t)address;
}

static struct stray *stray_slot(const struct checker *checker, uintptr_t pointer)
{
    return &checker->strays[pointer * 0x9e3779b97f4a7c15 >> (64 - STRAY_BITS)];
}

/* The shared allocation around an address, or NULL. */
static const struct memory_object *allocation_at(struct checker *checker, uintptr_t address)
{
    if (object_holds(&checker->allocation, 0, address, 1))
        return &checker->allocation;
    struct allocation found = svm_find(checker->launch->event->context, (void *)address);
    checker->allocation = (struct memory_object){
        (uintptr_t)found.data,  found.size,
        .space = MEMORY_GLOBAL, .is_read_only = found.is_read_only,
        .is_tracked = true,     .role = ROLE_ALLOCATION,
    };
    return found.data ? &checker->allocation : NULL;
}

/* Takes an object as the access's if that holds it, or if it has no other. */
static bool try_object(struct access *access, const struct memory_object *object)
{
    bool holds = object && object_holds(object, access->item, access->address, access->size);
    if (holds || !access->object)
        access->object = object;
    return holds;
}

/* Several objects may lie around an address, since arguments overlap. */
static bool try_objects_around(struct checker *checker, struct access *access, uintptr_t address)
{
    for (unsigned i = FIRST_ARGUMENT_OBJECT; i < checker->object_count; i++) {
        const struct memory_object *object = &checker->objects[i];
        bool forbids = object->is_read_only && access->site && access->site->access & CHECK_WRITE;
        if (object_holds(object, access->item, address, 1) && try_object(access, object) && !forbids)
            return true;
    }
    if (access->object && object_holds(access->object, access->item, access->address, access->size))
        return true;
    return try_object(access, allocation_at(checker, address));
}

static bool try_origin(struct checker *checker, struct access *access, check_origin origin)
{
    if (~origin < checker->numbered_count)
        return try_object(access, &checker->objects[~origin]);
    const struct stray *stray = checker->strays ? stray_slot(checker, origin) : NULL;
    if (stray && origin && stray->pointer == origin) {
        check_origin home = stray->origin;
        if (~home < checker->numbered_count ? try_object(access, &checker->objects[~home])
                                            : try_objects_around(checker, access, home))
            return true;
    }
    return try_objects_around(checker, access, origin);
}

void check_escape(struct checker *checker, uint32_t item, check_origin origin, char *pointer)
{
    struct access access = { .item = item, .address = (uintptr_t)pointer, .size = 1 };
    if (origin == access.address || try_origin(checker, &access, origin) || !access.object ||
        access.object->is_unbounded)
        return;
    if (!checker->strays && !(checker->strays = calloc(1 << STRAY_BITS, sizeof *checker->strays)))
        run_out_of_memory(checker);
    *stray_slot(checker, access.address) =
        (struct stray){ access.address,
                        ~origin < checker->numbered_count ? origin : object_begin(access.object, item) };
}

/* The kernel reads a futex, or adds zero to it, and answers with an error where we would get a signal. */
static bool page_allows(uintptr_t page, bool writes)
{
    long result = writes ? syscall(SYS_futex, page, FUTEX_WAKE_OP_PRIVATE, 0, 0, page,
                                   FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0))
                         : syscall(SYS_futex, page, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, page, 0);
    return result >= 0 || errno == EAGAIN;
}

static bool host_allows(struct checker *checker, const struct access *access)
{
    bool writes = access->site->access & CHECK_WRITE;
    uintptr_t last;
    if (access->address < SMALLEST_PAGE || __builtin_add_overflow(access->address, access->size - 1, &last))
        return false;
    for (uintptr_t page = access->address / SMALLEST_PAGE; page <= last / SMALLEST_PAGE; page++) {
        uintptr_t *probed = &checker->probed[writes][page % PROBED_PAGES];
        if (*probed != page && !page_allows(page * SMALLEST_PAGE, writes))
            return false;
        *probed = page;
    }
    return true;
}

bool objects_find(struct checker *checker, struct access *access, check_origin origin)
{
    access->object = NULL;
    if (try_origin(checker, access, origin))
        return true;
    if (!access->object && try_objects_around(checker, access, access->address))
        return true;
    /* Any pointer of the host's is good in a kernel. */
    bool is_hosts = !access->object || access->object->is_unbounded;
    access->object = access->object ? access->object : &no_object;
    return is_hosts && host_allows(checker, access);
}
