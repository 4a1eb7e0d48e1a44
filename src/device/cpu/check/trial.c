/* Most launches have no fault, and their groups touch nothing that another writes. Such a launch gives the same result
 * in any order, so it is tried on all cores, with a checker for each. At the first sign of anything else the trial is
 * undone, and one thread runs the launch: reports come only from there, and so are the same in every run. */
#include "base/clock.h"
#include "core/kernel.h"
#include "core/ndrange.h"
#include "core/queue.h"
#include "device/cpu/check/footprint.h"
#include "device/cpu/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A shorter launch is not worth a trial, nor is one that takes less time than to copy what it may write. */
#define SHORTEST_LAUNCH MICROSECONDS(60)
enum { USUAL_ITEM_TIME = 50, BYTES_SAVED_PER_NANOSECOND = 2, BATCHES_PER_CHECKER = 16 };

struct trial {
    struct checker *checkers;
    size_t checker_count;
    uint64_t group_count, batch;
    _Atomic uint64_t next_group;
    atomic_bool has_failed;
    char **saved; /* for each of the first checker's objects that may be written, its bytes and their unset bits */
};

static bool is_saved(const struct memory_object *object)
{
    return object->role == ROLE_ARGUMENT && object->footprint && object->may_be_written;
}

/* Conflicts are found block by block, so all memory must be in one, and in no other. */
static bool has_plain_memory(const struct checker *checker, double nanoseconds)
{
    const struct kernel_description *kernel = checker->launch->kernel;
    uint64_t saved_size = 0;
    for (unsigned i = 0; i < kernel->arg_count; i++) {
        const struct memory_object *object = &checker->objects[FIRST_ARGUMENT_OBJECT + i];
        if (kernel->args[i].kind == ARG_PIPE || object->is_unbounded || object->is_doubtful)
            return false;
        saved_size += is_saved(object) ? object->size : 0;
    }
    for (const struct footprint *a = checker->footprints; a; a = a->next)
        for (const struct footprint *b = a->next; b; b = b->next)
            if (objects_may_overlap(&a->whole, &b->whole))
                return false;
    return (double)saved_size <= BYTES_SAVED_PER_NANOSECOND * nanoseconds && !checker->launch->command->inherited;
}

static bool save(struct trial *trial, const struct checker *checker)
{
    for (unsigned i = 0; i < checker->object_count; i++) {
        const struct memory_object *object = &checker->objects[i];
        if (!is_saved(object))
            continue;
        const char *unset = object->place.unset;
        if (!(trial->saved[i] = calloc(2, object->size)))
            return false;
        memcpy(trial->saved[i], (const char *)object->place.begin, object->size);
        if (unset && !is_all(unset, object->size, 0))
            memcpy(trial->saved[i] + object->size, unset, object->size);
    }
    return true;
}

/* Only what the trial wrote, since other commands may be writing the rest. */
static void restore(const struct memory_object *object, const struct marks *written, const char *saved)
{
    size_t first = object->place.begin - object->footprint->whole.place.begin, last = first + object->size;
    for (size_t begin, end = first; marks_next_run(written, &begin, &end) && begin < last;) {
        size_t offset = begin - first, size = MIN(end, last) - begin;
        memcpy((char *)object->place.begin + offset, saved + offset, size);
        if (object->place.unset)
            memcpy(object->place.unset + offset, saved + object->size + offset, size);
    }
}

/* Of any type: it never returns. */
static void leave_for_service(const struct box *box)
{
    leave_any_trial((struct checker *)box->services);
}

static bool open_checkers(struct trial *trial, const struct checker *model, const struct box *box, size_t count)
{
    while (trial->checker_count < count) {
        struct checker *checker = &trial->checkers[trial->checker_count++];
        if (!checker_open(checker, model->launch, model->code, box))
            return false;
        checker->trial_has_failed = &trial->has_failed;
#define X(result, name, ...) \
    checker->services.usual.name = (__typeof__(checker->services.usual.name))(void (*)(void))leave_for_service;
        KERNEL_SERVICES(X)
#undef X
    }
    return true;
}

static void run_checkers(void *context, struct chunk *chunk)
{
    struct trial *trial = context;
    for (uint64_t i = chunk->begin; i < chunk->end; i++)
        for (uint64_t first;
             !trial->has_failed && (first = atomic_fetch_add(&trial->next_group, trial->batch)) < trial->group_count;)
            for (uint64_t group = first; group < MIN(first + trial->batch, trial->group_count) && !trial->has_failed;
                 group++)
                run_group(&trial->checkers[i], group);
}

/* Gathers all footprints in the first checker's. Each checker has the same blocks in the same order. */
static bool merge(const struct trial *trial)
{
    bool is_free = true;
    for (size_t i = 1; i < trial->checker_count; i++)
        for (struct footprint *into = trial->checkers[0].footprints, *from = trial->checkers[i].footprints; into;
             into = into->next, from = from->next)
            is_free &= footprint_merge(into, from);
    return is_free;
}

static bool run(struct trial *trial, cl_device_id device)
{
    struct checker *first = &trial->checkers[0];
    note_launch_time(first, pool_split(device, trial->checker_count, UNKNOWN_TIME, run_checkers, trial));
    if (merge(trial) && !trial->has_failed && footprints_add_to_history(first))
        return true;
    for (unsigned i = 0; i < first->object_count; i++)
        for (unsigned kind = CHECK_WRITE; trial->saved[i] && kind < CHECK_ACCESS_KINDS; kind += CHECK_ATOMIC)
            restore(&first->objects[i], &first->objects[i].footprint->marks[kind], trial->saved[i]);
    first->launch->command->kernel->has_failed_trial = true;
    return false;
}

void note_launch_time(const struct checker *checker, uint64_t nanoseconds)
{
    checker->launch->command->kernel->checked_item_time = (float)nanoseconds / volume(checker->box.range.global_size);
}

bool trial_run(const struct checker *model, const struct box *box)
{
    cl_device_id device = model->launch->event->queue->device;
    uint64_t items = volume(box->range.global_size), groups = volume(box->range.group_count);
    size_t count = MIN(groups, device->units.count);
    cl_kernel kernel = model->launch->command->kernel;
    double expected = (double)items * (kernel->checked_item_time > 0 ? kernel->checked_item_time : USUAL_ITEM_TIME);
    if (count < 2 || kernel->has_failed_trial || expected < SHORTEST_LAUNCH || !has_plain_memory(model, expected))
        return false;
    struct trial trial = { aligned_alloc(_Alignof(struct checker), count * sizeof *model), .group_count = groups,
                           .batch = howmany(groups, count * BATCHES_PER_CHECKER),
                           .saved = calloc(model->object_count, sizeof *trial.saved) };
    bool is_done = trial.checkers && trial.saved && open_checkers(&trial, model, box, count) &&
                   save(&trial, &trial.checkers[0]) && run(&trial, device);
    for (size_t i = 0; i < trial.checker_count; i++)
        checker_close(&trial.checkers[i]);
    for (unsigned i = 0; trial.saved && i < model->object_count; i++)
        free(trial.saved[i]);
    free(trial.saved);
    free(trial.checkers);
    return is_done;
}
