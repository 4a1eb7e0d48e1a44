#include "compiler/driver/duel.h"
#include "base/clock.h"

#include <sys/param.h>

#define SHORTEST_BOUT MILLISECONDS(1)
#define CLEAR_GAIN 0.95

enum { MOST_DOUBLINGS = 4, LEAD_TO_WIN = 3, LEAD_TO_LOSE = -2, MOST_ROUNDS = 8 };

/* Longer bouts tell more, and cost little once the challenger is known not to be far slower. */
uint64_t duel_bout_time(const struct duel *duel)
{
    return SHORTEST_BOUT << MIN(duel->close_rounds, MOST_DOUBLINGS);
}

static enum verdict end_round(struct duel *duel, double after)
{
    double at_worst = duel->trial / MIN(duel->before, after), at_best = duel->trial / MAX(duel->before, after);
    duel->lead += (at_worst < CLEAR_GAIN) - (at_best > CLEAR_GAIN);
    duel->close_rounds += at_best < FAR_SLOWER;
    duel->trial = 0;
    /* An uneven rhythm cannot fall into step with launches that are cheap and dear by turns. */
    duel->before = after;
    duel->is_challengers_turn = ++duel->rounds % 2 == 0;
    if (duel->lead >= LEAD_TO_WIN - (duel->rounds == MOST_ROUNDS))
        return CHALLENGER_WINS;
    return duel->lead <= LEAD_TO_LOSE || duel->rounds == MOST_ROUNDS ? CHALLENGER_LOSES : UNDECIDED;
}

enum verdict duel_add_lap(struct duel *duel, uint64_t elapsed, uint64_t items)
{
    duel->elapsed += elapsed;
    duel->items += items;
    if (duel->elapsed < duel_bout_time(duel) / 2)
        return UNDECIDED;
    double item_time = (double)duel->elapsed / duel->items;
    duel->elapsed = duel->items = 0;
    if (duel->trial)
        return end_round(duel, item_time);
    *(duel->is_challengers_turn ? &duel->trial : &duel->before) = item_time;
    duel->is_challengers_turn ^= true;
    return UNDECIDED;
}

void duel_restart_round(struct duel *duel)
{
    *duel = (struct duel){ .rounds = duel->rounds, .close_rounds = duel->close_rounds, .lead = duel->lead };
}
