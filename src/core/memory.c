#include "core/memory.h"
#include "core/check/blocks.h"

#include "core/log.h"

#include <search.h>
#include <stdlib.h>

static void keep_pointer(void *pointer)
{
    (void)pointer;
}

static void destroy_memory(struct object *object)
{
    cl_mem mem = (cl_mem)object;
    tdestroy(mem->mappings, keep_pointer);
    if (mem->block && mem->storage.data) {
        block_end(mem->block, &mem->storage);
    } else {
        block_release(mem->block);
        storage_free(&mem->storage);
    }
    free(mem->properties.list);
    object_release((struct object *)mem->parent);
    object_release(&mem->context->base);
    object_free(object);
}

static cl_int find_bytes(cl_mem mem)
{
    if (mem->parent || mem->flags & CL_MEM_USE_HOST_PTR)
        return CL_SUCCESS;
    REQUIRE(context_allocate(mem->context, &mem->storage, mem->size, 0), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    mem->data = mem->storage.data;
    return CL_SUCCESS;
}

/* A memory object on other memory shares that one's block, if it has any. */
static struct block *find_block(cl_mem mem)
{
    if (mem->storage.data)
        return block_create(BLOCK_BUFFER, mem->data, mem->size,
                            mem->type == CL_MEM_OBJECT_BUFFER && !(mem->flags & CL_MEM_COPY_HOST_PTR));
    struct block *block = mem->parent ? mem->parent->block : block_find(mem->data);
    if (mem->parent) {
        object_retain(&block->base);
        block->is_exposed |= memory_is_image(mem); /* what kernels write to images is not followed */
        return block;
    }
    if (block && block_is_shared(block) && range_fits(mem->data - block->data, mem->size, block->size))
        return block;
    block_release(block);
    return block_create(BLOCK_HOSTS, mem->data, mem->size, false);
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
    if (!error && !(error = find_bytes(mem)) && checks_are_on && !(mem->block = find_block(mem)))
        error = CL_OUT_OF_HOST_MEMORY;
    if (error) {
        destroy_memory(&mem->base);
        return error;
    }
    object_init(&mem->base, OBJECT_MEMORY, destroy_memory);
    *result = mem;
    return CL_SUCCESS;
}

static int compare_pointers(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/* Finds no two equal, so that a pointer can stand in the tree several times. */
static int order_pointers(const void *a, const void *b)
{
    return (uintptr_t)a < (uintptr_t)b ? -1 : 1;
}

cl_int memory_add_mapping(cl_mem mem, void *pointer)
{
    pthread_mutex_lock(mem->context->lock);
    bool added = true;
    if (mem->mapping)
        added = tsearch(pointer, &mem->mappings, order_pointers);
    else
        mem->mapping = pointer;
    mem->mapping_count += added;
    pthread_mutex_unlock(mem->context->lock);
    REQUIRE(added, CL_OUT_OF_HOST_MEMORY);
    return CL_SUCCESS;
}

bool memory_has_mapping(cl_mem mem, const void *pointer)
{
    pthread_mutex_lock(mem->context->lock);
    bool found = (pointer && pointer == mem->mapping) || tfind(pointer, &mem->mappings, compare_pointers);
    pthread_mutex_unlock(mem->context->lock);
    return found;
}

void memory_remove_mapping(cl_mem mem, const void *pointer)
{
    pthread_mutex_lock(mem->context->lock);
    bool is_apart = pointer == mem->mapping;
    mem->mapping_count -= is_apart || tdelete(pointer, &mem->mappings, compare_pointers);
    if (is_apart)
        mem->mapping = NULL;
    pthread_mutex_unlock(mem->context->lock);
}

cl_uint memory_count_mappings(cl_mem mem)
{
    pthread_mutex_lock(mem->context->lock);
    cl_uint count = mem->mapping_count;
    pthread_mutex_unlock(mem->context->lock);
    return count;
}
