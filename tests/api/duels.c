/* The tuner's verdicts, on times that are made up. Real ones would depend on the machine's load. */
#include "support/test.h"

#include "compiler/driver/duel.c" /* NOLINT(bugprone-suspicious-include): the library exports none of it */

struct result {
    enum verdict verdict;
    unsigned challengers_laps;
};

/* `cost` is that of the work in the champion's code, by the lap. */
static struct result fight(double challengers_factor, double (*cost)(unsigned lap), unsigned first_lap)
{
    struct duel duel = { 0 };
    struct result result = { UNDECIDED };
    for (unsigned lap = first_lap; result.verdict == UNDECIDED; lap++) {
        EXPECT(lap < first_lap + 100);
        result.challengers_laps += duel.is_challengers_turn;
        double time = MILLISECONDS(100) * cost(lap) * (duel.is_challengers_turn ? challengers_factor : 1);
        result.verdict = duel_add_lap(&duel, (uint64_t)time, 1000);
    }
    return result;
}

static double even(unsigned lap)
{
    return 1 + lap % 3 * 0.01;
}

static double falling(unsigned lap)
{
    return 100.0 / (lap * lap + 1);
}

static double by_turns(unsigned lap)
{
    return lap % 2 ? 10 : 1;
}

static double every_third(unsigned lap)
{
    return lap % 3 ? 10 : 1;
}

static double one_hiccup(unsigned lap)
{
    return lap == 10 ? 20 : 1;
}

TEST(only_a_clear_gain_wins)
{
    EXPECT_EQ(fight(0.85, even, 0).verdict, CHALLENGER_WINS);
    EXPECT_EQ(fight(0.98, even, 0).verdict, CHALLENGER_LOSES);
}

TEST(large_differences_take_few_trials)
{
    EXPECT_EQ(fight(10, even, 0).challengers_laps, 2);
    EXPECT_EQ(fight(0.1, even, 0).challengers_laps, 3);
}

TEST(uneven_work_does_not_make_slower_code_win)
{
    double (*const costs[])(unsigned) = { falling, by_turns, every_third, one_hiccup };
    FOR(c, COUNT(costs))
        FOR(first_lap, 11) {
            trying("cost %zu from lap %zu", c, first_lap);
            EXPECT_EQ(fight(1.2, costs[c], first_lap).verdict, CHALLENGER_LOSES);
        }
}

TEST(one_hiccup_does_not_make_faster_code_lose)
{
    FOR(first_lap, 11)
        EXPECT_EQ(fight(0.8, one_hiccup, first_lap).verdict, CHALLENGER_WINS);
}
