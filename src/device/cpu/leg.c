/* A leg is cut into a grid of pieces, numbered in row-major order, for the pool to share out. A piece is a work-group
 * or, for code that ignores groups, a tile or a band of rows, of which one call can run many. */
#include "device/cpu/leg.h"
#include "base/clock.h"
#include "core/kernel.h"
#include "core/ndrange.h"
#include "core/queue.h"
#include "core/trace.h"
#include "device/cpu/check/check.h"
#include "device/cpu/float_state.h"
#include "device/cpu/services.h"
#include "device/cpu/tally.h"
#include "device/cpu/thread.h"

#include <sys/param.h>

#define NO_ARENA "there is not enough memory for a kernel's private and local variables"

enum { MAX_BOX_ITEMS = 1 << 29, BANDS_PER_UNIT = 16, TILES_DEEP = 8 };

static const struct kernel_services services = {
#define X(result, name, ...) .name = service_##name,
    KERNEL_SERVICES(X)
#undef X
};

static bool can_merge(const struct kernel_code *code)
{
    return code->layout.ignores_groups && !code->layout.keeps_items;
}

static uint64_t count_pieces(uint64_t size, uint64_t piece)
{
    return size <= piece ? 1 : (size - 1) / piece + 1;
}

void leg_cut(struct leg *leg)
{
    const uint64_t *size = leg->size;
    const uint32_t *tile = leg->code->layout.tile;
    leg->pieces_done = 0;
    if (!can_merge(leg->code)) {
        for (int d = 0; d < 3; d++) {
            leg->piece_size[d] = leg->launch->facts.range->local_size[d];
            leg->piece_count[d] = count_pieces(size[d], leg->piece_size[d]);
        }
        return;
    }
    unsigned axis = leg->code->layout.axis;
    uint64_t lines = 1, line_items = size[axis];
    for (unsigned d = 0; d < 3; d++) {
        /* Rows shorter than a tile may share vectors, and then this many of them fill whole ones. */
        leg->piece_size[d] = d == 1 && !axis && size[0] < tile[0] ? tile[0] * tile[1] : tile[d];
        leg->piece_count[d] = count_pieces(size[d], leg->piece_size[d]);
        lines *= d == axis ? 1 : leg->piece_count[d];
        line_items *= d == axis ? 1 : leg->piece_size[d];
    }
    /* Pieces are numbered along dimension 0, so in another one they must be long by themselves. */
    bool is_whole = lines >= BANDS_PER_UNIT * leg->launch->facts.compute_units && size[axis] < MAX_BOX_ITEMS &&
                    line_items < MAX_BOX_ITEMS;
    leg->piece_size[axis] = is_whole ? size[axis] : axis ? MIN(TILES_DEEP * tile[axis], size[axis]) : tile[axis];
    leg->piece_count[axis] = count_pieces(size[axis], leg->piece_size[axis]);
}

/* Legs follow the order of the groups, which some kernels wait on. Code may take a short row to be whole. */
static int dimension_of_legs(const struct launch *launch)
{
    const struct ndrange *range = launch->facts.range;
    bool has_short_rows =
        range->global_size[0] < launch->kernel->sub_group_size && range->global_size[1] * range->global_size[2] > 1;
    return range->group_count[2] > 1 ? 2 : range->group_count[1] > 1 || has_short_rows ? 1 : 0;
}

void leg_shorten(struct leg *leg, double items, uint64_t least_pieces)
{
    int d = dimension_of_legs(leg->launch);
    uint64_t size = leg->size[d], group = leg->launch->facts.range->local_size[d];
    double share = MAX(items / volume(leg->size), (double)least_pieces / volume(leg->piece_count));
    if (share > 0.5)
        return;
    /* Doubling keeps whole groups, and soon gives whole tiles. */
    uint64_t length = group, tile = can_merge(leg->code) ? leg->code->layout.tile[d] : 1;
    while (length < size / 2 && (length < share * size || (least_pieces && length % tile)))
        length *= 2;
    if (length < size && size - length >= length / 2) {
        leg->size[d] = length;
        leg_cut(leg);
    }
}

bool leg_advance(struct leg *leg)
{
    const struct ndrange *range = leg->launch->facts.range;
    int d = dimension_of_legs(leg->launch);
    leg->start[d] += leg->size[d];
    leg->size[d] = range->global_size[d] - leg->start[d];
    if (!leg->size[d])
        return false;
    leg->first_group[d] = leg->start[d] / range->local_size[d];
    return true;
}

static size_t private_size_of(const struct launch *launch, const struct code_layout *layout)
{
    const uint64_t *group = launch->facts.range->local_size;
    return code_private_size(layout, (uint32_t[]){ group[0], group[1], group[2] });
}

