/* Where the tuner looks next, once a rival has won. */
#include "support/test.h"

#include "compiler/recipe/choices.c" /* NOLINT(bugprone-suspicious-include): the library exports none of it */

TEST(a_winning_step_is_taken_again_while_there_is_room)
{
    static const struct {
        struct choices from, winner, next;
    } cases[] = {
        { { 16, 1, 8 }, { 16, 1, 4 }, { 16, 1, 2 } },
        { { 16, 2, 1 }, { 16, 4, 1 }, { 16, 8, 1 } },
        { { 16, 2, 1 }, { 8 }, { 4 } },
        { { 16, 1, 1 }, { 32 }, { 64 } },
        { { 16, 2, 1 }, { 16, 1, 1 } },
        { { 16, 2, 4 }, { 16, 4, 4 } },
        { { 8, 2, 1 }, { 4 } },
        { { 32, 1, 1 }, { 64 } },
        { { 16, 2, 1 }, { 1, 4 } },
        { { 16, 2, 1 }, { 16, 2, 1, .hints = REFUSED } },
    };
    FOR(i, COUNT(cases)) {
        struct choices found = cases[i].winner;
        trying("case %zu", i);
        EXPECT_EQ(step_beyond(cases[i].from, &found), cases[i].next.lanes != 0);
        EXPECT(memcmp(&found, cases[i].next.lanes ? &cases[i].next : &cases[i].winner, sizeof found) == 0);
    }
}
