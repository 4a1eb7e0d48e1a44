#include "compiler/recipe/choices.h"

#include <sys/param.h>

static bool is_zero_or_power_of_two(unsigned number, unsigned most)
{
    return number <= most && powerof2(number);
}

bool is_valid_tile(struct choices choices)
{
    return is_zero_or_power_of_two(choices.lanes, MAX_LANES) && is_zero_or_power_of_two(choices.rows, MAX_ROWS) &&
           is_zero_or_power_of_two(choices.vectors, MAX_COPIES / MAX(choices.rows, 1));
}

static unsigned step_on(unsigned from, unsigned to)
{
    return from == 2 * to && to > 1 ? to / 2 : to == 2 * from ? 2 * to : to;
}

bool step_beyond(struct choices from, struct choices *to)
{
    struct choices next = *to;
    next.lanes = step_on(from.lanes, to->lanes);
    if (from.lanes == to->lanes) {
        next.vectors = step_on(from.vectors, to->vectors);
        next.rows = step_on(from.rows, to->rows);
    }
    bool is_new =
        next.lanes == to->lanes ? next.vectors != to->vectors || next.rows != to->rows : next.lanes >= NARROWEST_VECTOR;
    if (!is_new || !is_valid_tile(next))
        return false;
    *to = next;
    return true;
}
