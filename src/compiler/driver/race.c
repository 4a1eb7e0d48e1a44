#include "compiler/driver/race.h"
#include "compiler/driver/host.h"
#include "compiler/recipe/choices.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { PLAIN = 1 << MAX_RIVALS, USED_FOR_EACH_SPENT = 20, MOST_DOUBLINGS = 8 };

static struct race *create(const struct standings *standings, struct variant *champion)
{
    struct race *race = champion ? malloc(sizeof *race) : NULL;
    if (race)
        *race = (struct race){ *standings, champion, .runner = champion, .due = standings->untried ? 0 : NEVER_DUE };
    return race;
}

/* Returns whether it is at hand. */
static bool note_plain_code(struct standings *standings, const struct variants *variants)
{
    const struct variant *plain = variants_find_plain(variants, &standings->recipe);
    if (plain && plain->item_time)
        standings->plain_item_time = plain->item_time;
    return plain;
}

struct race *race_start(struct variant *model, bool has_rivals)
{
    struct standings standings = { model->recipe,
                                   { model->code.layout, model->proposals, model->cost },
                                   model->recipe };
    standings.untried = has_rivals ? PLAIN | ((1U << model->proposals.rival_count) - 1) : 0;
    note_plain_code(&standings, model->all);
    return create(&standings, model);
}

struct race *race_resume(struct variants *variants, const struct standings *standings)
{
    return create(standings, variants_get(variants, &standings->champion));
}

static struct variant *candidate(const struct race *race, uint32_t bit)
{
    struct variants *variants = race->champion->all;
    struct recipe recipe = race->standings.recipe;
    if (bit == PLAIN) {
        struct variant *plain = variants_find_plain(variants, &recipe);
        return plain ? plain : variants_get_plain(variants, &recipe, ALL_VALUES, false);
    }
    recipe.choices = race->standings.outcome.proposals.rivals[__builtin_ctz(bit)];
    return variants_get(variants, &recipe);
}

/* The wait doubles for each compilation that a process has started and not lived to judge. */
static uint64_t time_for_compilation(const struct race *race)
{
    const struct standings *standings = &race->standings;
    return USED_FOR_EACH_SPENT * (race->spent + (standings->outcome.cost << MIN(standings->attempts, MOST_DOUBLINGS)));
}

/* Plain code goes first, unless it has looked far slower. Then it goes last. */
static void pick_challenger(struct race *race)
{
    struct standings *standings = &race->standings;
    bool is_at_hand = note_plain_code(standings, race->champion->all);
    bool is_plain_next = standings->untried & PLAIN && (is_at_hand || standings->plain_item_time) &&
                         standings->plain_item_time < FAR_SLOWER * race->champion->item_time;
    race->due = !standings->untried ? NEVER_DUE : is_plain_next && is_at_hand ? 0 : time_for_compilation(race);
    if (race->used < race->due)
        return;
    race->tried = is_plain_next ? PLAIN : standings->untried & -standings->untried;
    race->duel = (struct duel){ 0 };
    race->challenger = candidate(race, race->tried);
    standings->attempts += race->due != 0;
    race->spent += race->due ? standings->outcome.cost : 0;
}

void race_drop_challenger(struct race *race)
{
    race->standings.untried &= ~race->tried;
    race->standings.attempts = 0;
    race->challenger = NULL;
    race->runner = race->champion;
    race->bout_time = 0;
}

static void tell_of(const struct variant *variant, enum news news)
{
    struct recipe taken = variant->recipe;
    taken.choices = variant->proposals.taken;
    host_tell(news, variant->all->kernel->name, &taken, 0);
}

static bool is_same_code(const struct variant *a, const struct variant *b)
{
    return a->recipe.tuned == b->recipe.tuned &&
           memcmp(&a->proposals.taken, &b->proposals.taken, sizeof a->proposals.taken) == 0;
}

static enum verdict judge(struct race *race, const struct lap *lap)
{
    if (is_same_code(race->champion, race->challenger))
        return CHALLENGER_LOSES;
    if (errands_compiling()) /* a compilation takes its core from a launch */
        duel_restart_round(&race->duel);
    else if (lap->selection->code == &race->runner->code)
        return duel_add_lap(&race->duel, lap->elapsed, lap->items);
    return UNDECIDED;
}

/* A winner that is one step from the old champion leaves its place to the next step that way. */
static void crown_challenger(struct race *race)
{
    struct choices *rivals = race->standings.outcome.proposals.rivals;
    if (race->tried != PLAIN && race->champion->recipe.tuned &&
        step_beyond(race->champion->proposals.taken, &rivals[__builtin_ctz(race->tried)]))
        race->tried = 0;
    race->champion = race->challenger;
    race->standings.champion = race->challenger->recipe;
}

static bool fight(struct race *race, const struct lap *lap, unsigned compute_units)
{
    if (lap->selection->code == &race->challenger->code && lap->elapsed)
        race->spent += lap->processor_time * MAX(1 - race->champion->item_time * lap->items / lap->elapsed, 0);
    enum verdict verdict = judge(race, lap);
    if (verdict == UNDECIDED) {
        race->runner = race->duel.is_challengers_turn ? race->challenger : race->champion;
        race->bout_time = errands_compiling() ? 0 : duel_bout_time(&race->duel) * compute_units;
        return false;
    }
    tell_of(race->challenger, verdict == CHALLENGER_WINS ? NEWS_Win : NEWS_Lose);
    if (verdict == CHALLENGER_WINS)
        crown_challenger(race);
    race_drop_challenger(race);
    return true;
}

bool race_advance(struct race *race, const struct lap *lap, unsigned compute_units)
{
    if (race->challenger)
        return race->challenger->state == MADE && fight(race, lap, compute_units);
    pick_challenger(race);
    return race->challenger && race->due;
}
