#include "device/cpu/workers.h"
#include "base/cache_line.h"
#include "base/clock.h"
#include "core/sync.h"
#include "core/thread_slot.h"
#include "device/cpu/topology.h"

#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

#define WORKER_SPIN MICROSECONDS(200)

/* A spinning worker looks for tasks only this often. That leaves a command to the thread that enqueued it, if that
 * is about to wait for it, and lets a stream of commands gather into batches. */
#define TASK_POLL MICROSECONDS(4)

enum { WORKER_STACK = 8 << 20 };

enum worker_state { UNSTARTED, ASLEEP, SPINNING, BUSY };

static struct worker {
    _Alignas(CACHE_LINE) _Atomic enum worker_state state;
    struct invitation *_Atomic invitation;
    struct task *_Atomic task; /* a queue comes here when it turns from idle to busy, not for each command */
} workers[MAX_UNITS];

/* Tasks for which no worker was free. Each worker looks here before it sleeps. */
static struct task_list {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    struct task *first, **end;
    atomic_uint count;
    atomic_bool host_is_serving;
} backlog = { PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, NULL, &backlog.first };

/* The child has none of the threads. Its queues post themselves again. */
static void reset_after_fork(void)
{
    for (cl_uint unit = 0; unit < MAX_UNITS; unit++)
        if (workers[unit].state != UNSTARTED || workers[unit].invitation || workers[unit].task)
            memset(&workers[unit], 0, sizeof workers[unit]);
    backlog = (struct task_list){ PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, NULL, &backlog.first };
}

static atomic_uint host_unit; /* where a thread of the application was last seen */
static struct thread_slot own_worker;

__attribute__((constructor)) static void set_up(void)
{
    thread_slot_create(&own_worker, NULL);
    pthread_atfork(NULL, NULL, reset_after_fork);
}

static bool has_unit(struct units units, cl_uint unit)
{
    return unit - units.first < units.count;
}

static cl_uint current_unit(void)
{
    const struct worker *self = thread_slot_get(&own_worker);
    cl_uint unit = self ? self - workers : topology_current_unit();
    if (!self && unit != host_unit)
        host_unit = unit;
    return unit;
}

cl_uint worker_current_place(struct units units)
{
    cl_uint unit = current_unit();
    return has_unit(units, unit) ? unit - units.first : 0;
}

/* Takes the oldest task that `unit` may run, or the oldest of all if that is MAX_UNITS. */
static struct task *take_from_backlog(cl_uint unit)
{
    if (!backlog.count)
        return NULL;
    pthread_mutex_lock(&backlog.lock);
    struct task **link = &backlog.first;
    while (*link && unit != MAX_UNITS && !has_unit((*link)->units, unit))
        link = &(*link)->next;
    struct task *task = *link;
    if (task) {
        backlog.count--;
        if (!(*link = task->next))
            backlog.end = link;
    }
    pthread_mutex_unlock(&backlog.lock);
    return task;
}

static struct task *take_own_task(struct worker *worker)
{
    return worker->task ? atomic_exchange(&worker->task, NULL) : NULL;
}

static struct task *take_task(cl_uint unit)
{
    struct task *older = take_from_backlog(unit);
    return older ? older : take_own_task(&workers[unit]);
}

/* Returns false if there was nothing to do. */
static bool work_once(cl_uint unit, bool look_for_tasks)
{
    struct worker *self = &workers[unit];
    struct invitation *invitation = self->invitation ? atomic_exchange(&self->invitation, NULL) : NULL;
    struct task *task = !invitation && look_for_tasks ? take_task(unit) : NULL;
    if (!invitation && !task)
        return false;
    self->state = BUSY;
    struct task *displaced = take_own_task(self);
    if (displaced)
        device_post(displaced);
    if (invitation)
        invitation->accept(invitation, unit);
    else
        task->run(task);
    self->state = SPINNING;
    return true;
}

static bool spin_for_work(cl_uint unit)
{
    uint64_t next_poll = TASK_POLL;
    for (struct spin spin = { WORKER_SPIN }; spin_again(&spin);) {
        bool poll = spin.elapsed >= next_poll;
        if (work_once(unit, poll))
            return true;
        if (!poll)
            continue;
        next_poll = spin.elapsed + TASK_POLL;
        /* Elsewhere, yielding would lose the core for a whole time slice to any other process that wants it. */
        if (unit == host_unit || topology_shares_cpus())
            sched_yield();
    }
    return false;
}

