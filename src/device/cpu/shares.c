#include "device/cpu/shares.h"

#include <sys/param.h>

/* What a dealt share holds in place of steps. */
static const struct span some_below = { 1, 0 }, none_below = { 2, 0 };

static bool is_dealt(struct span steps)
{
    return steps.begin > steps.end;
}

static bool has_steps(const struct share *share)
{
    struct span steps = share->steps;
    return is_dealt(steps) ? steps.begin == some_below.begin : steps.begin != steps.end;
}

/* Brings a dealt share up to date with its halves, and then those above it. Whoever writes looks again, so the last
 * word is true. Nobody asks the root. */
static void summarize(struct share *tree, unsigned index)
{
    for (bool changed = true; changed && index > ROOT_SHARE; index /= 2) {
        const struct share *halves = &tree[2 * (size_t)index];
        changed = false;
        for (bool some; (some = has_steps(&halves[0]) || has_steps(&halves[1])) != has_steps(&tree[index]);) {
            tree[index].steps = some ? some_below : none_below;
            changed = true;
        }
    }
}

unsigned shares_deal(struct share *tree, unsigned index, cl_uint unit, cl_uint width)
{
    struct share *whole = &tree[index], *halves = &tree[2 * (size_t)index];
    struct units low = { whole->units.first, whole->units.count / 2 };
    struct units high = { low.first + low.count, whole->units.count - low.count };
    bool is_high = unit >= high.first, takes_all = (is_high ? high : low).count >= width;
    uint64_t low_parts = !takes_all ? low.count : is_high ? 0 : whole->units.count;

    struct span steps = whole->steps;
    do {
        uint32_t middle = steps.begin + (steps.end - steps.begin) * low_parts / whole->units.count;
        halves[0] = (struct share){ (struct span){ steps.begin, middle }, low, whole->invitation, whole->job };
        halves[1] = (struct share){ (struct span){ middle, steps.end }, high, whole->invitation, whole->job };
    } while (!atomic_compare_exchange_weak(&whole->steps, &steps, steps.begin < steps.end ? some_below : none_below));
    return 2 * index + is_high;
}

bool shares_take(struct share *tree, unsigned own, double least, double most, struct span *chunk)
{
    struct span left = tree[own].steps;
    do {
        if (left.begin == left.end)
            return false;
        double count = left.end - left.begin, wanted = MAX(MAX(MIN(count / 4, most), least), 1);
        *chunk = (struct span){ left.begin, left.begin + (uint32_t)MIN(wanted, count) };
    } while (!atomic_compare_exchange_weak(&tree[own].steps, &left, ((struct span){ chunk->end, left.end })));
    if (chunk->end == left.end)
        summarize(tree, own / 2);
    return true;
}

bool shares_steal_from(struct share *tree, unsigned own, unsigned victim)
{
    for (struct span left = tree[victim].steps; left.begin < left.end;) {
        uint32_t middle = left.begin + (left.end - left.begin) / 2;
        if (!atomic_compare_exchange_weak(&tree[victim].steps, &left, ((struct span){ left.begin, middle })))
            continue;
        tree[own].steps = (struct span){ middle, left.end };
        if (left.end - middle > 1) /* a single step is taken at once */
            summarize(tree, own / 2);
        if (middle == left.begin)
            summarize(tree, victim / 2);
        return true;
    }
    return false;
}

/* The smallest subtree beside the caller's that has steps, or zero. Its units share the most caches with the caller's.
 */
static unsigned nearest_with_steps(const struct share *tree, unsigned own)
{
    for (unsigned index = own; index > ROOT_SHARE; index /= 2)
        if (has_steps(&tree[index ^ 1]))
            return index ^ 1;
    return 0;
}

bool shares_steal_nearby(struct share *tree, unsigned own)
{
    for (unsigned victim; (victim = nearest_with_steps(tree, own));) {
        /* Each thief prefers other turns on the way down, so that thieves spread out. */
        for (unsigned turns = own; is_dealt(tree[victim].steps) && has_steps(&tree[victim]); turns /= 2) {
            victim = 2 * victim + turns % 2;
            victim ^= !has_steps(&tree[victim]);
        }
        if (shares_steal_from(tree, own, victim))
            return true;
        summarize(tree, victim / 2); /* whoever emptied it may not be running */
    }
    return false;
}
