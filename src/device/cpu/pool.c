/* Each thread of a job starts on the same contiguous share as in the last such job, so it finds its data in cache.
 * It takes chunks from the front of its share, and then steals the back half of its nearest neighbour's. */
#include "device/cpu/pool.h"
#include "base/cache_line.h"
#include "base/clock.h"
#include "core/sync.h"
#include "device/cpu/float_state.h"
#include "device/cpu/workers.h"

#include <sys/param.h>

#define TIME_PER_THREAD MICROSECONDS(5) /* the least work that pays for one more thread */
#define SHORTEST_CHUNK MICROSECONDS(1)
#define LONGEST_CHUNK MICROSECONDS(500)
#define OWNER_SPIN MICROSECONDS(100)
#define LATE_AFTER MICROSECONDS(50) /* ten times what a job that leaves units out should take */

enum { WAKES_PER_THREAD = 3, OWNER_ASLEEP = 1 << 30 };

/* A run of steps, small enough to change atomically. */
struct span {
    _Alignas(8) uint32_t begin;
    uint32_t end;
};

struct share {
    _Alignas(CACHE_LINE) _Atomic struct span steps;
    bool is_invited;
};

struct job {
    struct invitation invitation;
    split_body *body;
    void *context;
    uint64_t begin, end, step; /* a step is one piece, unless there are more than 32 bits can count */
    double step_time;          /* expected, in nanoseconds */
    struct units units;
    cl_uint first_place; /* seat 0's, among those units; the seats wrap around */
    cl_uint owner_seat, most_seats;
    atomic_uint width;    /* the seats in use */
    struct share *shares; /* one for each seat */
    atomic_uint invited_seats, next_to_wake;
    atomic_uint guests; /* workers that are invited or at work, plus OWNER_ASLEEP */
    _Atomic uint64_t time_taken;
};

/* A quarter of what is left, so that uneven work can still be stolen, within the bounds of a chunk's time. */
static bool take_chunk(struct share *share, double step_time, struct span *chunk)
{
    double least = SHORTEST_CHUNK / step_time, most = LONGEST_CHUNK / step_time;
    struct span left = share->steps;
    do {
        if (left.begin == left.end)
            return false;
        double count = left.end - left.begin, wanted = MAX(MAX(MIN(count / 4, most), least), 1);
        *chunk = (struct span){ left.begin, left.begin + (uint32_t)MIN(wanted, count) };
    } while (!atomic_compare_exchange_weak(&share->steps, &left, ((struct span){ chunk->end, left.end })));
    return true;
}

static bool steal_half(struct share *victim, struct share *thief)
{
    for (struct span left = victim->steps; left.begin != left.end;) {
        uint32_t middle = left.begin + (left.end - left.begin) / 2;
        if (atomic_compare_exchange_weak(&victim->steps, &left, ((struct span){ left.begin, middle }))) {
            thief->steps = (struct span){ middle, left.end };
            return true;
        }
    }
    return false;
}

/* Units that differ only in their low bits share caches and a NUMA node. */
static bool steal(struct job *job, cl_uint seat)
{
    for (cl_uint distance = 1, width = job->width; distance < 2 * width; distance++)
        if ((seat ^ distance) < width && steal_half(&job->shares[seat ^ distance], &job->shares[seat]))
            return true;
    return false;
}

static cl_uint unit_at(const struct job *job, cl_uint seat)
{
    return job->units.first + (job->first_place + seat) % job->units.count;
}

/* Each thread that arrives wakes a few more, so that no one makes a hundred system calls in a row. */
static void wake_others(struct job *job)
{
    for (cl_uint woken = 0, seat; woken < WAKES_PER_THREAD && (seat = job->next_to_wake) < job->invited_seats;)
        if (atomic_compare_exchange_weak(&job->next_to_wake, &seat, seat + 1) && job->shares[seat].is_invited)
            woken += worker_wake(unit_at(job, seat));
}

