/* A kernel first runs in plain code, which is quick to make and fits most launches, while we watch which values stay
 * the same. Once that has used enough time, or soon will have, an errand makes tuned code that assumes those values,
 * and so starts a race. A launch that fits no race runs plain code again. A brief kernel with a long launch starts
 * in tuned code, which then takes little longer to make. */
#include "compiler/driver/tuner.h"
#include "base/clock.h"
#include "compiler/driver/history.h"
#include "compiler/driver/settings.h"
#include "compiler/driver/shuffle.h"

#include <stdlib.h>
#include <sys/param.h>

#define HOT_TIME MILLISECONDS(8)
#define ALLOWANCE MILLISECONDS(100)
#define TELLING_LAP MILLISECONDS(1)  /* a shorter one says little of the rest of its launch */
#define SHORTEST_LEG MILLISECONDS(2) /* long against what it costs for all threads to meet */

enum { TUNED_COSTS_PLAIN = 2, LEGS_PER_DOUBLING = 8, MOST_TUNED_FIRST = 3 };

void tuner_free(struct tuner *tuner)
{
    for (struct race *race = tuner->races, *next; race; race = next) {
        next = race->next;
        free(race);
    }
    free(tuner->first_launch);
    variants_free(&tuner->variants);
}

static struct race *find_race(const struct tuner *tuner, const struct recipe *launch)
{
    for (struct race *race = tuner->races; race; race = race->next) {
        const struct standings *standings = &race->standings;
        const struct variant *champion = race->champion;
        if (recipe_fits(&standings->recipe, &standings->outcome.layout, launch) &&
            (champion->recipe.tuned    ? champion->state != HOPELESS
             : champion->state == MADE ? variant_fits(champion, launch)
                                       : recipe_fits(&champion->recipe, NULL, launch)))
            return race;
    }
    return NULL;
}

static void add_race(struct tuner *tuner, struct race *race)
{
    struct race *_Atomic *end = &tuner->races;
    while (*end)
        end = &(*end)->next;
    *end = race;
}

/* The errand */

static void write_news(struct tuner *tuner)
{
    if (!tuner->has_news)
        return;
    tuner->has_news = false;
    errands_unlock();
    history_write(&tuner->variants, tuner->races);
    errands_lock();
}

static void start_race(struct tuner *tuner, struct variant *model)
{
    bool is_measured = settings_get()->policy == WHEN_HOT;
    for (const struct race *race = tuner->races; race; race = race->next)
        if (recipe_equals(&race->standings.recipe, &model->recipe))
            return;
    add_race(tuner, race_start(model, is_measured && !settings_get()->choices.lanes));
    tuner->has_news |= is_measured;
}

static void tune(struct errand *errand)
{
    struct tuner *tuner = (struct tuner *)((char *)errand - offsetof(struct tuner, errand));
    errands_lock();
    write_news(tuner);
    if (tuner->model) {
        if (variant_make(tuner->model))
            start_race(tuner, tuner->model);
        tuner->model_cost = tuner->model->cost;
        tuner->model = NULL;
        tuner->is_overdue = false;
        tuner->used = tuner->due = 0;
    } else if (tuner->waiting) {
        if (tuner->waiting->challenger && !variant_make(tuner->waiting->challenger)) {
            race_drop_challenger(tuner->waiting);
            tuner->has_news = true;
        }
        tuner->waiting = NULL;
    }
    write_news(tuner);
    errands_unlock();
}

/* Steady values */

/* Needs the lock, and opens it meanwhile. Returns false when out of memory. */
static bool begin(struct tuner *tuner, const struct recipe *launch)
{
    if (tuner->has_begun)
        return true;
    errands_unlock();
    struct history *history = settings_get()->policy == WHEN_HOT ? history_read(&tuner->variants) : NULL;
    errands_lock();
    if (!tuner->has_begun && (tuner->first_launch = malloc(sizeof *launch))) {
        *tuner->first_launch = *launch;
        tuner->steady_args = launch->known_args;
        tuner->steady_range = launch->known_range;
        tuner->errand = (struct errand){ tune, tuner->variants.owner };
        FOR(i, history ? history->count : 0)
            add_race(tuner, race_resume(&tuner->variants, &history->races[i]));
        tuner->is_overdue = history && !history->count;
        tuner->has_begun = true;
    }
    free(history);
    return tuner->has_begun;
}

/* Returns whether a value has changed for the first time. */
static bool watch(struct tuner *tuner, const struct recipe *launch)
{
    struct value_set shared = recipe_shared_values(tuner->first_launch, launch);
    if (!(tuner->steady_args & ~shared.args) && !(tuner->steady_range & ~shared.range))
        return false;
    tuner->steady_args &= shared.args;
    tuner->steady_range &= shared.range;
    return true;
}

