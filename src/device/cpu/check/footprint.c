#include "device/cpu/check/footprint.h"
#include "core/check/history.h"
#include "core/svm.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { WORDS_AT_ONCE = 64 };

static int compare_footprints(const void *left, const void *right)
{
    uint64_t a = (*(struct block *const *)left)->id, b = (*(struct block *const *)right)->id;
    return (a > b) - (a < b);
}

static struct memory_object describe_block(const struct checker *checker, const struct block *block,
                                           struct footprint *footprint)
{
    cl_context context = checker->launch->event->context;
    struct allocation shared = block_is_shared(block) ? svm_find(context, block->data) : (struct allocation){ 0 };
    return (struct memory_object){
        .place = { (uintptr_t)block->data, block->unset },
        .size = block->size,
        .footprint = footprint,
        .space = MEMORY_GLOBAL,
        .is_read_only = shared.is_read_only,
        .is_write_only = shared.is_write_only,
        .is_doubtful = block->has_ended || block->kind == BLOCK_ARENA,
        .is_tracked = !is_skipped(checker, FAULT_RACE),
        .role = ROLE_ALLOCATION,
    };
}

struct footprint *footprint_of(struct checker *checker, struct block *block)
{
    struct footprint **known = tfind(&block, &checker->footprint_tree, compare_footprints), *footprint;
    if (known)
        return *known;
    if (!(footprint = malloc(sizeof *footprint)))
        return NULL;
    *footprint = (struct footprint){ block, checker->footprints, describe_block(checker, block, footprint) };
    if (!tsearch(footprint, &checker->footprint_tree, compare_footprints)) {
        free(footprint);
        return NULL;
    }
    object_retain(&block->base);
    return checker->footprints = footprint;
}

static void free_footprint(void *pointer)
{
    struct footprint *footprint = pointer;
    for (int kind = 0; kind < CHECK_ACCESS_KINDS; kind++)
        free(footprint->marks[kind].bits);
    block_release(footprint->block);
    free(footprint);
}

void footprints_close(struct checker *checker)
{
    tdestroy(checker->footprint_tree, free_footprint);
}

void footprint_add(struct checker *checker, const struct access *access)
{
    struct footprint *footprint = access->object->footprint;
    struct marks *marks = &footprint->marks[access->site->access];
    size_t offset = access->address - footprint->whole.place.begin, end = offset + access->size;
    size_t words = roundup(howmany(footprint->whole.size, 64), WORDS_AT_ONCE);
    if (!marks->bits) {
        uint64_t *bits = calloc(words, sizeof *bits);
        if (!bits)
            run_out_of_memory(checker);
        *marks = (struct marks){ bits, words, 0, *access };
    }
    marks->begin = MIN(marks->begin, offset / 64 / WORDS_AT_ONCE * WORDS_AT_ONCE);
    marks->end = MAX(marks->end, roundup(howmany(end, 64), WORDS_AT_ONCE));
    for (size_t count; offset < end; offset += count) {
        count = MIN(end - offset, 64 - offset % 64);
        marks->bits[offset / 64] |= UINT64_MAX >> (64 - count) << offset % 64;
    }
}

static bool overlap(const struct marks *a, const struct marks *b)
{
    uint64_t common = 0;
    for (size_t word = MAX(a->begin, b->begin); word < MIN(a->end, b->end); word++)
        common |= a->bits[word] & b->bits[word];
    return common;
}

static void merge_marks(struct marks *into, struct marks *from)
{
    if (!into->bits) {
        *into = *from;
        *from = (struct marks){ 0 };
    } else if (from->bits) {
        for (size_t word = from->begin; word < from->end; word++)
            into->bits[word] |= from->bits[word];
        into->begin = MIN(into->begin, from->begin);
        into->end = MAX(into->end, from->end);
    }
}

bool footprint_merge(struct footprint *into, struct footprint *from)
{
    bool has_conflict = false;
    for (int a = 0; a < CHECK_ACCESS_KINDS; a++)
        for (int b = 0; b < CHECK_ACCESS_KINDS; b++)
            has_conflict |= kinds_conflict(a, b) && overlap(&into->marks[a], &from->marks[b]);
    for (int kind = 0; kind < CHECK_ACCESS_KINDS; kind++)
        merge_marks(&into->marks[kind], &from->marks[kind]);
    return !has_conflict;
}

