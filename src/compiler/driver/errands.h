/* Work for background threads, which exist only while there is some. Nothing waits for it at a release, a fork or
 * the exit. One lock guards all errands, and what their owners decide; it is never held while one runs. */
#pragma once
#include <stdbool.h>

/* What errands refer to. It outlasts those that are running. */
struct errand_owner {
    void (*dispose)(struct errand_owner *owner);
    unsigned running;
    bool has_left;
};

struct errand {
    void (*run)(struct errand *errand);
    struct errand_owner *owner;
    enum { ERRAND_IDLE, ERRAND_POSTED, ERRAND_RUNNING } state; /* a forked child finds all idle */
    bool is_urgent; /* a launch will wait for it. Others come later, and take half of the cores at most */
    struct errand *next;
};

void errands_lock(void);
void errands_unlock(void);

/* Drops the owner's posted errands. It is disposed of now, or when the last running one ends. Takes the lock. */
void errands_leave(struct errand_owner *owner);

/* The urgent ones, posted and running. Each variant is made by one, for a launch or for another errand. */
unsigned errands_compiling(void);

/* The rest need the lock. */

/* Does nothing unless the errand is idle. */
void errand_post(struct errand *errand, bool is_urgent);

/* Runs it on this thread, or waits for the thread that does. The lock is open meanwhile. */
void errand_do(struct errand *errand);