/* Formats are few, and matter much, so they are assumed even if they change. */
static struct value_set values_to_assume(struct tuner *tuner, const struct recipe *launch)
{
    watch(tuner, launch);
    return (struct value_set){ tuner->steady_args | format_args(tuner->variants.kernel), tuner->steady_range };
}

static struct variant *get_model(struct tuner *tuner, const struct recipe *launch)
{
    struct recipe recipe;
    recipe_for_tuned(&recipe, launch,
                     tuner->model_count < MOST_SPECIALIZED ? values_to_assume(tuner, launch) : NO_VALUES);
    settings_apply(&recipe);
    const struct variant *newest = tuner->variants.first;
    struct variant *model = variants_get(&tuner->variants, &recipe);
    tuner->model_count += tuner->variants.first != newest;
    return model;
}

static void start_tuning(struct tuner *tuner, const struct recipe *launch)
{
    struct variant *model = tuner->model ? tuner->model : get_model(tuner, launch);
    if (model && model->state == UNMADE) {
        tuner->has_news |= !tuner->model && !tuner->races; /* an empty history */
        tuner->model = model;
    }
    if (tuner->model)
        errand_post(&tuner->errand, false);
    else
        tuner->used = 0;
}

/* Selecting */

/* Threads idle at the end of each leg, so legs grow while we wait for something that may take any time. */
static uint64_t leg_time(uint64_t used, uint64_t due, unsigned compute_units)
{
    return MAX(SHORTEST_LEG * compute_units, used < due ? due - used : (used - due) / LEGS_PER_DOUBLING);
}

static struct selection select_in_race(struct race *race, const struct recipe *launch, unsigned compute_units)
{
    const struct variant *runner = race->runner, *champion = race->champion;
    struct selection selection = { runner == champion || variant_fits(runner, launch) ? &runner->code
                                                                                      : &champion->code };
    uint64_t due = race->due, bout_time = race->bout_time;
    if (due != NEVER_DUE) {
        selection.race = race;
        selection.leg_time = bout_time ? bout_time : leg_time(race->used, due, compute_units);
    }
    return selection;
}

static struct selection select_plain(struct tuner *tuner, const struct variant *plain, const struct recipe *launch,
                                     unsigned compute_units)
{
    struct selection selection = { plain ? &plain->code : NULL, .is_novel = watch(tuner, launch) };
    if (settings_get()->policy == WHEN_HOT)
        selection.leg_time = leg_time(tuner->used, tuner->due, compute_units);
    return selection;
}

/* Gives no code if it would have to wait. */
static struct selection select_at_hand(struct tuner *tuner, const struct recipe *launch, unsigned compute_units)
{
    enum policy policy = settings_get()->policy;
    if (!tuner->has_begun || policy == SHUFFLE)
        return (struct selection){ 0 };
    struct race *race = find_race(tuner, launch);
    if (race && race->champion->state == MADE)
        return select_in_race(race, launch, compute_units);
    bool may_be_plain = !race && policy != ALWAYS;
    return select_plain(tuner, may_be_plain ? variants_find_plain(&tuner->variants, launch) : NULL, launch,
                        compute_units);
}

/* Each race that does not fit, from whichever process, shows that values change. Plain code would outlast that. */
static bool starts_tuned(const struct tuner *tuner, const struct recipe *launch, const struct launch_facts *facts)
{
    const struct kernel_description *kernel = tuner->variants.kernel;
    unsigned races = 0;
    for (const struct race *race = tuner->races; race; race = race->next)
        races++;
    return settings_get()->policy == WHEN_HOT && kernel->is_brief && !format_args(kernel) &&
           looks_long(kernel, facts) && races < MOST_TUNED_FIRST && !variants_find_plain(&tuner->variants, launch);
}

static struct variant *make_tuned(struct tuner *tuner, const struct recipe *launch)
{
    const struct race *race = find_race(tuner, launch);
    if (race)
        return race->champion;
    struct variant *model = variant_make(get_model(tuner, launch));
    if (model)
        start_race(tuner, model);
    if (tuner->has_news)
        errand_post(&tuner->errand, false);
    return model;
}

static struct variant *get_plain(struct tuner *tuner, const struct recipe *launch)
{
    struct variant *plain = variants_find_plain(&tuner->variants, launch);
    if (plain)
        return plain;
    bool adapts = settings_get()->policy == WHEN_HOT;
    return variants_get_plain(&tuner->variants, launch, adapts ? values_to_assume(tuner, launch) : NO_VALUES, adapts);
}