/* The first offset from this one on whose bit has that value; or the end of the words. */
static size_t find_bit(const struct marks *marks, size_t offset, bool value)
{
    for (; offset < 64 * marks->end; offset += 64 - offset % 64) {
        uint64_t rest = (value ? marks->bits[offset / 64] : ~marks->bits[offset / 64]) >> offset % 64;
        if (rest)
            return offset + __builtin_ctzll(rest);
    }
    return offset;
}

bool marks_next_run(const struct marks *marks, size_t *begin, size_t *end)
{
    *begin = find_bit(marks, MAX(*end, 64 * marks->begin), true);
    *end = find_bit(marks, *begin, false);
    return *begin < *end;
}

/* Returns an access of one byte that the host's mappings forbid, or one without a site. */
static struct access find_mapped(const struct footprint *footprint, unsigned kind, bool *is_for_writing)
{
    const struct marks *marks = &footprint->marks[kind];
    const char *data = footprint->block->data;
    struct access access = { 0 };
    checks_lock();
    for (const struct block_mapping *mapping = footprint->block->mappings; mapping; mapping = mapping->next) {
        size_t begin, end = mapping->begin - data;
        if ((mapping->writes || kind & CHECK_WRITE) && marks_next_run(marks, &begin, &end) &&
            data + begin < mapping->end) {
            access = (struct access){ marks->first.site, 0, (uintptr_t)data + begin, 1, marks->first.object };
            *is_for_writing = mapping->writes;
        }
    }
    checks_unlock();
    return access;
}

static struct touch *touch_of(const struct footprint *footprint, unsigned kind, struct touch *next)
{
    const struct marks *marks = &footprint->marks[kind];
    struct source_place place = site_place(marks->first.site);
    unsigned count = 0;
    for (size_t begin, end = 0; count < MOST_RUNS && marks_next_run(marks, &begin, &end);)
        count++;
    struct touch *touch = malloc(sizeof *touch + count * sizeof *touch->runs + strlen(place.text) + 1);
    if (!touch)
        return next;
    place.text = memcpy(&touch->runs[count], place.text, strlen(place.text) + 1);
    *touch = (struct touch){ next,
                             footprint->block->id,
                             kind & CHECK_WRITE,
                             kind & CHECK_ATOMIC,
                             .place = place,
                             .base = marks->first.object->place.begin };
    struct report words = { 0 };
    describe_object(&words, marks->first.object);
    (void)snprintf(touch->object, sizeof touch->object, "%.127s", words.text);
    uintptr_t data = footprint->whole.place.begin;
    for (size_t begin, end = 0; touch->run_count < count && marks_next_run(marks, &begin, &end);)
        touch->runs[touch->run_count++] = (struct run){ data + begin, data + end };
    return touch;
}

/* Through such memory, a kernel may take turns with others and with the host. */
static bool may_synchronize(const struct footprint *footprint)
{
    return footprint->block->kind == BLOCK_FINE &&
           (footprint->marks[CHECK_ATOMIC].bits || footprint->marks[CHECK_ATOMIC | CHECK_WRITE].bits);
}

static bool touches_mapped(struct checker *checker, struct footprint *footprint)
{
    bool has_any = false, is_for_writing = false;
    for (unsigned kind = 0; kind < CHECK_ACCESS_KINDS && !is_skipped(checker, FAULT_MAPPED); kind++) {
        struct access access = find_mapped(footprint, kind, &is_for_writing);
        has_any |= access.site != NULL;
        if (access.site && !checker->trial_has_failed)
            report_mapped(checker, &access, is_for_writing);
    }
    return has_any;
}

bool footprints_add_to_history(struct checker *checker)
{
    bool synchronizes = false, is_mapped = false;
    for (struct footprint *footprint = checker->footprints; footprint; footprint = footprint->next) {
        synchronizes |= may_synchronize(footprint);
        is_mapped |= touches_mapped(checker, footprint);
    }
    if (is_mapped && checker->trial_has_failed)
        return false;
    struct touch *touches = NULL;
    for (const struct footprint *footprint = checker->footprints; footprint; footprint = footprint->next)
        for (unsigned kind = 0; kind < CHECK_ACCESS_KINDS; kind++)
            if (footprint->marks[kind].bits && !(synchronizes && footprint->block->kind == BLOCK_FINE))
                touches = touch_of(footprint, kind, touches);
    history_add(checker->launch->event, checker->launch->kernel->name, touches);
    return true;
}
