/* A job's steps, held in a binary tree over its compute units. Share 1 is the root, and the halves of share i are 2i
 * and 2i + 1. A share is dealt out to its halves by the first thread that comes for it; until then they do not exist. A
 * dealt share only tells whether any steps lie below it, so a thief finds work, or learns that there is none, in a
 * number of looks that grows with the tree's depth. */
#pragma once
#include "base/cache_line.h"
#include "device/cpu/workers.h"

enum { ROOT_SHARE = 1 };

/* A run of steps, small enough to change atomically. */
struct span {
    _Alignas(8) uint32_t begin;
    uint32_t end;
};

struct share {
    _Alignas(CACHE_LINE) _Atomic struct span steps;
    struct units units;

    /* For the pool. */
    struct invitation invitation;
    struct job *job;
    _Atomic uint64_t half_time; /* one more than the time that the first half to finish took; zero until then */
};

/* The length of the array that holds the tree. */
static inline size_t shares_needed(cl_uint units)
{
    return (size_t)1 << (32 - __builtin_clz(2 * units - 1));
}

/* Deals a share's steps out to its halves in proportion, unless the half with `unit` has `width` units and so can take
 * all. Returns that half. */
unsigned shares_deal(struct share *tree, unsigned index, cl_uint unit, cl_uint width);

/* Takes a chunk from the front of the caller's own share: a quarter, within the given bounds. */
bool shares_take(struct share *tree, unsigned own, double least, double most, struct span *chunk);

/* These move the back half of another share's steps to the caller's own, which must be empty. */
bool shares_steal_from(struct share *tree, unsigned own, unsigned victim);
bool shares_steal_nearby(struct share *tree, unsigned own);
