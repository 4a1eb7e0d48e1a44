/* The memory that a checked kernel may touch, and which of it a pointer belongs to. */
#include "core/event.h"
#include "core/kernel.h"
#include "core/memory.h"
#include "device/cpu/check/footprint.h"
#include "device/cpu/check/pages.h"

#include <stdlib.h>
#include <string.h>

enum { STRAY_BITS = 16 };

/* A pointer that left sight while outside its object. Its address alone would later mislead. */
struct stray {
    uintptr_t pointer;
    check_origin origin;
};

static const struct memory_object no_object = { .space = MEMORY_GLOBAL, .role = ROLE_NONE };

static struct placement place_in_local_memory(const struct checker *checker, char *address)
{
    return (struct placement){ (uintptr_t)address, checker->local_unset + (address - checker->box.local_begin) };
}

/* Returns false when out of memory. */
static bool place_in_block(struct checker *checker, struct memory_object *object, struct block *block)
{
    if (!(object->footprint = footprint_of(checker, block)))
        return false;
    const struct memory_object *whole = &object->footprint->whole;
    object->place.unset = block->unset ? block->unset + (object->place.begin - whole->place.begin) : NULL;
    object->is_read_only |= whole->is_read_only;
    object->is_write_only |= whole->is_write_only;
    object->is_doubtful =
        whole->is_doubtful ||
        (block->kind == BLOCK_HOSTS && !range_allows(object->place.begin, object->size, !object->is_read_only));
    return true;
}

/* What a pointer pointed into when it was set may be gone by now. */
static bool describe_pointer(struct checker *checker, struct memory_object *object, const void *pointer)
{
    struct block *block = block_find(pointer);
    object->is_unbounded = pointer && !block;
    object->place.begin = block ? (uintptr_t)block->data : 0;
    object->size = block ? block->size : 0;
    bool is_described = !block || place_in_block(checker, object, block);
    block_release(block);
    return is_described;
}

static bool describe_argument(struct checker *checker, struct memory_object *object, const struct arguments *arguments,
                              unsigned index)
{
    const struct kernel_arg *arg = &arguments->kernel->description->args[index];
    const struct arg_slot *slot = &arguments->slots[index];
    const void *value = arguments->block + arg->offset;
    *object = (struct memory_object){ .role = ROLE_ARGUMENT, .argument = index, .name = arg->name };
    if (arg->kind == ARG_LOCAL && arguments == checker->launch->command->arguments) {
        object->space = MEMORY_LOCAL;
        object->place = place_in_local_memory(checker, checker->box.local_args + *(const abi_u64 *)value);
        object->size = slot->local_size;
    }
    if (arg->kind != ARG_GLOBAL && arg->kind != ARG_CONSTANT && arg->kind != ARG_IMAGE)
        return true;
    object->space = arg->kind == ARG_CONSTANT ? MEMORY_CONSTANT : MEMORY_GLOBAL;
    object->is_read_only = arg->kind == ARG_CONSTANT;
    if (!slot->object || slot->object->kind != OBJECT_MEMORY)
        return describe_pointer(checker, object, *(void *const *)value);
    cl_mem mem = (cl_mem)slot->object;
    object->place.begin = (uintptr_t)mem->data;
    object->size = mem->size;
    object->is_read_only |= mem->flags & (CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT);
    object->is_write_only = mem->flags & CL_MEM_WRITE_ONLY;
    if (arg->kind == ARG_IMAGE) {
        object->role = ROLE_IMAGE;
        object->image = &mem->image;
    }
    return place_in_block(checker, object, mem->block);
}

bool objects_may_overlap(const struct memory_object *a, const struct memory_object *b)
{
    uintptr_t x = a->place.begin, y = b->place.begin;
    return a->is_unbounded || b->is_unbounded || (x < y + b->size && y < x + a->size);
}

/* Reads of a buffer that nothing in the launch can write need no record. */
static void choose_tracked(struct checker *checker, uint64_t written_objects)
{
    struct memory_object *objects = checker->objects;
    bool finds_races = !is_skipped(checker, FAULT_RACE);
    for (unsigned i = FIRST_ARGUMENT_OBJECT; i < checker->object_count; i++) {
        struct memory_object *object = &objects[i];
        object->may_be_written = object->role == ROLE_ARGUMENT && object->space == MEMORY_GLOBAL &&
                                 !object->is_read_only && (i >= 64 || written_objects >> i & 1);
        object->is_tracked |= finds_races && object->space == MEMORY_LOCAL;
        for (unsigned j = FIRST_ARGUMENT_OBJECT; finds_races && object->may_be_written && j < checker->object_count;
             j++)
            objects[j].is_tracked |= objects[j].space != MEMORY_PRIVATE && objects_may_overlap(object, &objects[j]);
    }
}

