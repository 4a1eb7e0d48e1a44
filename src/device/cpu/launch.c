/* A range is cut into a grid of pieces, numbered in row-major order, for the pool to share out. A piece is a
 * work-group or, for code that ignores groups, a tile or a band of rows, of which one call can run many. */
#include "device/cpu/launch.h"
#include "base/clock.h"
#include "core/kernel.h"
#include "core/ndrange.h"
#include "core/program.h"
#include "core/queue.h"
#include "core/trace.h"
#include "device/cpu/check/check.h"
#include "device/cpu/float_state.h"
#include "device/cpu/pool.h"
#include "device/cpu/services.h"
#include "device/cpu/tally.h"
#include "device/cpu/thread.h"

#include <sys/param.h>

#define RESELECT_AFTER MILLISECONDS(150)
#define TINY_TIME MICROSECONDS(1)
#define NO_ARENA "there is not enough memory for a kernel's private and local variables"

enum { MAX_BOX_ITEMS = 1 << 29, BANDS_PER_UNIT = 16, TILES_DEEP = 8, TINY_ITEMS = 256 };

static const struct kernel_services services = {
#define X(result, name, ...) .name = service_##name,
    KERNEL_SERVICES(X)
#undef X
};

struct plan {
    struct launch *launch;
    const struct kernel_code *_Atomic code;
    bool merges_pieces;
    uint64_t piece_size[3], piece_count[3];
    _Atomic uint64_t reselect_at; /* zero for never, and while a thread is at it */
    uint64_t time_reported;
};

static bool can_merge(const struct kernel_code *code)
{
    return code->layout.ignores_groups && !code->layout.keeps_items;
}

static uint64_t count_pieces(uint64_t size, uint64_t piece)
{
    return size <= piece ? 1 : (size - 1) / piece + 1;
}

static void cut_range(struct plan *plan, cl_uint compute_units)
{
    const struct ndrange *range = plan->launch->facts.range;
    const uint64_t *size = range->global_size;
    const uint32_t *tile = plan->code->layout.tile;
    plan->merges_pieces = can_merge(plan->code);
    if (!plan->merges_pieces) {
        for (int d = 0; d < 3; d++) {
            plan->piece_size[d] = range->local_size[d];
            plan->piece_count[d] = range->group_count[d];
        }
        return;
    }
    /* Rows shorter than a tile may share vectors, and then this many of them fill whole ones. */
    uint64_t rows = size[0] < tile[0] ? tile[0] * tile[1] : tile[1], bands = count_pieces(size[1], rows);
    /* Where lanes run across planes, memory does too. */
    uint64_t planes = tile[2] > 1 ? MIN(TILES_DEEP * tile[2], size[2]) : 1, slabs = count_pieces(size[2], planes);
    bool whole_rows = bands * slabs >= BANDS_PER_UNIT * compute_units && size[0] < MAX_BOX_ITEMS / (rows * planes);
    plan->piece_size[0] = whole_rows ? size[0] : tile[0];
    plan->piece_size[1] = rows;
    plan->piece_size[2] = planes;
    plan->piece_count[0] = count_pieces(size[0], plan->piece_size[0]);
    plan->piece_count[1] = bands;
    plan->piece_count[2] = slabs;
}

static void fail(struct launch *launch, const char *message)
{
    if (atomic_exchange(&launch->status, CL_OUT_OF_RESOURCES) == CL_COMPLETE)
        context_report(launch->event->context, message);
}

static size_t private_size_of(const struct launch *launch, const struct code_layout *layout)
{
    const uint64_t *group = launch->facts.range->local_size;
    return code_private_size(layout, (uint32_t[]){ group[0], group[1], group[2] });
}

/* The system would promise each thread its share, and then kill the host. */
static bool fits_in_memory(const struct plan *plan, uint64_t pieces)
{
    cl_device_id device = plan->launch->event->queue->device;
    return private_size_of(plan->launch, &plan->code->layout) * MIN(pieces, device->units.count) <=
           device->hardware->memory_size;
}

