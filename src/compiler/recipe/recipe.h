/* A recipe is all that one compilation of a kernel assumes and chooses. It is plain bytes, zeroed before use: equal
 * recipes give equal code, and all recipes that fit a launch give it the same results. */
#pragma once
#include "compiler/kernel.h"

enum { MAX_SPECIALIZED_ARGS = 32, MAX_RIVALS = 6, MAX_ROWS = 16, MAX_COPIES = 16, SMALL_OBJECT = 1 << 30 };

/* How well the rows of a group, or of a whole range, fill vectors. */
enum rows {
    LONG_ROWS,
    RAGGED_ROWS, /* there are several, and sub-groups straddle them */
    SHORT_ROWS,  /* there are several, of half a vector at most */
    FEW_ITEMS,   /* all together are too few for vectors */
};

/* What any code must know of a launch. */
struct geometry {
    enum rows of_groups, of_range; /* the second counts for code that ignores groups, else the first */
    uint32_t large_ids;            /* whether a global id or size may not fit an int */
    uint32_t large_buffers;        /* whether a pointer argument may reach SMALL_OBJECT bytes or more */
};

/* Each choice is a number, or a word that counts from 1. Zero leaves it to the cost model. */
#define CHOICES(X)                                                                                \
    X(lanes, NULL)        /* work-items in a vector */                                            \
    X(vectors, NULL)      /* vectors in each row of a tile */                                     \
    X(rows, NULL)         /* rows in a tile */                                                    \
    X(axis, "x y z loop") /* a dimension of the range, or its loops: what lanes run along */      \
    X(band, NULL)         /* tiles run down this many rows before they move across; 1 for none */ \
    X(hints, "on off")    /* prefetches, and stores that go around the cache */                   \
    X(parts, "on off")    /* loops that are cheaper so run one work-item at a time, amid vector code */

enum { ALLOWED = 1, REFUSED, LOOP_AXIS = 4, NARROWEST_VECTOR = 4 /* lanes */ };

struct choices {
#define X(name, words) uint8_t name;
    CHOICES(X)
#undef X
};

/* What the cost model made of a recipe. Put in its place, `taken` makes the same choices again. */
struct proposals {
    struct choices taken;
    uint8_t rival_count;
    struct choices rivals[MAX_RIVALS]; /* others that are worth a trial, the most promising first */
};

struct recipe {
    struct geometry geometry;
    bool is_small; /* the launch is so small that making good code may take longer than running a draft */
    bool checked;  /* report faults instead of committing them; see check/ */
    bool tuned;    /* spend compile time on speed */
    struct choices choices;

    bool has_rows;        /* the range has many */
    bool uniform_groups;  /* every group has the enqueued size */
    bool disjoint;        /* no two arguments reach the same memory */
    uint32_t streamed;    /* a hint, bit i: argument i is too large to stay in cache */
    uint32_t known_args;  /* bit i: args[i] holds argument i's integer, sampler or image format */
    uint32_t known_range; /* bit i: word i of `range` holds */
    uint64_t args[MAX_SPECIALIZED_ARGS];
    struct ndrange range;
};

/* Sixteen bits for each of the descriptor's three fields from channel_order on. */
static inline uint64_t pack_image_format(const struct image_descriptor *image)
{
    return image->channel_order | image->channel_type << 16 | (uint64_t)image->pixel_size << 32;
}
