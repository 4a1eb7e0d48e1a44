#include "core/check/history.h"
#include "core/log.h"
#include "core/queue.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

struct record {
    uint64_t submitted;
    const char *entry_point;
    char kernel[128]; /* or empty */
    struct touch *touches;
};

/* All under checks_lock. */
static struct record records[REMEMBERED_COMMANDS]; /* by their numbers, in a ring */
static uint64_t record_count;
static struct past host, signals;

/* Later commands have taken the places of those that are no longer remembered. */
static void bring_up_to_date(struct past *past)
{
    if (record_count - past->end >= REMEMBERED_COMMANDS)
        *past = (struct past){ record_count };
    for (; past->end < record_count; past->end++)
        past->bits[past->end % REMEMBERED_COMMANDS / 64] &= ~((uint64_t)1 << past->end % 64);
}

static void join(struct past *past, const struct past *other)
{
    struct past more = *other;
    bring_up_to_date(past);
    bring_up_to_date(&more);
    for (size_t i = 0; i < COUNT_OF(past->bits); i++)
        past->bits[i] |= more.bits[i];
}

static void join_locking(struct past *past, const struct past *other)
{
    checks_lock();
    join(past, other);
    checks_unlock();
}

static bool holds(const struct past *past, size_t place)
{
    return past->bits[place / 64] >> place % 64 & 1;
}

void history_reveal(const struct past *past)
{
    join_locking(&host, past);
}

void history_submit(cl_event event)
{
    static uint64_t submissions;
    event->entry_point = log_entry_point();
    checks_lock();
    event->submitted = ++submissions;
    event->past = host;
    checks_unlock();
}

void history_follow(cl_event event, cl_event predecessor)
{
    join_locking(&event->past, &predecessor->past);
}

void history_start(cl_event event)
{
    cl_command_queue queue = event->queue;
    bool follows_all = event->follows_all || !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    checks_lock();
    join(&event->past, follows_all ? &queue->finished : &queue->before_barriers);
    if (event->command.kind == COMMAND_SIGNAL)
        join(&signals, &event->past);
    if (event->command.kind == COMMAND_NATIVE)
        join(&host, &event->past);
    checks_unlock();
}

void history_finish(cl_event event)
{
    checks_lock();
    if (event->command.kind == COMMAND_WAIT)
        join(&event->past, &signals);
    join(&event->queue->finished, &event->past);
    if (event->type == CL_COMMAND_BARRIER)
        join(&event->queue->before_barriers, &event->past);
    checks_unlock();
}

/* The first address at which two touches conflict, or zero. */
static uintptr_t find_conflict(const struct touch *a, const struct touch *b)
{
    if (a->block != b->block || !(a->writes || b->writes) || (a->is_atomic && b->is_atomic))
        return 0;
    for (unsigned i = 0, j = 0; i < a->run_count && j < b->run_count;) {
        if (a->runs[i].end <= b->runs[j].begin)
            i++;
        else if (b->runs[j].end <= a->runs[i].begin)
            j++;
        else
            return MAX(a->runs[i].begin, b->runs[j].begin);
    }
    return 0;
}

/* Returns a number for what it has shown, but for the address. */
static uint64_t show(struct report *report, const struct record *record, const struct touch *touch, uintptr_t address)
{
    report_add(report, "\n  %s", record->entry_point);
    if (*record->kernel)
        report_add(report, " of kernel '%s'", record->kernel);
    report_add(report, " %s offset %" PRIdPTR " of %s%s", touch->writes ? "writes" : "reads",
               (intptr_t)(address - touch->base), touch->object, touch->place.text ? ", as in" : "");
    report_add_place(report, touch->place);
    return hash_text(hash_text(hash_text(touch->writes, record->entry_point), record->kernel), touch->place.text);
}

static bool is_skipped(enum fault fault, const struct record *record)
{
    return check_is_skipped(fault, *record->kernel ? record->kernel : NULL);
}

/* Returns a number for the race that it describes, or zero if there is none. */
static uint64_t describe_race(struct report *report, const struct record *a, const struct record *b)
{
    const struct record *first = a->submitted < b->submitted ? a : b, *second = first == a ? b : a;
    for (const struct touch *x = first->touches; x; x = x->next) {
        for (const struct touch *y = second->touches; y; y = y->next) {
            uintptr_t address = find_conflict(x, y);
            if (!address || is_skipped(FAULT_COMMAND_RACE, a) || is_skipped(FAULT_COMMAND_RACE, b))
                continue;
            *report = (struct report){ FAULT_COMMAND_RACE };
            report_add(report, "data race between two commands, which no event or queue orders");
            uint64_t key = show(report, first, x, address);
            return (key + show(report, second, y, address)) | 1;
        }
    }
    return 0;
}

/* Call with the lock. Goes on from `*place`, among the commands that are not in the past. */
static uint64_t next_race(struct report *report, size_t *place, struct past *past, const struct record *record)
{
    uint64_t key = 0;
    bring_up_to_date(past);
    for (; !key && *place < REMEMBERED_COMMANDS; ++*place)
        if (!holds(past, *place))
            key = describe_race(report, &records[*place], record);
    return key;
}

static void free_touches(struct touch *touch)
{
    for (struct touch *next; touch; touch = next) {
        next = touch->next;
        free(touch);
    }
}

void history_add(cl_event event, const char *kernel, struct touch *touches)
{
    if (!touches || event->queue->flags & CL_QUEUE_ON_DEVICE) {
        free_touches(touches);
        return;
    }
    struct record record = { event->submitted, event->entry_point, .touches = touches };
    (void)snprintf(record.kernel, sizeof record.kernel, "%s", kernel ? kernel : "");
    checks_lock();
    uint64_t number = record_count++;
    size_t own = number % REMEMBERED_COMMANDS, place = 0;
    free_touches(records[own].touches);
    records[own] = record;
    bring_up_to_date(&event->past);
    event->past.bits[own / 64] |= (uint64_t)1 << own % 64;

    struct report report;
    for (uint64_t key;
         record_count - number <= REMEMBERED_COMMANDS && (key = next_race(&report, &place, &event->past, &record));) {
        checks_unlock();
        if (report_is_new(key + (uintptr_t)event->context))
            report_send(&report, event->context);
        checks_lock();
    }
    checks_unlock();
}

void history_check_free(cl_context context, const struct block *block)
{
    struct report report = { FAULT_LIFETIME };
    uint64_t key = 0;
    report_add(&report, "%s frees shared memory without waiting for a command that uses it", log_entry_point());
    checks_lock();
    bring_up_to_date(&host);
    for (size_t place = 0; !key && place < REMEMBERED_COMMANDS; place++)
        for (const struct touch *touch = records[place].touches; !key && touch; touch = touch->next)
            if (touch->block == block->id && !holds(&host, place) && !is_skipped(FAULT_LIFETIME, &records[place]))
                key = show(&report, &records[place], touch, touch->runs[0].begin) | 1;
    checks_unlock();
    if (key && report_is_new(key + (uintptr_t)context))
        report_send(&report, context);
}
