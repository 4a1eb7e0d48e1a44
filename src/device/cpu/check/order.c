#include "device/cpu/check/order.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Of the running group. */
struct item_times {
    uint64_t fenced, acquired;
    uint64_t sub_group_barrier[2];
};

struct group_times {
    uint64_t start;
    uint64_t released;       /* for all its work-items */
    uint64_t *item_released; /* or NULL */
};

bool order_open(struct order *order, uint32_t most_items, uint32_t sub_group_size)
{
    order->most_items = most_items;
    order->sub_group_size = sub_group_size;
    order->items = calloc(most_items, sizeof *order->items);
    return order->items;
}

void order_close(struct order *order)
{
    for (size_t i = 0; i < order->group_count; i++)
        free(order->groups[i].item_released);
    free(order->groups);
    free(order->items);
}

static uint64_t tick(struct order *order)
{
    if (++order->now >> TIME_BITS)
        order->is_exhausted = true;
    return order->now;
}

static void add_group(struct order *order)
{
    if (order->group_count == order->group_capacity) {
        size_t capacity = MAX(2 * order->group_capacity, 64);
        struct group_times *groups = realloc(order->groups, capacity * sizeof *groups);
        if ((order->is_exhausted = !groups))
            return;
        order->groups = groups;
        order->group_capacity = capacity;
    }
    order->groups[order->group_count++] = (struct group_times){ order->group_start };
}

void order_start_group(struct order *order)
{
    order->group_start = order->barrier[false] = order->barrier[true] = tick(order);
    order->acquired_by_any = order->acquired_by_all = 0;
    order->has_fence = false;
    if (order->has_finer_sync)
        memset(order->items, 0, order->most_items * sizeof *order->items);
    if (!order->is_exhausted)
        add_group(order);
}

static void pass_fences(uint64_t times[2], uint32_t fences, uint64_t now)
{
    if (fences & FENCE_GLOBAL)
        times[false] = now;
    if (fences & FENCE_LOCAL)
        times[true] = now;
}

void order_barrier(struct order *order, uint32_t fences)
{
    pass_fences(order->barrier, order->has_fence ? FENCE_LOCAL | FENCE_GLOBAL : fences, tick(order));
    order->has_fence = false;
    order->acquired_by_all = order->acquired_by_any;
}

static uint32_t sub_group_begin(const struct order *order, uint32_t item)
{
    return item - item % order->sub_group_size;
}

static uint32_t sub_group_end(const struct order *order, uint32_t item)
{
    return MIN(sub_group_begin(order, item) + order->sub_group_size, order->most_items);
}

void order_sub_group_barrier(struct order *order, uint32_t item, uint32_t fences)
{
    uint32_t begin = sub_group_begin(order, item), end = sub_group_end(order, item);
    uint64_t now = tick(order), acquired = 0;
    for (uint32_t i = begin; i < end; i++)
        acquired = MAX(acquired, order->items[i].acquired);
    for (uint32_t i = begin; i < end; i++) {
        order->items[i].acquired = acquired;
        pass_fences(order->items[i].sub_group_barrier, fences, now);
    }
    order->has_finer_sync = true;
}

void order_fence(struct order *order, uint32_t item)
{
    order->items[item].fenced = tick(order);
    order->has_fence = true;
}

static void release_item(struct order *order, struct group_times *group, uint32_t item, uint64_t time)
{
    if (time <= group->released || time <= group->start)
        return;
    if (!group->item_released)
        group->item_released = calloc(order->most_items, sizeof *group->item_released);
    if (group->item_released)
        group->item_released[item] = MAX(group->item_released[item], time);
    else
        order->is_exhausted = true;
}

/* An atomic write publishes what precedes its work-item's last fence or barrier, and all else if it releases. */
static bool release(struct order *order, uint32_t item, bool releases_all, bool is_local)
{
    const struct item_times *times = &order->items[item];
    struct group_times *group = &order->groups[order->group_count - 1];
    uint64_t own = releases_all ? tick(order) : times->fenced, with_sub_group = times->sub_group_barrier[is_local];
    if (!is_local)
        group->released = order->barrier[false];
    release_item(order, group, item, own);
    for (uint32_t i = sub_group_begin(order, item); with_sub_group && i < sub_group_end(order, item); i++)
        release_item(order, group, i, with_sub_group);
    return MAX(own, with_sub_group) > group->start || (!is_local && group->released > group->start);
}

void order_atomic(struct order *order, uint32_t item, const struct check_site *site, uintptr_t address, bool is_local)
{
    uint64_t *published = &order->published[address / sizeof(uint32_t) % PUBLISHED_SLOTS];
    order->items[item].acquired = MAX(order->items[item].acquired, *published);
    order->acquired_by_any = MAX(order->acquired_by_any, *published);
    order->has_fence |= site->releases && !is_local;
    if (site->access & CHECK_WRITE && release(order, item, site->releases, is_local)) {
        *published = order->now;
        order->has_finer_sync = true;
    }
}

size_t order_group_at(const struct order *order, uint64_t time)
{
    size_t low = 0, high = order->group_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(order->groups[middle].start <= time ? &low : &high) = middle;
    }
    return low;
}

bool order_precedes(const struct order *order, struct cell access, uint32_t item, bool is_local)
{
    if (order_plainly_precedes(order, access, item, is_local))
        return true;
    const struct item_times *times = &order->items[item];
    if (access.time >= order->group_start && access.time < times->sub_group_barrier[is_local] &&
        sub_group_begin(order, access.item) == sub_group_begin(order, item))
        return true;
    if (access.time >= MAX(times->acquired, order->acquired_by_all))
        return false;
    const struct group_times *group = &order->groups[order_group_at(order, access.time)];
    return (!is_local && access.time < group->released) ||
           (group->item_released && access.time < group->item_released[access.item]);
}
