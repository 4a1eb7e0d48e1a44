/* What a thread does for a launch grows no faster than the logarithm of the number of threads. Pieces sleep, so that
 * all threads make progress at once on a machine with few cores. Prints the counts. */
#include "device/cpu/pool.h"
#include "device/cpu/topology.h"
#include "support/test.h"
#include "traffic/recorder.h"

#include <math.h>

enum { MOST_PIECES = 8 * MOST_THREADS, NAP = 2000 /* microseconds */ };

void topology_bind(__attribute__((unused)) pthread_t thread, __attribute__((unused)) cl_uint unit)
{
}

bool topology_shares_cpus(void)
{
    return true;
}

cl_uint topology_current_unit(void)
{
    return 0;
}

struct launch {
    unsigned threads, pieces_each, naps;
    pthread_barrier_t all_have_come;
    atomic_uint runs[MOST_PIECES];
    atomic_uint helpers; /* that ran a piece of the first unit's */
};

/* The first unit's pieces are the costly ones. */
static void run_pieces(void *context, struct chunk *chunk)
{
    struct launch *launch = context;
    bool helped = false;
    pthread_barrier_wait(&launch->all_have_come);
    do {
        for (uint64_t piece = chunk->begin; piece < chunk->end; piece++) {
            launch->runs[piece]++;
            helped |= piece < launch->pieces_each;
            usleep(piece < launch->pieces_each ? launch->naps * NAP : NAP);
        }
    } while (pool_next(chunk));
    launch->helpers += helped;
}

static struct traffic count_launch(struct launch *launch)
{
    struct _cl_device_id device = { .units = { 0, launch->threads } };
    unsigned pieces = launch->threads * launch->pieces_each;
    pthread_barrier_init(&launch->all_have_come, NULL, launch->threads);
    usleep(50 * NAP); /* the workers fall asleep */
    recorder_start();
    pool_split(&device, pieces, UNKNOWN_TIME, run_pieces, launch);
    struct traffic traffic = recorder_stop();
    EXPECT_EACH((unsigned *)launch->runs, pieces, 1);
    return traffic;
}

static void expect_logarithmic(const char *name, unsigned pieces_each, unsigned naps)
{
    static const char *const names[] = { "shared writes", "shared lines", "wake-ups", "steal attempts" };
    static const unsigned sizes[] = { 2, 16, MOST_THREADS };
    const double for_each_level[] = { 20 + pieces_each, 10, 2, 1 + pieces_each / 2.0 };
    FOR(i, COUNT(sizes)) {
        count_launch(&(struct launch){ sizes[i], 1, 1 }); /* starts the threads */
        struct launch launch = { sizes[i], pieces_each, naps };
        struct traffic traffic = count_launch(&launch);
        double levels = log2(sizes[i]) + 1;
        printf("%s, %3u threads:", name, sizes[i]);
        FOR(kind, COUNT_KINDS)
            printf(" %s %.1f (most %u);", names[kind], (double)traffic.total[kind] / sizes[i], traffic.most[kind]);
        printf(" writers of one line %u\n", traffic.most_writers);

        /* A thread that the system favours steals more, so only the mean is certain where there is much to steal. */
        FOR(kind, COUNT_KINDS) {
            trying("%s with %u threads", names[kind], sizes[i]);
            EXPECT(traffic.total[kind] <= sizes[i] * levels * for_each_level[kind]);
            EXPECT(pieces_each > 1 || traffic.most[kind] <= levels * for_each_level[kind]);
        }
        EXPECT(traffic.total[SHARED_WRITES] >= sizes[i] && traffic.total[WAKE_UPS] > 0);
        EXPECT(pieces_each > 1 ? launch.helpers > 1 : traffic.most_writers <= 2 * levels);
    }
}

PROCESS_TEST(even_work_costs_each_thread_the_logarithm)
{
    expect_logarithmic("even", 1, 1);
}

PROCESS_TEST(uneven_work_is_shared_at_the_cost_of_the_logarithm)
{
    expect_logarithmic("uneven", 8, 50);
}
