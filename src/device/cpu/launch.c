/* Before each leg of a launch the compiler selects its code. While better code may still come, legs are short and the
 * compiler is told what they took. */
#include "device/cpu/launch.h"
#include "base/clock.h"
#include "core/kernel.h"
#include "core/ndrange.h"
#include "core/program.h"
#include "core/queue.h"
#include "device/cpu/float_state.h"
#include "device/cpu/leg.h"
#include "device/cpu/pool.h"

#include <sys/param.h>

#define TINY_TIME MICROSECONDS(1)
#define BRIEF_TIME MICROSECONDS(10) /* not worth a write to what all queues share */

enum {
    TINY_ITEMS = 256,
    PIECES_PER_UNIT = 4, /* in the shortest leg */
    LEG_GROWTH = 8,      /* the next work-items may cost far more than those before them */
};

/* How far a launch has come. */
struct progress {
    uint64_t items, processor_time;
    double item_time; /* expected of the next leg; zero if unknown */
};

static _Atomic uint64_t used_by_all;

bool launch_fail(struct launch *launch, const char *message)
{
    if (atomic_exchange(&launch->status, CL_OUT_OF_RESOURCES) == CL_COMPLETE)
        context_report(launch->event->context, message);
    return false;
}

static struct selection select_code(struct launch *launch)
{
    struct selection selection = program_select_code(launch->kernel, &launch->facts);
    cl_ulong *started = &launch->event->times[TIME_STARTED];
    if (selection.waited && *started)
        *started += selection.waited; /* autotuners must not see the time that code took to make */
    if (!selection.code)
        launch_fail(launch, "no machine code could be made for a kernel");
    return selection;
}

static double items_in(uint64_t processor_time, const struct progress *progress)
{
    double items = progress->item_time ? processor_time / progress->item_time : 0;
    return progress->items ? MIN(items, (double)LEG_GROWTH * progress->items) : items;
}

/* Reading the true clock would double the cost of such a leg, and tuned code would gain it nothing. */
static bool is_tiny(const struct leg *leg, double item_time)
{
    uint64_t items = volume(leg->size);
    return item_time && item_time * items < TINY_TIME && (items <= TINY_ITEMS || volume(leg->piece_count) == 1);
}

static void run_shared(struct leg *leg, struct progress *progress, const struct selection *selection)
{
    struct launch *launch = leg->launch;
    uint64_t items = volume(leg->size), count = volume(leg->piece_count) - leg->pieces_done;
    double estimate = progress->item_time * items;
    uint64_t expected = estimate > 0 && estimate < (double)INT64_MAX ? (uint64_t)estimate : UNKNOWN_TIME;
    uint64_t start = selection->leg_time ? clock_now() : 0;
    uint64_t spent = pool_split_sparing(launch->event->queue->device, selection->compilations, count, expected,
                                        leg_run_pieces, leg) +
                     1;
    if (!count)
        spent = 2 * TINY_TIME; /* it may have grown: measure the next one */
    *progress = (struct progress){ progress->items + items, progress->processor_time + spent, (double)spent / items };
    atomic_store_explicit(&launch->command->kernel->item_time, (float)progress->processor_time / progress->items,
                          memory_order_relaxed);
    if (spent >= BRIEF_TIME)
        launch->facts.used_by_all = used_by_all += spent;
    if (selection->leg_time && !leg->pieces_done)
        program_report_lap(launch->kernel, &launch->facts,
                           &(struct lap){ selection, items, volume(launch->facts.range->global_size) - progress->items,
                                          clock_now() - start, spent });
}

static void run_leg(struct leg *leg, struct progress *progress, const struct selection *selection)
{
    if (selection->is_novel)
        progress->item_time = 0;
    leg_cut(leg);
    if (!leg_fits_in_memory(leg))
        return;
    if (leg->code->layout.checked_objects) {
        leg_run_pieces(leg, &(struct chunk){ 0, volume(leg->piece_count), volume(leg->piece_count) });
        return;
    }
    if (selection->share) {
        leg_shorten(leg, selection->share * volume(leg->size), 0);
    } else if (is_tiny(leg, progress->item_time)) {
        if (leg_run_briefly(leg))
            return;
        progress->item_time = 0;
    } else if (selection->leg_time) {
        leg_shorten(leg, items_in(selection->leg_time, progress), PIECES_PER_UNIT * leg->launch->facts.compute_units);
    }
    run_shared(leg, progress, selection);
}

static void run_range(struct launch *launch)
{
    const uint64_t *size = launch->facts.range->global_size;
    if (!volume(size))
        return;
    struct leg leg = { launch, .size = { size[0], size[1], size[2] } };
    struct progress progress = { .item_time = launch->command->kernel->item_time };
    do {
        struct selection selection = select_code(launch);
        if ((leg.code = selection.code))
            run_leg(&leg, &progress, &selection);
    } while (launch->status == CL_COMPLETE && leg_advance(&leg));
}

static struct launch_facts facts_of(cl_device_id device, const struct launch_command *cmd)
{
    return (struct launch_facts){ &cmd->range,         cmd->arguments->block,     cmd->arguments->extents,
                                  device->units.count, device_cache_size(device), used_by_all };
}

void device_prepare_launch(cl_device_id device, const struct launch_command *cmd)
{
    struct launch_facts facts = facts_of(device, cmd);
    if (volume(cmd->range.global_size))
        program_prepare_code(cmd->description, &facts);
}

cl_int launch_run(cl_event event, const struct launch_command *cmd)
{
    struct launch launch = {
        .event = event,
        .command = cmd,
        .kernel = cmd->description,
        .facts = facts_of(event->queue->device, cmd),
    };
    float_state saved = float_state_enter();
    run_range(&launch);
    float_state_leave(saved);
    return children_start(&launch.children, event, launch.status);
}
