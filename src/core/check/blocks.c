#include "core/check/blocks.h"
#include "core/log.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_ENDED = 4096, MOST_ENDED_BYTES = 256 << 20, MOST_SPILLS = 8, WORD = 4 };

/* Among so many words that the host wrote, one may equal the pattern by chance. */
enum { LARGE_BLOCK = 1 << 18 };

/* As a float or a double this is tiny, so that it does no more harm than the zeros of fresh pages. */
static const char pattern[] = "\xb7\xe1\xc3\xa5";

struct spill {
    struct spill *next;
    const char *begin;
    size_t size;
    struct report report;
};

static void *tree;
static struct {
    struct block *oldest, *newest;
    size_t count, bytes;
} ended;
static atomic_size_t followed_bytes;

/* Blocks that overlap compare equal, so that a one-byte key finds the block around it. */
static int compare_blocks(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    return ((uintptr_t)a->data >= (uintptr_t)b->data + b->size) - ((uintptr_t)b->data >= (uintptr_t)a->data + a->size);
}

static void destroy_block(struct object *object)
{
    struct block *block = (struct block *)object;
    for (struct block_mapping *next, *mapping = block->mappings; mapping; mapping = next) {
        next = mapping->next;
        free(mapping);
    }
    for (struct spill *next, *spill = block->spills; spill; spill = next) {
        next = spill->next;
        free(spill);
    }
    followed_bytes -= block->unset ? block->size : 0;
    free(block->unset);
    storage_free(&block->storage);
    free(block);
}

/* Past an eighth of the machine's memory, blocks count as written. */
static void follow_values(struct block *block, bool is_blank)
{
    if (block->kind == BLOCK_HOSTS || block->kind == BLOCK_ARENA || check_is_skipped(FAULT_UNINITIALIZED, NULL) ||
        followed_bytes + block->size > device_root()->hardware->memory_size / 8 ||
        !(block->unset = calloc(block->size, 1)))
        return;
    followed_bytes += block->size;
    if (!is_blank)
        return;
    memset(block->unset, ~0, block->size);
    char *data = block->data;
    for (size_t i = 0, words = block->size / WORD; i < words; i++)
        memcpy(data + i * WORD, pattern, WORD);
    memcpy(data + block->size / WORD * WORD, pattern, block->size % WORD);
}

struct block *block_create(enum block_kind kind, void *data, size_t size, bool is_blank)
{
    static _Atomic uint64_t ids;
    struct block *block = malloc(sizeof *block);
    if (!block)
        return NULL;
    *block = (struct block){ .id = ++ids, kind, data, size, .is_exposed = kind == BLOCK_COARSE || kind == BLOCK_FINE };
    object_init(&block->base, OBJECT_INTERNAL, destroy_block);
    follow_values(block, is_blank);
    checks_lock();
    bool is_known = kind == BLOCK_HOSTS || tsearch(block, &tree, compare_blocks);
    checks_unlock();
    if (!is_known)
        block_release(block);
    return is_known ? block : NULL;
}

/* Call with the lock. */
static void forget(struct block *block)
{
    tdelete(block, &tree, compare_blocks);
    block_release(block);
}

void block_drop(struct block *block, const struct storage *storage)
{
    block->storage = *storage;
    block->has_ended = true;
    checks_lock();
    forget(block);
    checks_unlock();
}

void block_end(struct block *block, const struct storage *storage)
{
    if (block->size > MOST_ENDED_BYTES) {
        block_drop(block, storage);
        return;
    }
    block->storage = *storage;
    block->has_ended = true;
    checks_lock();
    *(ended.count++ ? &ended.newest->next_ended : &ended.oldest) = block;
    ended.newest = block;
    ended.bytes += block->size;
    while (ended.count > MOST_ENDED || ended.bytes > MOST_ENDED_BYTES) {
        struct block *oldest = ended.oldest;
        ended.oldest = oldest->next_ended;
        ended.count--;
        ended.bytes -= oldest->size;
        forget(oldest);
    }
    checks_unlock();
}

struct block *block_find(const void *address)
{
    checks_lock();
    struct block **found = tfind(&(struct block){ .data = (char *)address, 1 }, &tree, compare_blocks);
    struct block *block = found && address != (void *)UINTPTR_MAX ? *found : NULL;
    object_retain((struct object *)block);
    checks_unlock();
    return block;
}

