/* Finds out whether a challenger is faster than the champion, from the times of bouts that they run in turn.
 *
 * Work-items differ in cost, and hosts are noisy. So each of the challenger's bouts is compared with the champion's
 * on either side of it, and counts only if both agree; and a tie goes to the champion. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { FAR_SLOWER = 2 }; /* times as slow */

/* Zeroed, it is ready to start. Times are nanoseconds. */
struct duel {
    bool is_challengers_turn;
    unsigned rounds, close_rounds;
    int lead;                /* the challenger's */
    double before, trial;    /* for each work-item, in the champion's last bout and in the challenger's since */
    uint64_t elapsed, items; /* of the bout so far */
};

enum verdict { UNDECIDED, CHALLENGER_WINS, CHALLENGER_LOSES };

/* How long the present bout should last. */
uint64_t duel_bout_time(const struct duel *duel);

/* Takes a lap of the code whose turn it is. */
enum verdict duel_add_lap(struct duel *duel, uint64_t elapsed, uint64_t items);

/* Forgets the present round, which something else has slowed down. */
void duel_restart_round(struct duel *duel);