/* Sets all but the box's position. */
static bool prepare_box(struct box *box, struct launch *launch, const struct code_layout *layout, uint64_t items)
{
    const struct arguments *arguments = launch->command->arguments;
    *box = (struct box){ .range = *launch->facts.range, .services = &services, .launch = launch };
    size_t tally_size = tallies_plan(box, layout, arguments, items);
    size_t local_size = layout->local_size + arguments->padded_local_size;
    size_t private_size = private_size_of(launch, layout), total = tally_size + local_size + private_size;
    if (!total)
        return true;
    char *arena = thread_arena(total);
    if (!arena)
        return false;
    tallies_open(box, layout, arena);
    box->local_begin = arena + tally_size;
    box->local_args = box->local_begin + layout->local_size;
    box->local_end = box->private_begin = box->local_begin + local_size;
    box->private_end = box->private_begin + private_size;
    return true;
}

/* Makes the box cover `count` pieces from the one at `index` on, in one dimension. */
static inline void place(struct box *box, const struct plan *plan, int d, uint64_t index, uint64_t count)
{
    uint64_t start = index * plan->piece_size[d];
    box->group_id[d] = index;
    box->origin[d] = box->range.offset[d] + start;
    box->size[d] = MIN(count * plan->piece_size[d], box->range.global_size[d] - start);
}

static void locate(const struct plan *plan, uint64_t piece, uint64_t index[3])
{
    for (int d = 0; d < 3; d++) {
        index[d] = piece;
        piece = piece ? piece / plan->piece_count[d] : 0;
        index[d] -= piece * plan->piece_count[d];
    }
}

static void run_groups(const struct plan *plan, kernel_entry *entry, struct box *box, uint64_t begin, uint64_t end)
{
    const void *args = plan->launch->facts.args;
    uint64_t index[3];
    locate(plan, begin, index);
    for (uint64_t left = end - begin; left;) {
        uint64_t row_end = index[0] + MIN(left, plan->piece_count[0] - index[0]);
        left -= row_end - index[0];
        place(box, plan, 1, index[1], 1);
        place(box, plan, 2, index[2], 1);
        for (uint64_t x = index[0]; x < row_end; x++) {
            place(box, plan, 0, x, 1);
            entry(args, box);
        }
        index[0] = 0;
        if (++index[1] == plan->piece_count[1]) {
            index[1] = 0;
            index[2]++;
        }
    }
}

/* Each call takes the rest of a row, or as many whole rows or whole planes as there are. */
static void run_merged(const struct plan *plan, kernel_entry *entry, struct box *box, uint64_t begin, uint64_t end)
{
    uint64_t most = MAX_BOX_ITEMS / (uint32_t)volume(plan->piece_size);
    while (begin < end) {
        uint64_t index[3], left = MIN(end - begin, most), taken = 1;
        locate(plan, begin, index);
        for (int d = 0; d < 3; d++) {
            uint64_t count = MIN(left, plan->piece_count[d] - index[d]);
            place(box, plan, d, index[d], count);
            taken *= count;
            left = left > count && index[d] == 0 ? left / MAX(count, 1) : 1;
        }
        entry(plan->launch->facts.args, box);
        begin += taken;
    }
}

/* Moves a long launch on to tuned code. One thread compiles it while the others carry on. */
static void reselect_if_due(struct plan *plan)
{
    uint64_t due = plan->reselect_at, now = due ? clock_coarse() : 0;
    if (now <= due || !atomic_compare_exchange_strong(&plan->reselect_at, &due, 0))
        return;
    uint64_t spent = now - due + RESELECT_AFTER;
    plan->time_reported += spent;
    program_time_spent(plan->launch->kernel, spent);
    const struct kernel_code *code = program_select_code(plan->launch->kernel, &plan->launch->facts);
    if (!code || (plan->merges_pieces && (!can_merge(code) || code->layout.tile[2] > plan->piece_size[2])))
        return;
    plan->code = code;
    if (code->wants_timing)
        plan->reselect_at = clock_coarse() + RESELECT_AFTER;
}