void block_check_second_free(cl_context context, const void *address)
{
    struct block *block = block_find(address);
    struct report report = { FAULT_LIFETIME };
    report_add(&report, "%s frees shared memory that has been freed before", log_entry_point());
    if (block && block->has_ended && !check_is_skipped(FAULT_LIFETIME, NULL) &&
        report_is_new(hash_text((uintptr_t)context, report.text)))
        report_send(&report, context);
    block_release(block);
}

/* Whether the word at an offset has unset bytes, and each of them still holds the pattern. */
static bool is_blank_word(const struct block *block, size_t offset)
{
    bool has_unset = false;
    for (size_t i = offset; i < block->size && i < offset + WORD; i++) {
        if (block->unset[i] && block->data[i] != pattern[i % WORD])
            return false;
        has_unset |= block->unset[i];
    }
    return has_unset;
}

static bool stays_unset(const struct block *block, size_t offset)
{
    bool needs_neighbour = block->size >= LARGE_BLOCK && offset && offset + WORD < block->size;
    return is_blank_word(block, offset) &&
           (!needs_neighbour || is_blank_word(block, offset - WORD) || is_blank_word(block, offset + WORD));
}

char *block_settle(struct block *block, const char *begin, size_t size)
{
    size_t first = begin - block->data;
    if (block->is_exposed && !is_all(block->unset + first, size, 0))
        for (size_t offset = first - first % WORD; offset < first + size; offset += WORD)
            if (!stays_unset(block, offset))
                memset(block->unset + offset, 0, MIN(WORD, block->size - offset));
    return block->unset + first;
}

void block_write(struct block *block, const char *begin, size_t size, const char *unset)
{
    if (!block->unset)
        return;
    char *bits = block->unset + (begin - block->data);
    if (unset && !is_all(unset, size, 0))
        memmove(bits, unset, size);
    else if (!is_all(bits, size, 0)) /* pages that are only read take no memory */
        memset(bits, 0, size);
}

void block_add_spill(struct block *block, const char *begin, size_t size, const struct report *report)
{
    struct spill *spill = malloc(sizeof *spill), **link = &block->spills;
    if (!spill)
        return;
    checks_lock();
    *spill = (struct spill){ block->spills, begin, size, *report };
    block->spills = spill;
    for (int count = 0; *link && count < MOST_SPILLS; count++)
        link = &(*link)->next;
    free(*link);
    *link = NULL;
    checks_unlock();
}

static struct spill *take_spill(struct block *block, const char *begin, size_t size)
{
    checks_lock();
    struct spill **link = &block->spills;
    while (*link && ((*link)->begin < begin || (*link)->begin + (*link)->size > begin + size))
        link = &(*link)->next;
    struct spill *spill = *link;
    if (spill)
        *link = spill->next;
    checks_unlock();
    return spill;
}

void block_report_spills(struct block *block, const char *begin, size_t size, cl_context context, const char *reader)
{
    for (struct spill *spill; (spill = take_spill(block, begin, size)); free(spill)) {
        uint64_t key = hash_text((uintptr_t)context + spill->report.line, spill->report.file);
        if (!is_all(block_settle(block, spill->begin, spill->size), spill->size, 0) && report_is_new(key)) {
            report_add(&spill->report, "\n  %s then hands it to the host", reader);
            report_send(&spill->report, context);
        }
    }
}

void block_map(struct block *block, struct block_mapping mapping)
{
    struct block_mapping *copy = malloc(sizeof *copy);
    block->is_exposed = true;
    if (!copy)
        return;
    checks_lock();
    mapping.next = block->mappings;
    *copy = mapping;
    block->mappings = copy;
    checks_unlock();
}

/* Of several mappings at one address, nothing tells which is meant. The one that forbids the most goes first. */
struct block_mapping block_unmap(struct block *block, const char *begin)
{
    struct block_mapping **best = NULL, taken = { 0 };
    checks_lock();
    for (struct block_mapping **link = &block->mappings; *link; link = &(*link)->next)
        if ((*link)->begin == begin && (!best || (*link)->writes > (*best)->writes || (*link)->end > (*best)->end))
            best = link;
    if (best) {
        taken = **best;
        free(*best);
        *best = taken.next;
    }
    checks_unlock();
    return taken;
}