/* For the owner. Opens more seats, up to `width`, and deals the first `steps` out to them. */
static void invite(struct job *job, cl_uint width, uint64_t steps)
{
    cl_uint first = job->width;
    for (cl_uint seat = first; seat < width; seat++)
        job->shares[seat] = (struct share){ (struct span){ steps * seat / width, steps * (seat + 1) / width } };
    job->width = width;
    for (cl_uint seat = first; seat < width; seat++) {
        job->guests++;
        job->shares[seat].is_invited = seat != job->owner_seat && worker_invite(unit_at(job, seat), &job->invitation);
        if (!job->shares[seat].is_invited)
            job->guests--;
    }
    job->invited_seats = width;
    wake_others(job);
}

static void work(struct job *job, cl_uint seat)
{
    double step_time = job->step_time;
    uint64_t start = clock_now(), now = start;
    do {
        for (struct span chunk; take_chunk(&job->shares[seat], step_time, &chunk);) {
            uint64_t before = now, pieces = job->end - job->begin;
            uint64_t end = chunk.end > (pieces - 1) / job->step ? pieces : chunk.end * job->step;
            job->body(job->context, job->begin + chunk.begin * job->step, job->begin + end);
            now = clock_now();
            /* Chunks grow by at most 8 times: the next steps may cost far more. */
            step_time = MAX((double)(now - before + 1) / (chunk.end - chunk.begin), step_time / 8);
            if (seat == job->owner_seat && job->width < job->most_seats && now - start > LATE_AFTER)
                invite(job, job->most_seats, 0);
        }
    } while (steal(job, seat));
    job->time_taken += now - start;
}

static void accept_invitation(struct invitation *invitation, cl_uint unit)
{
    struct job *job = CONTAINER_OF(invitation, struct job, invitation);
    wake_others(job);
    float_state_enter(); /* a callback may have changed the worker's */
    work(job, (unit - job->units.first + job->units.count - job->first_place) % job->units.count);
    if (atomic_fetch_sub(&job->guests, 1) == OWNER_ASLEEP + 1)
        futex_wake_all(&job->guests);
}

static void wait_for_guests(struct job *job)
{
    for (cl_uint seat = 0; seat < job->width; seat++)
        if (job->shares[seat].is_invited && worker_uninvite(unit_at(job, seat), &job->invitation))
            job->guests--;
    for (struct spin spin = { OWNER_SPIN }; job->guests;) {
        if (!spin_again(&spin)) {
            for (unsigned guests = job->guests += OWNER_ASLEEP; guests != OWNER_ASLEEP; guests = job->guests)
                futex_wait(&job->guests, guests);
            return;
        }
    }
}

/* The caller stands in for the worker of the core that it runs on. */
static uint64_t run_job(struct job *job, uint64_t nanoseconds)
{
    job->step = (job->end - job->begin) / UINT32_MAX + 1;
    uint64_t steps = (job->end - job->begin - 1) / job->step + 1;
    job->step_time = nanoseconds == UNKNOWN_TIME ? LONGEST_CHUNK : (double)nanoseconds / steps;
    job->most_seats = MIN(job->units.count, steps);
    cl_uint width = MIN(job->most_seats, nanoseconds / TIME_PER_THREAD + 1), place = worker_current_place(job->units);
    job->owner_seat = place % width;
    job->first_place = place - job->owner_seat;

    struct share shares[job->most_seats];
    job->shares = shares;
    invite(job, width, steps);
    work(job, job->owner_seat);
    wait_for_guests(job);
    job->shares = NULL;
    return job->time_taken;
}

uint64_t pool_split(cl_device_id device, uint64_t count, uint64_t nanoseconds, split_body *body, void *context)
{
    uint64_t done = 0, time_taken = 0;
    if (count && nanoseconds < TIME_PER_THREAD) {
        /* The estimate may be stale, so try a part before going on alone. */
        uint64_t start = clock_now();
        body(context, 0, done = count / 16 + 1);
        time_taken = clock_now() - start;
        nanoseconds = (double)time_taken / done * (count - done);
        if (done < count && nanoseconds < 2 * TIME_PER_THREAD) {
            body(context, done, count);
            return clock_now() - start;
        }
    }
    if (done == count)
        return time_taken;
    struct job job = { { accept_invitation }, body, context, done, count, .units = device->units };
    return time_taken + run_job(&job, nanoseconds);
}
