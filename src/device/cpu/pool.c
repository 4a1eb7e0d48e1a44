/* The threads of a job spread down its tree of shares, and leave by climbing it, so none has more to do than the tree
 * is deep. On the way down to its own unit's share, each invites a worker for every half that it passes by. So it
 * starts on the same steps as in the last such job, and finds their data in its cache and on its node. */
#include "device/cpu/pool.h"
#include "base/clock.h"
#include "core/sync.h"
#include "device/cpu/float_state.h"
#include "device/cpu/shares.h"
#include "device/cpu/topology.h"

#include <sys/param.h>

#define TIME_PER_THREAD MICROSECONDS(5) /* the least work that pays for one more thread */
#define SHORTEST_CHUNK MICROSECONDS(1)
#define LONGEST_CHUNK MICROSECONDS(500)
#define OWNER_SPIN MICROSECONDS(100)
#define LATE_AFTER MICROSECONDS(50) /* ten times what a job that leaves units out should take */
#define TIME_SLICE MILLISECONDS(4)  /* about; a longer job gains more from a shared core than it waits for it */

enum { MAX_DEPTH = 10, INVITATION_TRIES = 4 };
_Static_assert(1 << MAX_DEPTH >= MAX_UNITS, "a tree over all units must fit");

enum job_state { JOB_RUNNING, JOB_AWAITED, JOB_DONE };

struct job {
    split_body *body;
    void *context;
    uint64_t begin, end, step; /* a step is one piece, unless there are more than 32 bits can count */
    uint64_t steps;
    double step_time; /* expected, in nanoseconds */
    cl_uint width;    /* the threads that it is worth */
    struct share *tree;
    cl_uint owner, spared; /* a unit, and how many of those before it are left alone */

    _Alignas(CACHE_LINE) _Atomic enum job_state state;
    uint64_t time_taken;
};

/* A half that a thread has passed by, and answers for until a worker has come. */
struct charge {
    struct share *share;
    enum { UNINVITED, INVITED, ACCEPTED } state;
    cl_uint guest, tries;
};

/* A thread at work on a job. */
struct member {
    struct job *job;
    unsigned own; /* share */
    struct span chunk;
    double step_time;
    uint64_t start, now, late_after;
    bool is_finished;
    unsigned charge_count;
    struct charge charges[MAX_DEPTH];
};

static bool is_spared(const struct member *member, cl_uint unit)
{
    const struct job *job = member->job;
    cl_uint count = job->tree[ROOT_SHARE].units.count;
    return job->spared && member->now - member->start < TIME_SLICE &&
           (job->owner + count - 1 - unit) % count < job->spared;
}

/* Asks the share's workers in turn. A busy one finds its invitation later, so it is the last resort. */
static void invite(const struct member *member, struct charge *charge)
{
    struct units units = charge->share->units;
    for (cl_uint left = MIN(units.count, INVITATION_TRIES); left-- && charge->state == UNINVITED;) {
        charge->guest = units.first + charge->tries++ % units.count;
        if (!is_spared(member, charge->guest) && (!left || !worker_is_busy(charge->guest)) &&
            worker_invite(charge->guest, &charge->share->invitation))
            charge->state = INVITED;
    }
}

/* Returns false if a worker has come. */
static bool withdraw(struct charge *charge)
{
    if (charge->state == INVITED)
        charge->state = worker_uninvite(charge->guest, &charge->share->invitation) ? UNINVITED : ACCEPTED;
    return charge->state == UNINVITED;
}

static void descend(struct member *member, unsigned index, cl_uint unit)
{
    struct share *tree = member->job->tree;
    cl_uint width = member->job->width;
    while (tree[index].units.count > 1) {
        index = shares_deal(tree, index, unit, width);
        struct charge *charge = &member->charges[member->charge_count++];
        *charge = (struct charge){ &tree[index ^ 1] };
        if (tree[index].units.count < width)
            invite(member, charge);
    }
    member->own = index;
}

/* The job takes longer than was thought, or a worker is kept from its core while others wait to be asked by it. */
static void invite_again(struct member *member)
{
    for (struct charge *charge = member->charges; charge < member->charges + member->charge_count; charge++)
        if (charge->share->units.count < member->job->steps && withdraw(charge))
            invite(member, charge);
    member->late_after = 2 * (member->now - member->start);
}

/* The tree's summaries may lag, so a thread makes sure of what it answers for. */
static bool steal(struct member *member)
{
    struct share *tree = member->job->tree;
    if (shares_steal_nearby(tree, member->own))
        return true;
    for (struct charge *charge = member->charges; charge < member->charges + member->charge_count; charge++)
        if (withdraw(charge) && shares_steal_from(tree, member->own, charge->share - tree))
            return true;
    return false;
}

static bool take_chunk(struct member *member, struct chunk *chunk)
{
    const struct job *job = member->job;
    double least = SHORTEST_CHUNK / member->step_time, most = LONGEST_CHUNK / member->step_time;
    while (!shares_take(job->tree, member->own, least, most, &member->chunk))
        if ((member->is_finished = !steal(member)))
            return false;
    chunk->begin = job->begin + member->chunk.begin * job->step;
    chunk->end = member->chunk.end == job->steps ? job->end : job->begin + member->chunk.end * job->step;
    return true;
}