static void *worker_main(void *argument)
{
    struct worker *self = argument;
    cl_uint unit = self - workers;
    topology_bind(pthread_self(), unit);
    pthread_setname_np(pthread_self(), "charcl-worker");
    thread_slot_set(&own_worker, self);
    (void)fesetenv(FE_DFL_ENV);
    for (;;) {
        while (spin_for_work(unit))
            continue;
        /* Whoever brings work writes it first and reads the state then, so one of us sees the other. */
        self->state = ASLEEP;
        if (!work_once(unit, true))
            futex_wait(&self->state, ASLEEP);
    }
    return NULL;
}

static bool start_worker(cl_uint unit)
{
    /* Signals sent to the process go to the application's threads. Faults and profilers' ticks are the thread's own. */
    static const int own_signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF };
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        sigdelset(&blocked, own_signals[i]);

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    bool started = !pthread_create(&thread, &attributes, worker_main, &workers[unit]);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (started) {
        topology_bind(thread, unit); /* or it might wait for our core before it could bind itself */
        pthread_detach(thread);
    } else {
        workers[unit].state = UNSTARTED;
    }
    return started;
}

/* Returns false if the worker cannot be started. */
static bool wake(cl_uint unit)
{
    struct worker *worker = &workers[unit];
    enum worker_state state = worker->state;
    if (state >= SPINNING || !atomic_compare_exchange_strong(&worker->state, &state, SPINNING))
        return true;
    if (state == UNSTARTED)
        return start_worker(unit);
    futex_wake_all(&worker->state);
    return true;
}

bool worker_is_busy(cl_uint unit)
{
    return workers[unit].state == BUSY;
}

bool worker_invite(cl_uint unit, struct invitation *invitation)
{
    if (!atomic_compare_exchange_strong(&workers[unit].invitation, &(struct invitation *){ NULL }, invitation))
        return false;
    wake(unit);
    return true;
}

bool worker_uninvite(cl_uint unit, struct invitation *invitation)
{
    return workers[unit].invitation == invitation &&
           atomic_compare_exchange_strong(&workers[unit].invitation, &invitation, NULL);
}

/* For a process that can start no thread. The flag turns tasks that post tasks into a loop. */
static void serve_on_host(void)
{
    while (backlog.count && !atomic_exchange(&backlog.host_is_serving, true)) {
        for (struct task *task; (task = take_from_backlog(MAX_UNITS));)
            task->run(task);
        backlog.host_is_serving = false;
    }
}

/* A worker that turns busy passes on its task, and we look again after leaving one, so one of us sees the other. */
static bool hand_over(struct task *task, cl_uint unit)
{
    struct worker *worker = &workers[unit];
    if (worker->state == BUSY || worker->task ||
        !atomic_compare_exchange_strong(&worker->task, &(struct task *){ NULL }, task))
        return false;
    return (wake(unit) && worker->state != BUSY) || !atomic_compare_exchange_strong(&worker->task, &task, NULL);
}

static void add_to_backlog(struct task *task)
{
    struct units units = task->units;
    task->next = NULL;
    pthread_mutex_lock(&backlog.lock);
    *backlog.end = task;
    backlog.end = &task->next;
    backlog.count++;
    pthread_mutex_unlock(&backlog.lock); /* the task may be gone from here on */

    bool any_runs = false;
    for (cl_uint i = 0; i < units.count; i++)
        any_runs |= wake(units.first + i);
    if (!any_runs)
        serve_on_host();
}

/* To the nearest free worker, but not the one that would have to wait for the caller's core. */
void device_post(struct task *task)
{
    struct units units = task->units;
    cl_uint own = current_unit(), place = has_unit(units, own) ? own - units.first : 0;
    for (cl_uint i = 0; i < units.count; i++) {
        cl_uint unit = units.first + (place + i) % units.count;
        if (unit != own && hand_over(task, unit))
            return;
    }
    add_to_backlog(task);
}
