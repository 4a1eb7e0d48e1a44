#include "traffic/recorder.h"
#include "device/cpu/shares.h"
#include "support/test.h"

#include <pthread.h>
#include <sys/param.h>

enum { LINES = 1 << 13 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_recording;
static unsigned counts[MOST_THREADS][COUNT_KINDS];

/* A hash table. */
static struct line {
    uintptr_t number;
    bool is_touched[MOST_THREADS];
    uint16_t writes[MOST_THREADS];
} lines[LINES];

static unsigned this_thread(void)
{
    static atomic_uint threads;
    static _Thread_local unsigned own;
    if (!own)
        own = ++threads;
    EXPECT(own <= MOST_THREADS);
    return own - 1;
}

static void note_access(const void *address, size_t size, bool is_write)
{
    if (!is_recording || !size)
        return;
    pthread_mutex_lock(&lock);
    uintptr_t last = ((uintptr_t)address + size - 1) / CACHE_LINE;
    for (uintptr_t number = (uintptr_t)address / CACHE_LINE; number <= last && is_recording; number++) {
        size_t at = hash(number) % LINES;
        for (size_t tries = 0; lines[at].number && lines[at].number != number; at = (at + 1) % LINES)
            EXPECT(++tries < LINES);
        lines[at].number = number;
        lines[at].is_touched[this_thread()] = true;
        lines[at].writes[this_thread()] += is_write;
    }
    pthread_mutex_unlock(&lock);
}

static void note(enum count kind)
{
    pthread_mutex_lock(&lock);
    counts[this_thread()][kind] += is_recording;
    pthread_mutex_unlock(&lock);
}

void recorder_start(void)
{
    pthread_mutex_lock(&lock);
    memset(counts, 0, sizeof counts);
    memset(lines, 0, sizeof lines);
    is_recording = true;
    pthread_mutex_unlock(&lock);
}

/* Returns how many threads wrote to it. */
static unsigned count_line(const struct line *line)
{
    unsigned users = 0, writers = 0;
    FOR(thread, MOST_THREADS) {
        users += line->is_touched[thread];
        writers += line->writes[thread] > 0;
    }
    FOR(thread, users > 1 && writers > 0 ? MOST_THREADS : 0) {
        counts[thread][SHARED_WRITES] += line->writes[thread];
        counts[thread][SHARED_LINES] += line->is_touched[thread];
    }
    return writers;
}

struct traffic recorder_stop(void)
{
    struct traffic traffic = { 0 };
    pthread_mutex_lock(&lock);
    is_recording = false;
    FOR(i, LINES) {
        unsigned writers = count_line(&lines[i]);
        traffic.most_writers = MAX(traffic.most_writers, writers);
    }
    FOR(thread, MOST_THREADS) {
        FOR(kind, COUNT_KINDS) {
            traffic.total[kind] += counts[thread][kind];
            traffic.most[kind] = MAX(traffic.most[kind], counts[thread][kind]);
        }
    }
    pthread_mutex_unlock(&lock);
    return traffic;
}

/* What the compiler and the linker make the pool call. */
// NOLINTBEGIN(bugprone-reserved-identifier, misc-unused-parameters)
#pragma clang diagnostic ignored "-Wunused-parameter"
#pragma clang diagnostic ignored "-Wmissing-prototypes"

void __real_futex_wake_all(void *word);

void __wrap_futex_wake_all(void *word)
{
    note(WAKE_UPS);
    __real_futex_wake_all(word);
}

void __cyg_profile_func_enter(void *function, void *caller)
{
    if (function == (void *)shares_steal_from)
        note(STEAL_ATTEMPTS);
}

// clang-format off
void __cyg_profile_func_exit(void *function, void *caller) {}
void __tsan_init(void) {}
void __tsan_func_entry(void *caller) {}
void __tsan_func_exit(void) {}

void *__tsan_memset(void *to, int byte, size_t size) { note_access(to, size, true); return memset(to, byte, size); }

void *__tsan_memcpy(void *to, const void *from, size_t size)
{
    note_access(from, size, false);
    note_access(to, size, true);
    return memcpy(to, from, size);
}

#define UPDATE(bits, name, builtin)                                                      \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value, int order) \
    { note_access(at, 1, true); return builtin(at, value, __ATOMIC_SEQ_CST); }

#define ACCESSES(bytes, bits)                                                            \
    void __tsan_read##bytes(void *at) { note_access(at, bytes, false); }                 \
    void __tsan_write##bytes(void *at) { note_access(at, bytes, true); }                 \
    void __tsan_unaligned_read##bytes(void *at) { note_access(at, bytes, false); }       \
    void __tsan_unaligned_write##bytes(void *at) { note_access(at, bytes, true); }       \
    uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *at, int order)             \
    { note_access(at, 1, false); return __atomic_load_n(at, __ATOMIC_SEQ_CST); }         \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(uint##bits##_t *at, uint##bits##_t old, uint##bits##_t value) \
    { note_access(at, 1, true); return __sync_val_compare_and_swap(at, old, value); }    \
    UPDATE(bits, store, __atomic_exchange_n)                                             \
    UPDATE(bits, exchange, __atomic_exchange_n)                                          \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                          \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)
ACCESSES(1, 8)
ACCESSES(4, 32)
ACCESSES(8, 64)
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, misc-unused-parameters)
