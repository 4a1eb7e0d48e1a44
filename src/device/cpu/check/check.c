#include "device/cpu/check/check.h"
#include "core/ndrange.h"
#include "device/cpu/check/races.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void abandon_group(struct checker *checker)
{
    longjmp(checker->group_end, 1);
}

static uint32_t items_in_group(const struct checker *checker)
{
    return checker->box->size[0] * checker->box->size[1] * checker->box->size[2];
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
    } else if (site != checker->barrier.site) {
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
        if (checker->barrier.arrived < items_in_group(checker)) {
            report_absentee(checker);
            abandon_group(checker);
        }
        races_report_suspects(checker);
        order_barrier(&checker->order, checker->barrier.fences);
        checker->barrier.departing = checker->barrier.arrived;
        clear_barrier(checker);
    }
    checker->barrier.departing--;
}

/* The lanes of a sub-group call this one after another, with nothing between. */
void check_sub_group_barrier(struct checker *checker, uint32_t item, const struct check_site *site, uint32_t fences,
                             uint64_t lanes)
{
    uint32_t size = checker->launch->kernel->sub_group_size, first = item - item % size;
    if ((uint32_t)__builtin_popcountll(lanes) < MIN(size, items_in_group(checker) - first)) {
        report_barrier(checker, item, site, first + __builtin_ctzll(~lanes), NULL);
        abandon_group(checker);
    }
    if (item == first)
        order_sub_group_barrier(&checker->order, item, fences);
}

static void run_group(struct checker *checker, kernel_entry *entry, uint64_t number)
{
    place_group(checker->box, number);
    order_start_group(&checker->order);
    clear_barrier(checker);
    checker->barrier.departing = checker->refusals = 0;
    if (!setjmp(checker->group_end))
        entry(checker->launch->facts.args, checker->box);
    races_report_suspects(checker);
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

static bool open_checker(struct checker *checker, struct launch *launch, const struct code_layout *layout,
                         struct box *box)
{
    memset(checker, 0, sizeof *checker);
    checker->services.usual = *(const struct kernel_services *)box->services;
#define X(result, name, ...) checker->services.name = check_##name;
    CHECK_SERVICES(X)
#undef X
    box->services = checker;
    checker->launch = launch;
    checker->box = box;
    checker->most_items = volume(box->range.local_size);
    checker->barrier.has_arrived = malloc(checker->most_items);
    return checker->barrier.has_arrived && objects_open(checker, layout) && shadow_open(&checker->shadow) &&
           order_open(&checker->order, checker->most_items, launch->kernel->sub_group_size);
}

static void close_checker(struct checker *checker)
{
    order_close(&checker->order);
    shadow_close(&checker->shadow);
    objects_close(checker);
    free(checker->barrier.has_arrived);
}

void check_launch(struct launch *launch, const struct kernel_code *code, struct box *box)
{
    struct checker checker;
    if (open_checker(&checker, launch, &code->layout, box))
        for (uint64_t group = 0, count = volume(box->range.group_count); group < count; group++)
            run_group(&checker, code->entry, group);
    else
        launch->status = CL_OUT_OF_HOST_MEMORY;
    close_checker(&checker);
}
