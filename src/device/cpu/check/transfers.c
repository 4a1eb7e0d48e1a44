/* Copies, fills and maps in checked mode: whether their memory still exists, what they give a value, and what they
 * may race with. */
#include "core/check/history.h"
#include "core/memory.h"
#include "device/cpu/check/check.h"
#include "device/cpu/check/pages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

/* What a command reads, or what it writes. */
struct side {
    struct region region;
    const size_t *shape;
    bool writes;
    struct block *block; /* retained; NULL for memory that the host alone knows */
};

static size_t row_count(const struct side *side)
{
    return side->shape[0] ? side->shape[1] * side->shape[2] : 0;
}

static char *row_of(const struct side *side, size_t row)
{
    return region_row(&side->region, side->shape, row);
}

static size_t span_of(const struct side *side)
{
    return row_of(side, row_count(side) - 1) + side->shape[0] - side->region.data;
}

static struct side open_side(struct region region, const size_t shape[3], bool writes)
{
    struct side side = { region, shape, writes, region.mem ? region.mem->block : block_find(region.data) };
    if (region.mem) {
        object_retain(&side.block->base);
    } else if (side.block && (!block_is_shared(side.block) ||
                              !range_fits(region.data - side.block->data, span_of(&side), side.block->size))) {
        block_release(side.block); /* a mapped buffer is the host's memory for the while */
        side.block = NULL;
    }
    return side;
}

static bool exists(cl_event event, const struct side *side)
{
    bool is_hosts = !side->block || side->block->kind == BLOCK_HOSTS;
    bool is_there = true;
    if (is_hosts && !range_allows((uintptr_t)side->region.data, span_of(side), side->writes))
        for (size_t row = 0; is_there && row < row_count(side); row++)
            is_there = range_allows((uintptr_t)row_of(side, row), side->shape[0], side->writes);
    if (is_hosts ? is_there : !side->block->has_ended)
        return true;
    if (check_is_skipped(FAULT_LIFETIME, NULL))
        return !is_hosts;
    struct report report = { FAULT_LIFETIME };
    report_add(&report, "%s of %s in %s", side->writes ? "write" : "read",
               is_hosts ? "host memory that is unmapped or protected" : "freed shared memory", event->entry_point);
    if (report_is_new(hash_text((uintptr_t)event->context, report.text))) {
        report_add(&report, "\n  it is %zu bytes at address %p", span_of(side), side->region.data);
        report_send(&report, event->context);
    }
    return false;
}

static struct touch *touch_of(const struct side *side, struct touch *next)
{
    size_t most = MIN(row_count(side), MOST_RUNS);
    struct touch *touch = side->block ? malloc(sizeof *touch + most * sizeof *touch->runs) : NULL;
    if (!touch)
        return next;
    cl_mem mem = side->region.mem;
    *touch =
        (struct touch){ next, side->block->id, side->writes, .base = (uintptr_t)(mem ? mem->data : side->block->data) };
    (void)snprintf(touch->object, sizeof touch->object, "%s of %zu bytes",
                   !mem                   ? "a shared allocation"
                   : memory_is_image(mem) ? "an image"
                                          : "a buffer",
                   mem ? mem->size : side->block->size);
    for (size_t row = 0; row < row_count(side); row++) {
        uintptr_t begin = (uintptr_t)row_of(side, row);
        if (touch->run_count && touch->runs[touch->run_count - 1].end == begin)
            touch->runs[touch->run_count - 1].end += side->shape[0];
        else if (touch->run_count < most)
            touch->runs[touch->run_count++] = (struct run){ begin, begin + side->shape[0] };
    }
    return touch;
}

/* `from` may be NULL. */
static void pass_values(cl_event event, const struct side *from, const struct side *to)
{
    bool is_followed = from && from->block && from->block->unset;
    for (size_t row = 0, size = to->shape[0]; row < row_count(to); row++) {
        if (to->block)
            block_write(to->block, row_of(to, row), size,
                        is_followed ? block_settle(from->block, row_of(from, row), size) : NULL);
        else if (is_followed)
            block_report_spills(from->block, row_of(from, row), size, event->context, event->entry_point);
    }
}

static bool copy_can_run(cl_event event, const struct copy *copy)
{
    struct side from = open_side(copy->src, copy->shape, false), to = open_side(copy->dst, copy->shape, true);
    bool can_run = exists(event, &from) && exists(event, &to);
    if (can_run) {
        pass_values(event, &from, &to);
        /* To read or write a buffer in its own host memory is how a program says who has the latest contents. */
        if (copy->src.data != copy->dst.data)
            history_add(event, NULL, touch_of(&from, touch_of(&to, NULL)));
    }
    block_release(from.block);
    block_release(to.block);
    return can_run;
}

static bool fill_can_run(cl_event event, const struct fill *fill)
{
    struct side to = open_side(fill->dst, fill->shape, true);
    bool can_run = exists(event, &to);
    if (can_run) {
        pass_values(event, NULL, &to);
        history_add(event, NULL, touch_of(&to, NULL));
    }
    block_release(to.block);
    return can_run;
}

/* The host may touch the bytes from the map to the unmap, so each of the two counts as doing that. */
static void check_mapping(cl_event event, cl_mem mem, struct mapped mapped)
{
    size_t shape[3] = { mapped.size ? mapped.size : 1, 1, 1 };
    struct side side = open_side((struct region){ mem, mapped.data }, shape, mapped.flags != CL_MAP_READ);
    if (side.block && (mem || side.block->kind == BLOCK_COARSE)) {
        struct block_mapping mapping = { NULL, mapped.data, mapped.data + mapped.size, side.writes };
        if (mapped.size)
            block_map(side.block, mapping);
        else
            mapping = block_unmap(side.block, mapped.data);
        if (mapped.flags & CL_MAP_READ && side.block->unset)
            block_report_spills(side.block, mapped.data, mapped.size, event->context, event->entry_point);
        shape[0] = mapping.end - mapping.begin;
        side.writes = mapping.writes;
        /* Programs need not wait for the unmap of what they have only read. */
        if (mapped.size || side.writes)
            history_add(event, NULL, touch_of(&side, NULL));
    }
    block_release(side.block);
}

static bool is_empty(const size_t shape[3])
{
    return !shape[0] || !shape[1] || !shape[2];
}

bool check_transfer(cl_event event, const struct command *cmd)
{
    if (cmd->kind == COMMAND_COPY)
        return is_empty(cmd->copy.shape) || copy_can_run(event, &cmd->copy);
    if (cmd->kind == COMMAND_FILL)
        return is_empty(cmd->fill.shape) || fill_can_run(event, &cmd->fill);
    if (cmd->kind == COMMAND_NOTHING && cmd->mapped.data)
        check_mapping(event, (cl_mem)cmd->held, cmd->mapped);
    return true;
}
