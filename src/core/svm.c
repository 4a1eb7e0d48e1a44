#include "core/svm.h"
#include "core/check/history.h"

#include "core/log.h"
#include "core/storage.h"

#include <search.h>
#include <stdlib.h>

struct record {
    struct allocation allocation;
    struct storage storage;
    struct block *block; /* in checked mode */
};

/* Ranges that overlap compare equal, so that a one-byte key finds the allocation around it. */
static int compare_ranges(const void *left, const void *right)
{
    const struct allocation *a = left, *b = right;
    uintptr_t a_begin = (uintptr_t)a->data, b_begin = (uintptr_t)b->data;
    return a_begin < b_begin ? -(b_begin - a_begin >= a->size) : a_begin - b_begin >= b->size;
}

static struct record *find_record(cl_context context, const void *address)
{
    struct record **found = tfind(&(struct allocation){ (char *)address, 1 }, &context->allocations, compare_ranges);
    return found ? *found : NULL;
}

static void free_record(void *pointer)
{
    struct record *record = pointer;
    if (record->block)
        block_end(record->block, &record->storage);
    else
        storage_free(&record->storage);
    free(record);
}

static bool remember(cl_context context, struct record *record)
{
    struct allocation *made = &record->allocation;
    made->data = record->storage.data;
    if (checks_are_on &&
        !(record->block = block_create(made->is_coarse ? BLOCK_COARSE : BLOCK_FINE, made->data, made->size, true)))
        return false;
    pthread_mutex_lock(context->lock);
    bool added = tsearch(record, &context->allocations, compare_ranges);
    pthread_mutex_unlock(context->lock);
    return added;
}

cl_int svm_allocate(cl_context context, struct allocation *wanted, size_t alignment)
{
    struct record *record = malloc(sizeof *record);
    REQUIRE(record, CL_OUT_OF_HOST_MEMORY);
    *record = (struct record){ *wanted };
    if (!context_allocate(context, &record->storage, wanted->size, alignment) || !remember(context, record)) {
        free_record(record);
        return CL_OUT_OF_RESOURCES;
    }
    wanted->data = record->storage.data;
    return CL_SUCCESS;
}

bool svm_free(cl_context context, void *data)
{
    pthread_mutex_lock(context->lock);
    struct record *record = find_record(context, data);
    bool found = record && record->allocation.data == data;
    if (found)
        tdelete(record, &context->allocations, compare_ranges);
    pthread_mutex_unlock(context->lock);
    if (!found && checks_are_on)
        block_check_second_free(context, data);
    if (found && record->block)
        history_check_free(context, record->block);
    if (found)
        free_record(record);
    return found;
}

void svm_free_all(cl_context context)
{
    tdestroy(context->allocations, free_record);
}

struct allocation svm_find(cl_context context, const void *address)
{
    pthread_mutex_lock(context->lock);
    const struct record *record = find_record(context, address);
    struct allocation found = record ? record->allocation : (struct allocation){ 0 };
    pthread_mutex_unlock(context->lock);
    return found;
}

struct extent svm_extent(cl_context context, const void *pointer)
{
    if (!pointer)
        return (struct extent){ 0 };
    struct allocation found = svm_find(context, pointer);
    uintptr_t begin = (uintptr_t)found.data;
    return (struct extent){ begin, begin ? begin + found.size : UINTPTR_MAX };
}
