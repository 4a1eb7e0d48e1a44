/* Counts what the pool's threads do to each other. A line is shared if two threads touch it during the recording. */
#pragma once

enum { MOST_THREADS = 128 };

enum count { SHARED_WRITES, SHARED_LINES, WAKE_UPS, STEAL_ATTEMPTS, COUNT_KINDS };

struct traffic {
    unsigned total[COUNT_KINDS], most[COUNT_KINDS]; /* of all threads, and of any one */
    unsigned most_writers;                          /* of any one line */
};

void recorder_start(void);
struct traffic recorder_stop(void);
