#include "device/cpu/check/check.h"
#include "base/clock.h"
#include "core/ndrange.h"
#include "core/queue.h"
#include "device/cpu/check/footprint.h"
#include "device/cpu/services.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A loop may wait for a value that a refused read never gives. */
enum { MOST_REFUSALS = 1 << 20 };

void abandon_group(struct checker *checker)
{
    longjmp(checker->group_end, 1);
}

void run_out_of_memory(struct checker *checker)
{
    leave_any_trial(checker);
    checker->launch->status = CL_OUT_OF_HOST_MEMORY;
    abandon_group(checker);
}

void count_refusal(struct checker *checker)
{
    if (++checker->refusals > MOST_REFUSALS)
        abandon_group(checker);
}

static uint32_t items_in_group(const struct checker *checker)
{
    return checker->box.size[0] * checker->box.size[1] * checker->box.size[2];
}

static void report_absentee(struct checker *checker)
{
    uint32_t absent = 0;
    while (checker->barrier.has_arrived[absent])
        absent++;
    report_barrier(checker, checker->barrier.first_item, checker->barrier.site, absent, NULL);
}

void check_arrive(struct checker *checker, uint32_t item, const struct check_site *site, uint32_t fences)
{
    if (!checker->barrier.arrived++) {
        checker->barrier.site = site;
        checker->barrier.first_item = item;
        checker->barrier.fences = fences;
    } else if (site != checker->barrier.site && !is_skipped(checker, FAULT_BARRIER)) {
        report_barrier(checker, checker->barrier.first_item, checker->barrier.site, item, site);
        abandon_group(checker);
    }
    checker->barrier.has_arrived[item] = true;
}

static void clear_barrier(struct checker *checker)
{
    checker->barrier.arrived = 0;
    memset(checker->barrier.has_arrived, false, checker->most_items);
}

/* By the time that the first work-item leaves a barrier, all others have gone as far as they can. */
void check_depart(struct checker *checker, uint32_t item)
{
    (void)item;
    if (!checker->barrier.departing) {
        if (checker->barrier.arrived < items_in_group(checker) && !is_skipped(checker, FAULT_BARRIER)) {
            report_absentee(checker);
            abandon_group(checker);
        }
        order_barrier(&checker->order, checker->barrier.fences);
        checker->barrier.departing = checker->barrier.arrived;
        clear_barrier(checker);
    }
    checker->barrier.departing -= checker->barrier.departing > 0;
}

/* The lanes of a sub-group call this one after another, with nothing between. */
void check_sub_group_barrier(struct checker *checker, uint32_t item, const struct check_site *site, uint32_t fences,
                             uint64_t lanes)
{
    uint32_t size = checker->launch->kernel->sub_group_size, first = item - item % size;
    bool is_whole = (uint32_t)__builtin_popcountll(lanes) >= MIN(size, items_in_group(checker) - first);
    if (!is_whole && !(fences & FENCE_STEP) && !is_skipped(checker, FAULT_BARRIER)) {
        report_barrier(checker, item, site, first + __builtin_ctzll(~lanes), NULL);
        abandon_group(checker);
    }
    if (item == first + __builtin_ctzll(lanes))
        order_sub_group_barrier(&checker->order, item, fences);
}

void run_group(struct checker *checker, uint64_t number)
{
    place_group(&checker->box, checker->group = number);
    order_start_group(&checker->order);
    objects_start_group(checker);
    clear_barrier(checker);
    if (checker->has_unset_reads)
        memset(checker->unset_reads, 0, checker->most_items * sizeof *checker->unset_reads);
    checker->has_unset_reads = false;
    checker->barrier.departing = checker->refusals = 0;
    if (!setjmp(checker->group_end))
        checker->code->entry(checker->launch->facts.args, &checker->box);
}

void place_group(struct box *box, uint64_t number)
{
    const struct ndrange *range = &box->range;
    for (int d = 0; d < 3; number /= range->group_count[d++]) {
        box->group_id[d] = number % range->group_count[d];
        uint64_t start = box->group_id[d] * range->local_size[d];
        box->origin[d] = range->offset[d] + start;
        box->size[d] = MIN(range->local_size[d], range->global_size[d] - start);
    }
}

/* The times arrive later, and unseen. */
static void capture_times(const struct box *box, void *event, void *destination)
{
    struct block *block = block_find(destination);
    if (block)
        block->is_exposed = true;
    block_release(block);
    service_capture_times(box, event, destination);
}

/* An arena of its own has addresses that no earlier launch's stored pointer can hold. */
static bool open_arena(struct checker *checker)
{
    struct box *box = &checker->box;
    char *usual = box->local_begin;
    size_t size = box->private_end - usual, limit = checker->launch->event->queue->device->hardware->memory_size;
    if (!size)
        return true;
    if (!storage_allocate(&checker->arena, size, 0, limit) ||
        !(checker->arena_block = block_create(BLOCK_ARENA, checker->arena.data, size, false)))
        return false;
    char **fields[] = { &box->local_begin, &box->local_args, &box->local_end, &box->private_begin, &box->private_end };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = checker->arena.data + (*fields[i] - usual);
    return (checker->local_unset = malloc(box->local_end - box->local_begin + 1));
}

bool checker_open(struct checker *checker, struct launch *launch, const struct kernel_code *code, const struct box *box)
{
    memset(checker, 0, sizeof *checker);
    checker->services.usual = *(const struct kernel_services *)box->services;
    checker->services.usual.capture_times = capture_times;
#define X(result, name, ...) checker->services.name = check_##name;
    CHECK_SERVICES(X)
#undef X
    offer_access_services(&checker->services);
    checker->launch = launch;
    checker->code = code;
    checker->box = *box;
    checker->box.services = checker;
    checker->most_items = volume(box->range.local_size);
    checker->skipped = checks_skipped(launch->kernel->name);
    checker->barrier.has_arrived = malloc(checker->most_items);
    checker->unset_reads = calloc(checker->most_items, sizeof *checker->unset_reads);
    return checker->barrier.has_arrived && checker->unset_reads && open_arena(checker) &&
           objects_open(checker, &code->layout) && shadow_open(&checker->shadow) &&
           order_open(&checker->order, checker->most_items, launch->kernel->sub_group_size);
}

void checker_close(struct checker *checker)
{
    order_close(&checker->order);
    shadow_close(&checker->shadow);
    objects_close(checker);
    footprints_close(checker);
    if (checker->arena_block)
        (checker->has_arena_escaped ? block_end : block_drop)(checker->arena_block, &checker->arena);
    else
        storage_free(&checker->arena);
    free(checker->local_unset);
    free(checker->unset_reads);
    free(checker->barrier.has_arrived);
}

static void run_in_order(struct checker *checker)
{
    uint64_t start = clock_now();
    for (uint64_t group = 0, count = volume(checker->box.range.group_count); group < count; group++)
        run_group(checker, group);
    note_launch_time(checker, clock_now() - start);
    values_report_suspects(checker);
    footprints_add_to_history(checker);
}

void check_launch(struct launch *launch, const struct kernel_code *code, const struct box *box)
{
    struct checker *checker = aligned_alloc(_Alignof(struct checker), sizeof *checker);
    if (!checker || !checker_open(checker, launch, code, box))
        launch->status = CL_OUT_OF_HOST_MEMORY;
    else if (!trial_run(checker, box))
        run_in_order(checker);
    if (checker)
        checker_close(checker);
    free(checker);
}
