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
} workers[MAX_UNITS];

/* A queue comes here when it turns from idle to busy, not for each command. */
static struct task_list {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    struct task *first, **end;
    atomic_uint count;
    atomic_bool host_is_serving;
} tasks = { PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, NULL, &tasks.first };

/* The child has none of the threads. Its queues post themselves again. */
static void reset_after_fork(void)
{
    for (cl_uint unit = 0; unit < MAX_UNITS; unit++)
        if (workers[unit].state != UNSTARTED || workers[unit].invitation)
            memset(&workers[unit], 0, sizeof workers[unit]);
    tasks = (struct task_list){ PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, NULL, &tasks.first };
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

cl_uint worker_current_place(struct units units)
{
    const struct worker *self = thread_slot_get(&own_worker);
    cl_uint unit = self ? self - workers : topology_current_unit();
    if (!self && unit != host_unit)
        host_unit = unit;
    return has_unit(units, unit) ? unit - units.first : 0;
}

/* Makes sure that one of the units' workers will look at the tasks. Returns false if none could be started. */
static bool alert_a_worker(struct units units)
{
    cl_uint count = units.count, own = worker_current_place(units);
    for (cl_uint i = 0; i < count; i++)
        if (i != own && workers[units.first + i].state == SPINNING)
            return true;
    /* The one that shares the caller's core comes last. */
    bool any_started = false;
    for (cl_uint i = 1; i <= count; i++) {
        cl_uint unit = units.first + (own + i) % count;
        if (worker_wake(unit))
            return true;
        any_started |= workers[unit].state != UNSTARTED;
    }
    return any_started;
}

/* Takes the oldest task that `unit` may run, or the oldest of all if that is MAX_UNITS. */
static struct task *take_task(cl_uint unit)
{
    if (!tasks.count)
        return NULL;
    pthread_mutex_lock(&tasks.lock);
    struct task **link = &tasks.first;
    while (*link && unit != MAX_UNITS && !has_unit((*link)->units, unit))
        link = &(*link)->next;
    struct task *task = *link;
    if (task) {
        tasks.count--;
        if (!(*link = task->next))
            tasks.end = link;
    }
    pthread_mutex_unlock(&tasks.lock);
    return task;
}

/* Whoever posted a task may have counted on this worker, which has just become busy. */
static void pass_on_tasks(cl_uint unit)
{
    if (!tasks.count)
        return;
    pthread_mutex_lock(&tasks.lock);
    struct units alerted = { 0 };
    for (struct task *task = tasks.first; task; task = task->next)
        if (memcmp(&task->units, &alerted, sizeof alerted) != 0 && has_unit(task->units, unit))
            alert_a_worker(alerted = task->units);
    pthread_mutex_unlock(&tasks.lock);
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
    pass_on_tasks(unit);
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

bool worker_wake(cl_uint unit)
{
    struct worker *worker = &workers[unit];
    enum worker_state state = worker->state;
    if (state >= SPINNING || !atomic_compare_exchange_strong(&worker->state, &state, SPINNING))
        return false;
    if (state == UNSTARTED)
        return start_worker(unit);
    futex_wake_all(&worker->state);
    return true;
}

bool worker_invite(cl_uint unit, struct invitation *invitation)
{
    return atomic_compare_exchange_strong(&workers[unit].invitation, &(struct invitation *){ NULL }, invitation);
}

bool worker_uninvite(cl_uint unit, struct invitation *invitation)
{
    return atomic_compare_exchange_strong(&workers[unit].invitation, &invitation, NULL);
}

/* For a process that can start no thread. The flag turns tasks that post tasks into a loop. */
static void serve_on_host(void)
{
    while (tasks.count && !atomic_exchange(&tasks.host_is_serving, true)) {
        for (struct task *task; (task = take_task(MAX_UNITS));)
            task->run(task);
        tasks.host_is_serving = false;
    }
}

void device_post(struct task *task)
{
    struct units units = task->units;
    task->next = NULL;
    pthread_mutex_lock(&tasks.lock);
    *tasks.end = task;
    tasks.end = &task->next;
    tasks.count++;
    pthread_mutex_unlock(&tasks.lock);
    if (!alert_a_worker(units)) /* the task may be gone by now */
        serve_on_host();
}