bool objects_open(struct checker *checker, const struct code_layout *layout)
{
    const struct arguments *own = checker->launch->command->arguments, *first = checker->launch->command->inherited;
    unsigned inherited_count = first ? first->kernel->description->arg_count : 0;
    struct memory_object *objects = checker->objects =
        calloc(layout->checked_objects + inherited_count, sizeof *objects);
    if (!objects)
        return false;
    checker->numbered_count = checker->object_count = layout->checked_objects;
    objects[TRUSTED_OBJECT] = (struct memory_object){ .size = UINT64_MAX, .role = ROLE_NONE };
    for (unsigned i = 0; i < own->kernel->description->arg_count; i++)
        if (!describe_argument(checker, &objects[FIRST_ARGUMENT_OBJECT + i], own, i))
            return false;
    for (unsigned i = 0; i < inherited_count; i++)
        if (!describe_argument(checker, &objects[checker->object_count++], first, i))
            return false;
    choose_tracked(checker, layout->written_objects);
    return true;
}

/* Zeros, so that no group can tell which has run before it. */
static void blank_local_memory(const struct memory_object *object)
{
    if (object->space == MEMORY_LOCAL && object->size) {
        memset((char *)object->place.begin, 0, object->size);
        memset(object->place.unset, ~0, object->size);
    }
}

void objects_start_group(struct checker *checker)
{
    for (unsigned i = FIRST_ARGUMENT_OBJECT; i < checker->numbered_count; i++)
        blank_local_memory(&checker->objects[i]);
}

void objects_close(struct checker *checker)
{
    for (unsigned i = 0; i < checker->object_count; i++)
        free(checker->objects[i].item_places);
    free(checker->objects);
    free(checker->strays);
}

static void describe_variable(struct checker *checker, const struct check_variable *variable, char *address)
{
    struct memory_object *object = &checker->objects[variable->object];
    struct placement *item_places = NULL;
    bool is_local = variable->space == MEMORY_LOCAL;
    if (variable->space == MEMORY_PRIVATE && !(item_places = calloc(checker->most_items, sizeof *item_places)))
        run_out_of_memory(checker);
    *object = (struct memory_object){
        .place = is_local ? place_in_local_memory(checker, address) : (struct placement){ (uintptr_t)address },
        .item_places = item_places,
        .size = variable->size,
        .space = variable->space,
        .is_read_only = variable->space == MEMORY_CONSTANT,
        .is_tracked = (is_local || variable->space == MEMORY_GLOBAL) && !is_skipped(checker, FAULT_RACE),
        .role = ROLE_VARIABLE,
        .name = variable->name,
    };
    blank_local_memory(object);
}

void check_declare(struct checker *checker, uint32_t item, const struct check_variable *variable, char *address,
                   char *unset)
{
    struct memory_object *object = &checker->objects[variable->object];
    if (!object->name)
        describe_variable(checker, variable, address);
    if (object->item_places)
        object->item_places[item] = (struct placement){ (uintptr_t)address, unset };
}

static struct stray *stray_slot(const struct checker *checker, uintptr_t pointer)
{
    return &checker->strays[pointer * 0x9e3779b97f4a7c15 >> (64 - STRAY_BITS)];
}

/* The block around an address, as an object; or NULL. */
static const struct memory_object *allocation_at(struct checker *checker, uintptr_t address)
{
    if (checker->latest_footprint && object_holds(&checker->latest_footprint->whole, 0, address, 1))
        return &checker->latest_footprint->whole;
    leave_any_trial(checker);
    struct block *block = block_find((void *)address);
    if (!block)
        return NULL;
    checker->latest_footprint = footprint_of(checker, block);
    block_release(block);
    if (!checker->latest_footprint)
        run_out_of_memory(checker);
    return &checker->latest_footprint->whole;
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
        if (object->role != ROLE_IMAGE && object_holds(object, access->item, address, 1) &&
            try_object(access, object) && !forbids)
            return true;
    }
    if (access->object && object_holds(access->object, access->item, access->address, access->size))
        return true;
    /* Of the blocks, only shared memory is made for stored pointers, and may hold what an argument does not. */
    const struct memory_object *allocation = allocation_at(checker, address);
    return allocation && (!access->object || block_is_shared(allocation->footprint->block)) &&
           try_object(access, allocation);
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
    checker->has_arena_escaped |=
        checker->arena_block && access.address - (uintptr_t)checker->arena.data < checker->arena_block->size;
    if (origin == access.address || try_origin(checker, &access, origin) || !access.object ||
        access.object->is_unbounded)
        return;
    if (!checker->strays && !(checker->strays = calloc(1 << STRAY_BITS, sizeof *checker->strays)))
        run_out_of_memory(checker);
    *stray_slot(checker, access.address) =
        (struct stray){ access.address,
                        ~origin < checker->numbered_count ? origin : object_begin(access.object, item) };
}

bool host_allows(struct checker *checker, const struct access *access)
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
    bool is_hosts = !access->site->is_in_arena && (!access->object || access->object->is_unbounded);
    access->object = access->object ? access->object : &no_object;
    return is_hosts && host_allows(checker, access);
}

bool object_is_alive(struct checker *checker, const struct access *access)
{
    const struct memory_object *object = access->object;
    if (object->item_places)
        return object->item_places[access->item].unset[object->size] || is_skipped(checker, FAULT_LIFETIME);
    if (!object->is_doubtful)
        return true;
    return object->footprint->block->kind == BLOCK_HOSTS ? host_allows(checker, access)
                                                         : is_skipped(checker, FAULT_LIFETIME);
}