static void run_pieces(void *context, uint64_t begin, uint64_t end)
{
    struct plan *plan = context;
    if (plan->launch->status != CL_COMPLETE)
        return;
    reselect_if_due(plan);
    const struct kernel_code *code = plan->code;
    struct box box;
    if (!prepare_box(&box, plan->launch, &code->layout, (end - begin) * volume(plan->piece_size))) {
        fail(plan->launch, NO_ARENA);
        return;
    }
    uint64_t start = trace_is_on ? clock_now() : 0;
    if (code->layout.checked_objects)
        check_launch(plan->launch, code, &box);
    else
        (plan->merges_pieces ? run_merged : run_groups)(plan, code->entry, &box, begin, end);
    tallies_close(&box, &code->layout, plan->launch->command->arguments);
    if (start)
        trace_work("work-items", plan->launch->kernel->name, start);
}

static void remember_time(struct launch *launch, uint64_t nanoseconds, uint64_t items)
{
    atomic_store_explicit(&launch->command->kernel->item_time, (float)(nanoseconds + 1) / items, memory_order_relaxed);
}

/* Reading the true clock would double the cost of such a launch, and tuned code would gain it nothing. */
static void run_alone(struct plan *plan, uint64_t count, uint64_t items)
{
    uint64_t start = clock_coarse();
    run_pieces(plan, 0, count);
    if (clock_coarse() != start) /* it may have grown: measure the next one */
        remember_time(plan->launch, 2 * TINY_TIME, items);
}

static uint64_t run_shared(struct plan *plan, uint64_t count, uint64_t items, uint64_t expected)
{
    if (plan->code->wants_timing)
        plan->reselect_at = clock_coarse() + RESELECT_AFTER;
    uint64_t spent = pool_split(plan->launch->event->queue->device, count, expected, run_pieces, plan);
    remember_time(plan->launch, spent, items);
    return spent;
}

static cl_int run_range(struct launch *launch)
{
    uint64_t items = volume(launch->facts.range->global_size);
    if (!items)
        return CL_COMPLETE;
    const struct kernel_code *code = program_select_code(launch->kernel, &launch->facts);
    if (!code) {
        fail(launch, "no machine code could be made for a kernel");
        return launch->status;
    }
    if (launch->event->times[TIME_STARTED] && launch->event->type == CL_COMMAND_NDRANGE_KERNEL)
        launch->event->times[TIME_STARTED] = clock_now(); /* autotuners must not see the time that code took to make */
    struct plan plan = { launch, code };
    cut_range(&plan, launch->event->queue->device->units.count);
    uint64_t count = volume(plan.piece_count);
    if (!fits_in_memory(&plan, count)) {
        fail(launch, NO_ARENA);
        return launch->status;
    }
    double estimate = (double)launch->command->kernel->item_time * items;
    uint64_t expected = estimate > 0 && estimate < (double)INT64_MAX ? (uint64_t)estimate : UNKNOWN_TIME;
    bool is_tiny = (count == 1 || items <= TINY_ITEMS) && expected < TINY_TIME;
    if (is_tiny || code->layout.checked_objects) {
        run_alone(&plan, count, items);
        return launch->status;
    }
    uint64_t spent = run_shared(&plan, count, items, expected);
    if (plan.code->wants_timing && spent > plan.time_reported)
        program_time_spent(launch->kernel, spent - plan.time_reported);
    return launch->status;
}

cl_int launch_run(cl_event event, const struct launch_command *cmd)
{
    struct launch launch = {
        .event = event,
        .command = cmd,
        .kernel = cmd->kernel->description,
        .facts = { &cmd->range, cmd->arguments->block, cmd->arguments->extents, event->queue->device->units.count },
    };
    float_state saved = float_state_enter();
    cl_int status = run_range(&launch);
    float_state_leave(saved);
    return children_start(&launch.children, event, status);
}
