#include "compiler/driver/errands.h"
#include "compiler/driver/host.h"
#include "compiler/support/thread.h"

#include <fenv.h>

enum { STACK_SIZE = 8 << 20 }; /* a program's constructors may run on it */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_ended = PTHREAD_COND_INITIALIZER;
static struct errand *first; /* the posted and the running, oldest first */
static _Atomic unsigned urgent_count;
static unsigned thread_count;

void errands_lock(void)
{
    pthread_mutex_lock(&lock);
}

void errands_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

unsigned errands_compiling(void)
{
    return urgent_count;
}

static struct errand **link_to(const struct errand *errand)
{
    struct errand **link = &first;
    while (*link != errand)
        link = &(*link)->next;
    return link;
}

static void enlist(struct errand *errand, bool is_urgent)
{
    errand->is_urgent = is_urgent;
    errand->state = ERRAND_POSTED;
    errand->next = NULL;
    *link_to(NULL) = errand;
    urgent_count += is_urgent;
}

static void delist(struct errand *errand)
{
    errand->state = ERRAND_IDLE;
    *link_to(errand) = errand->next;
    urgent_count -= errand->is_urgent;
}

static void start_child(void)
{
    while (first) {
        first->owner->running = 0;
        delist(first);
    }
    thread_count = 0;
    one_ended = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    errands_unlock();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(errands_lock, errands_unlock, start_child);
}

static void run(struct errand *errand)
{
    struct errand_owner *owner = errand->owner;
    errand->state = ERRAND_RUNNING;
    owner->running++;
    errands_unlock();
    errand->run(errand);
    errands_lock();
    delist(errand);
    pthread_cond_broadcast(&one_ended);
    if (--owner->running == 0 && owner->has_left) {
        errands_unlock();
        owner->dispose(owner);
        errands_lock();
    }
}

static struct errand *next_to_run(void)
{
    struct errand *leisurely = NULL;
    unsigned at_leisure = 0;
    for (struct errand *errand = first; errand; errand = errand->next) {
        if (errand->state == ERRAND_RUNNING)
            at_leisure += !errand->is_urgent;
        else if (errand->is_urgent)
            return errand;
        else if (!leisurely)
            leisurely = errand;
    }
    return 2 * at_leisure < host_compute_units() ? leisurely : NULL;
}

static void *serve(void *unused)
{
    pthread_setname_np(pthread_self(), "charcl-compiler");
    fesetenv(FE_DFL_ENV);
    errands_lock();
    thread_roam(); /* only now, since waking for the lock would move it to its starter */
    for (struct errand *errand; (errand = next_to_run());)
        run(errand);
    thread_count--;
    errands_unlock();
    return unused;
}

void errand_post(struct errand *errand, bool is_urgent)
{
    if (errand->state != ERRAND_IDLE || errand->owner->has_left)
        return;
    enlist(errand, is_urgent);
    if (thread_count >= host_compute_units() || !next_to_run())
        return;
    pthread_t thread;
    if (thread_start(&thread, ANOTHER_CPU, STACK_SIZE, serve, NULL)) {
        pthread_detach(thread);
        thread_count++;
    } else if (!thread_count) {
        delist(errand);
    }
}

void errand_do(struct errand *errand)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (errand->state == ERRAND_IDLE)
        enlist(errand, true);
    if (errand->state == ERRAND_POSTED)
        run(errand);
    while (errand->state == ERRAND_RUNNING)
        pthread_cond_wait(&one_ended, &lock);
    pthread_setcancelstate(cancel_state, NULL);
}

void errands_leave(struct errand_owner *owner)
{
    errands_lock();
    owner->has_left = true;
    for (struct errand *errand = first; errand; errand = errand->next)
        if (errand->owner == owner && errand->state == ERRAND_POSTED)
            delist(errand);
    bool is_unused = !owner->running;
    errands_unlock();
    if (is_unused)
        owner->dispose(owner);
}
