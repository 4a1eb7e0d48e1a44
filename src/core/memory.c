#include "core/memory.h"

#include "core/log.h"

#include <stdlib.h>

static void destroy_memory(struct object *object)
{
    cl_mem mem = (cl_mem)object;
    for (struct mapping *mapping = mem->mappings, *next; mapping; mapping = next) {
        next = mapping->next;
        free(mapping);
    }
    storage_free(&mem->storage);
    free(mem->properties.list);
    object_release((struct object *)mem->parent);
    object_release(&mem->context->base);
    free(mem);
}

static cl_int find_bytes(cl_mem mem)
{
    if (mem->parent || mem->flags & CL_MEM_USE_HOST_PTR)
        return CL_SUCCESS;
    REQUIRE(storage_allocate(&mem->storage, mem->size, 0, context_hardware(mem->context)->memory_size),
            CL_MEM_OBJECT_ALLOCATION_FAILURE);
    mem->data = mem->storage.data;
    return CL_SUCCESS;
}

cl_int memory_create(cl_mem *result, cl_context context, const struct memory_source *source)
{
    cl_mem mem = malloc(sizeof *mem);
    REQUIRE(mem, CL_OUT_OF_HOST_MEMORY);
    *mem = (struct _cl_mem){ .context = context,
                             .type = source->type,
                             .flags = source->flags,
                             .data = source->data,
                             .size = source->size,
                             .parent = source->parent };
    object_retain(&context->base);
    object_retain((struct object *)mem->parent);
    cl_int error = properties_copy(&mem->properties, source->properties);
    if (error || (error = find_bytes(mem))) {
        destroy_memory(&mem->base);
        return error;
    }
    object_init(&mem->base, OBJECT_MEMORY, destroy_memory);
    *result = mem;
    return CL_SUCCESS;
}

void memory_add_mapping(cl_mem mem, struct mapping *mapping)
{
    pthread_mutex_lock(mem->context->lock);
    mapping->next = mem->mappings;
    mem->mappings = mapping;
    pthread_mutex_unlock(mem->context->lock);
}

struct mapping *memory_take_mapping(cl_mem mem, const void *pointer)
{
    pthread_mutex_lock(mem->context->lock);
    struct mapping **link = &mem->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    struct mapping *mapping = *link;
    if (mapping)
        *link = mapping->next;
    pthread_mutex_unlock(mem->context->lock);
    return mapping;
}

cl_uint memory_count_mappings(cl_mem mem)
{
    cl_uint count = 0;
    pthread_mutex_lock(mem->context->lock);
    for (const struct mapping *mapping = mem->mappings; mapping; mapping = mapping->next)
        count++;
    pthread_mutex_unlock(mem->context->lock);
    return count;
}
