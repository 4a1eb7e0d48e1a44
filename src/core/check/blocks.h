/* A block is the memory of one allocation, as checked mode knows it. It outlasts the allocation for a while, and holds
 * on to its addresses meanwhile, so that a stale pointer is recognized.
 *
 * For each of its bits a block has another, which is set while nothing has given that one a value. The host writes to
 * mapped and shared memory unseen, so a blank block is filled with a pattern too. Once it is exposed to such writes, a
 * word that has lost the pattern counts as written. */
#pragma once
#include "core/check/report.h"
#include "core/storage.h"

#include <string.h>

enum block_kind {
    BLOCK_BUFFER, /* or an image, or a pipe */
    BLOCK_HOSTS,  /* the application's memory behind CL_MEM_USE_HOST_PTR, which may overlap another block */
    BLOCK_COARSE, /* shared memory that the host must map */
    BLOCK_FINE,   /* any other shared memory */
    BLOCK_ARENA,  /* a launch's private and local variables */
};

struct block {
    struct object base;
    uint64_t id;
    enum block_kind kind;
    char *data;
    size_t size;
    char *unset; /* or NULL, if all of it counts as written */
    atomic_bool is_exposed, has_ended;
    struct storage storage; /* its own once it has ended */

    /* Under checks_lock. */
    struct block_mapping {
        struct block_mapping *next;
        const char *begin, *end;
        bool writes;
    } *mappings;
    struct spill *spills;
    struct block *next_ended;
};

/* NULL when out of memory. The caller ends it. */
struct block *block_create(enum block_kind kind, void *data, size_t size, bool is_blank);

/* Takes over the storage, and the creator's reference. */
void block_end(struct block *block, const struct storage *storage);
void block_drop(struct block *block, const struct storage *storage); /* frees it without delay */

/* The block around an address, retained; or NULL. None is of the kind BLOCK_HOSTS. */
struct block *block_find(const void *address);

/* Reports if an allocation that is to be freed has been already. */
void block_check_second_free(cl_context context, const void *address);

static inline void block_release(struct block *block)
{
    object_release((struct object *)block);
}

static inline bool block_is_shared(const struct block *block)
{
    return block->kind == BLOCK_COARSE || block->kind == BLOCK_FINE;
}

/* The bits that stand for a range, brought up to date with what was written unseen. The block has such bits. */
char *block_settle(struct block *block, const char *begin, size_t size);

/* Gives a range the bits at `unset`, or takes it as written if that is NULL. */
void block_write(struct block *block, const char *begin, size_t size, const char *unset);

/* A kernel has copied an unset value to this range. That is a fault, with that report, only if the host reads it. */
void block_add_spill(struct block *block, const char *begin, size_t size, const struct report *report);
void block_report_spills(struct block *block, const char *begin, size_t size, cl_context context, const char *reader);

void block_map(struct block *block, struct block_mapping mapping);
struct block_mapping block_unmap(struct block *block, const char *begin); /* zeros if it was not mapped */

static inline bool is_all(const char *bytes, size_t size, char value)
{
    uint32_t word;
    if (size != sizeof word) /* which is too usual for a call */
        return !size || (*bytes == value && !memcmp(bytes, bytes + 1, size - 1));
    memcpy(&word, bytes, sizeof word);
    return word == (unsigned char)value * 0x01010101u;
}
