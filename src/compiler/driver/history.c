#include "compiler/driver/history.h"
#include "compiler/driver/settings.h"
#include "compiler/support/job.h"

#include <stdlib.h>
#include <string.h>

struct recall {
    const struct variants *variants;
    struct history *history;
};

/* Races under other settings have other candidates. */
static cache_key key_for(const struct variants *variants)
{
    struct recipe forced;
    memset(&forced, 0, sizeof forced);
    forced.tuned = true;
    settings_apply(&forced);
    return cache_key_below(loader_key(variants->loader, variants->index, &forced), "races", sizeof "races");
}

static enum build_status read_job(struct job *job, void *data)
{
    const struct recall *recall = data;
    const struct variants *variants = recall->variants;
    struct bytes stored = cache_read(&job->arena, key_for(variants));
    struct history *history = recall->history;
    for (size_t i = 0; i < stored.size / sizeof *history->races && i < MOST_REMEMBERED; i++) {
        struct standings *next = &history->races[history->count];
        memcpy(next, (const char *)stored.data + i * sizeof *next, sizeof *next);
        history->count += cache_has(loader_key(variants->loader, variants->index, &next->champion));
    }
    return BUILD_OK;
}

struct history *history_read(const struct variants *variants)
{
    struct history *history = cache_has(key_for(variants)) ? calloc(1, sizeof *history) : NULL;
    if (history)
        job_run(read_job, &(struct recall){ variants, history }, NULL);
    return history;
}

/* If there are too many, the oldest that this process has not used are left out. */
void history_write(const struct variants *variants, const struct race *first)
{
    struct history history = { 0 };
    unsigned left = 0;
    errands_lock();
    for (const struct race *race = first; race; race = race->next)
        left++;
    for (const struct race *race = first; race && history.count < MOST_REMEMBERED; race = race->next, left--)
        if (history.count + left <= MOST_REMEMBERED || race->champion->state == MADE)
            history.races[history.count++] = race->standings;
    errands_unlock();
    cache_write(key_for(variants), (struct bytes){ history.races, history.count * sizeof *history.races });
}