bool pool_next(struct chunk *chunk)
{
    struct member *member = chunk->member;
    if (!member || member->is_finished)
        return false;
    uint64_t before = member->now;
    member->now = clock_now();
    /* Chunks grow by at most 8 times: the next steps may cost far more. */
    member->step_time =
        MAX((double)(member->now - before + 1) / (member->chunk.end - member->chunk.begin), member->step_time / 8);
    if (member->now - member->start > member->late_after)
        invite_again(member);
    return take_chunk(member, chunk);
}

/* Of two halves, the later to finish climbs on with the time of both. The job may be gone afterwards. */
static void finish_share(struct job *job, unsigned index, uint64_t time)
{
    for (struct share *tree = job->tree; index > ROOT_SHARE; index /= 2) {
        uint64_t other = atomic_exchange(&tree[index / 2].half_time, time + 1);
        if (!other)
            return;
        time += other - 1;
    }
    job->time_taken = time;
    if (atomic_exchange(&job->state, JOB_DONE) == JOB_AWAITED)
        futex_wake_all(&job->state);
}

static void work(struct job *job, unsigned index, cl_uint unit)
{
    struct member member = { job, .step_time = job->step_time, .late_after = LATE_AFTER };
    struct chunk chunk = { .expected = (job->end - job->begin) / job->width, .member = &member };
    descend(&member, index, unit);
    member.start = member.now = clock_now();
    for (bool has_more = take_chunk(&member, &chunk); has_more; has_more = pool_next(&chunk))
        job->body(job->context, &chunk);
    for (struct charge *charge = member.charges; charge < member.charges + member.charge_count; charge++)
        if (charge->state == UNINVITED)
            finish_share(job, charge->share - job->tree, 0);
    finish_share(job, member.own, member.now - member.start);
}

static void accept_invitation(struct invitation *invitation, cl_uint unit)
{
    struct share *share = CONTAINER_OF(invitation, struct share, invitation);
    float_state_enter(); /* a callback may have changed the worker's */
    work(share->job, share - share->job->tree, unit);
}

static void wait_until_done(struct job *job)
{
    for (struct spin spin = { OWNER_SPIN }; job->state != JOB_DONE;) {
        if (spin_again(&spin))
            continue;
        atomic_compare_exchange_strong(&job->state, &(enum job_state){ JOB_RUNNING }, JOB_AWAITED);
        while (job->state != JOB_DONE)
            futex_wait(&job->state, JOB_AWAITED);
    }
}

/* The caller stands in for the worker of the core that it runs on. */
static uint64_t run_job(struct units units, cl_uint spared, uint64_t begin, uint64_t end, uint64_t nanoseconds,
                        split_body *body, void *context)
{
    uint64_t step = (end - begin) / UINT32_MAX + 1, steps = (end - begin - 1) / step + 1;
    struct share tree[shares_needed(units.count)];
    struct job job = {
        body,
        context,
        begin,
        end,
        step,
        steps,
        .step_time = nanoseconds == UNKNOWN_TIME ? LONGEST_CHUNK : (double)nanoseconds / steps,
        .width = MIN(MIN(units.count, steps), nanoseconds / TIME_PER_THREAD + 1),
        .tree = tree,
        .owner = units.first + worker_current_place(units),
        .spared = steps > units.count ? MIN(spared, units.count / 2) : 0,
    };
    tree[ROOT_SHARE] = (struct share){ (struct span){ 0, steps }, units, { accept_invitation }, &job };
    work(&job, ROOT_SHARE, job.owner);
    wait_until_done(&job);
    return job.time_taken;
}

static void run_alone(split_body *body, void *context, uint64_t begin, uint64_t end)
{
    body(context, &(struct chunk){ begin, end, end - begin });
}

uint64_t pool_split_sparing(cl_device_id device, cl_uint cores, uint64_t count, uint64_t nanoseconds, split_body *body,
                            void *context)
{
    uint64_t done = 0, time_taken = 0;
    if (count && nanoseconds < TIME_PER_THREAD) {
        /* The estimate may be stale, so try a part before going on alone. */
        uint64_t start = clock_now();
        run_alone(body, context, 0, done = count / 16 + 1);
        time_taken = clock_now() - start;
        nanoseconds = (double)time_taken / done * (count - done);
        if (done < count && nanoseconds < 2 * TIME_PER_THREAD) {
            run_alone(body, context, done, count);
            return clock_now() - start;
        }
    }
    if (done == count)
        return time_taken;
    return time_taken + run_job(device->units, cores, done, count, nanoseconds, body, context);
}

uint64_t pool_split(cl_device_id device, uint64_t count, uint64_t nanoseconds, split_body *body, void *context)
{
    return pool_split_sparing(device, 0, count, nanoseconds, body, context);
}