static struct selection make_and_select(struct tuner *tuner, const struct recipe *launch,
                                        const struct launch_facts *facts)
{
    enum policy policy = settings_get()->policy;
    if (policy == SHUFFLE)
        return shuffle_select(&tuner->variants, launch, make_tuned(tuner, launch), &tuner->dice);
    if (policy == ALWAYS || starts_tuned(tuner, launch, facts))
        make_tuned(tuner, launch);
    struct race *race = find_race(tuner, launch);
    if (!race || !variant_make(race->champion)) {
        struct variant *plain = variant_make_plain(get_plain(tuner, launch));
        if (!(race = find_race(tuner, launch)) || race->champion->state != MADE)
            return select_plain(tuner, plain, launch, facts->compute_units);
    }
    return select_in_race(race, launch, facts->compute_units);
}

struct selection tuner_select(struct tuner *tuner, const struct launch_facts *facts)
{
    struct recipe launch;
    recipe_of_launch(&launch, tuner->variants.kernel, facts);
    struct selection selection = select_at_hand(tuner, &launch, facts->compute_units);
    if (selection.code)
        return selection;
    uint64_t start = clock_now();
    errands_lock();
    if (begin(tuner, &launch))
        selection = make_and_select(tuner, &launch, facts);
    errands_unlock();
    selection.is_novel = true;
    selection.waited = clock_now() - start;
    return selection;
}

void tuner_prepare(struct tuner *tuner, const struct launch_facts *facts)
{
    if (tuner->has_begun || settings_get()->policy > NEVER)
        return;
    struct recipe launch;
    recipe_of_launch(&launch, tuner->variants.kernel, facts);
    errands_lock();
    if (begin(tuner, &launch)) {
        const struct race *race = find_race(tuner, &launch);
        struct variant *first =
            race ? race->champion : (starts_tuned(tuner, &launch, facts) ? get_model : get_plain)(tuner, &launch);
        if (first && first->state == UNMADE)
            errand_post(&first->making, true);
    }
    errands_unlock();
}

/* Timing */

static void advance_race(struct tuner *tuner, struct race *race, const struct lap *lap, unsigned compute_units)
{
    tuner->has_news |= race_advance(race, lap, compute_units);
    if (!tuner->waiting && race->challenger && race->challenger->state != MADE)
        tuner->waiting = race;
    if (tuner->has_news || tuner->waiting)
        errand_post(&tuner->errand, false);
}

/* Tuning slows the launches beside it, so a kernel must first have used as much time as that will take. One that
 * leaves a core idle gets an allowance, which kernels that run by turns share. */
static uint64_t time_before_tuning(struct tuner *tuner, const struct variant *plain, const struct launch_facts *facts,
                                   const struct lap *lap)
{
    if (tuner->used <= lap->processor_time)
        tuner->used_by_all_before = facts->used_by_all;
    double share = MIN(tuner->used / MAX((double)facts->used_by_all - tuner->used_by_all_before, 1), 1);
    double cost = MAX(tuner->model_cost, TUNED_COSTS_PLAIN * plain->cost);
    bool leaves_a_core = lap->processor_time <= (facts->compute_units - 1) * lap->elapsed && !errands_compiling();
    double allowance = leaves_a_core && !plain->code.layout.is_final ? ALLOWANCE * share : 0;
    bool is_sure_to_pay = tuner->is_overdue || (plain->code.layout.is_draft && tuner->variants.kernel->is_brief);
    return HOT_TIME + (is_sure_to_pay ? 0 : MAX(cost - allowance, 0));
}

static void time_plain_code(struct tuner *tuner, const struct launch_facts *facts, const struct lap *lap)
{
    /* One lap may have been held up, so go by the best of several. */
    const struct variant *plain = (const struct variant *)lap->selection->code;
    bool can_foresee = tuner->used && lap->processor_time >= TELLING_LAP;
    double ahead = can_foresee ? (double)plain->item_time * facts->compute_units * lap->items_left : 0;
    uint64_t used = tuner->used += lap->processor_time, due = tuner->due = time_before_tuning(tuner, plain, facts, lap);
    if (used + ahead < due)
        return;
    struct recipe launch;
    recipe_of_launch(&launch, tuner->variants.kernel, facts);
    errands_lock();
    if (!find_race(tuner, &launch))
        start_tuning(tuner, &launch);
    errands_unlock();
}

void tuner_report_lap(struct tuner *tuner, const struct launch_facts *facts, const struct lap *lap)
{
    struct variant *variant = (struct variant *)lap->selection->code;
    float item_time = (float)lap->elapsed / lap->items;
    if (!variant->item_time || item_time < variant->item_time)
        variant->item_time = item_time;

    struct race *race = lap->selection->race;
    if (!race) {
        time_plain_code(tuner, facts, lap);
    } else if ((race->used += lap->processor_time) >= race->due) {
        errands_lock();
        advance_race(tuner, race, lap, facts->compute_units);
        errands_unlock();
    }
}