/* The system would promise each thread its share, and then kill the host. */
bool leg_fits_in_memory(const struct leg *leg)
{
    cl_device_id device = leg->launch->event->queue->device;
    uint64_t threads = MIN(volume(leg->piece_count), device->units.count);
    return private_size_of(leg->launch, &leg->code->layout) * threads <= device->hardware->memory_size ||
           launch_fail(leg->launch, NO_ARENA);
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
        return launch_fail(launch, NO_ARENA);
    tallies_open(box, layout, arena);
    box->local_begin = arena + tally_size;
    box->local_args = box->local_begin + layout->local_size;
    box->local_end = box->private_begin = box->local_begin + local_size;
    box->private_end = box->private_begin + private_size;
    return true;
}

/* Makes the box cover `count` pieces from the one at `index` on, in one dimension. */
static inline void place(struct box *box, const struct leg *leg, int d, uint64_t index, uint64_t count)
{
    uint64_t start = index * leg->piece_size[d];
    box->group_id[d] = leg->first_group[d] + index;
    box->origin[d] = box->range.offset[d] + leg->start[d] + start;
    box->size[d] = MIN(count * leg->piece_size[d], leg->size[d] - start);
}

static void locate(const struct leg *leg, uint64_t piece, uint64_t index[3])
{
    for (int d = 0; d < 3; d++) {
        index[d] = piece;
        piece = piece ? piece / leg->piece_count[d] : 0;
        index[d] -= piece * leg->piece_count[d];
    }
}

static void run_groups(const struct leg *leg, struct box *box, uint64_t begin, uint64_t end)
{
    kernel_entry *entry = leg->code->entry;
    const void *args = leg->launch->facts.args;
    uint64_t index[3];
    locate(leg, begin, index);
    for (uint64_t left = end - begin; left;) {
        uint64_t row_end = index[0] + MIN(left, leg->piece_count[0] - index[0]);
        left -= row_end - index[0];
        place(box, leg, 1, index[1], 1);
        place(box, leg, 2, index[2], 1);
        for (uint64_t x = index[0]; x < row_end; x++) {
            place(box, leg, 0, x, 1);
            entry(args, box);
        }
        index[0] = 0;
        if (++index[1] == leg->piece_count[1]) {
            index[1] = 0;
            index[2]++;
        }
    }
}

/* Each call takes the rest of a row, or as many whole rows or whole planes as there are. */
static void run_merged(const struct leg *leg, struct box *box, uint64_t begin, uint64_t end)
{
    uint64_t most = MAX_BOX_ITEMS / (uint32_t)volume(leg->piece_size);
    while (begin < end) {
        uint64_t index[3], left = MIN(end - begin, most), taken = 1;
        locate(leg, begin, index);
        for (int d = 0; d < 3; d++) {
            uint64_t count = MIN(left, leg->piece_count[d] - index[d]);
            place(box, leg, d, index[d], count);
            taken *= count;
            left = left > count && index[d] == 0 ? left / MAX(count, 1) : 1;
        }
        leg->code->entry(leg->launch->facts.args, box);
        begin += taken;
    }
}

static void run_span(const struct leg *leg, struct box *box, uint64_t begin, uint64_t end)
{
    uint64_t start = trace_is_on ? clock_now() : 0;
    bool flushes = leg->launch->kernel->flushes_denormals;
    float_state saved = flushes ? float_state_flush_denormals() : (float_state){ 0 };
    if (leg->code->layout.checked_objects)
        check_launch(leg->launch, leg->code, box);
    else
        (can_merge(leg->code) ? run_merged : run_groups)(leg, box, begin, end);
    if (flushes)
        float_state_leave(saved);
    if (start)
        trace_work("work-items", leg->launch->kernel->name, start);
}

bool leg_run_briefly(struct leg *leg)
{
    struct box box;
    if (!prepare_box(&box, leg->launch, &leg->code->layout, volume(leg->size)))
        return true;
    uint64_t count = volume(leg->piece_count), start = clock_coarse();
    bool is_brief = true;
    for (uint64_t end = 1; is_brief && leg->pieces_done < count; end = MIN(4 * end, count)) {
        run_span(leg, &box, leg->pieces_done, end);
        leg->pieces_done = end;
        is_brief = clock_coarse() == start;
    }
    tallies_close(&box, &leg->code->layout, leg->launch->command->arguments);
    return is_brief;
}

void leg_run_pieces(void *context, struct chunk *chunk)
{
    const struct leg *leg = context;
    struct box box;
    if (leg->launch->status != CL_COMPLETE ||
        !prepare_box(&box, leg->launch, &leg->code->layout, chunk->expected * volume(leg->piece_size)))
        return;
    do
        run_span(leg, &box, leg->pieces_done + chunk->begin, leg->pieces_done + chunk->end);
    while (leg->launch->status == CL_COMPLETE && pool_next(chunk));
    tallies_close(&box, &leg->code->layout, leg->launch->command->arguments);
}
