/* The one place where addresses are taken apart, and what is known of the numbers in them. */
#pragma once
#include "compiler/analysis/analysis.h"

/* How a term's value becomes 64 bits wide. BY_EITHER: it is not negative. */
enum extension { BY_EITHER, BY_SIGN, BY_ZEROS, NOT_EXTENDED = 4 };

struct term {
    Value value;
    enum extension extension;
    int64_t scale;
    bool is_small; /* see is_small_index */
};

/* base + offset + the sum of the terms, in bytes. */
struct address {
    Value base;
    int64_t offset;
    struct list terms; /* struct term */
};

enum { FEW_STEPS = 12, ALL_STEPS = INT32_MAX };
enum { WIDEST_RECORD = 16 }; /* in bytes: what shuffles move about cheaply on every processor */

/* The base is what is left after that many getelementptrs, or sooner the first value that is none. */
struct address address_of(const struct item *item, Value pointer, unsigned steps);

/* With sums among its terms taken apart too, which shows more addresses to be neighbours. It is only for
 * comparing: a term's value may not have been computed where the pointer is. */
struct address address_in_detail(const struct item *item, Value pointer);

bool differ_by_constant(const struct address *x, const struct address *y);
uint64_t hash_of_terms(const struct address *address); /* equal for those that differ by a constant */

/* Writes the offset and the terms as one integer. */
Value build_offset(const struct ir *ir, const struct address *address, Type type);

static inline Value extend_term(const struct ir *ir, const struct term *term, Value value, Type type)
{
    return (term->extension == BY_ZEROS ? ir_zext : ir_sext)(ir, value, type);
}

/* Whether an extension only makes an index into a small object, which is then far from wrapping around. */
bool is_small_index(const struct item *item, Value extension);

/* As the alias scopes of two accesses tell. */
bool are_in_different_objects(const struct ir *ir, Value x, Value y);

/* The bit of the buffer argument that an access reaches, or zero. */
uint32_t argument_bit(const struct item *item, Value access);

/* Whether the lanes of a load or a store lie far apart, once private variables are interleaved. */
bool is_scattered(const struct analysis *a, Value access);

/* ranges.c. Both ends count. */
struct range {
    int64_t low, high;
};

static inline uint64_t width_of(struct range range)
{
    return (uint64_t)range.high - (uint64_t)range.low;
}

struct range range_of_term(const struct item *item, const struct term *term); /* certain */
struct range drift_of(const struct analysis *a,
                      Value value); /* a guess at how lanes of one vector differ from its first */

/* growth.c: guesses at how much an address grows. */
int64_t growth_per_pass(const struct analysis *a, const struct loop *loop, Value pointer);
int64_t growth_per_group(const struct analysis *a, Value pointer);

/* runs.c: a guess that a value has a stride but for a few jumps, as `i / 18 * pitch + i % 18` has. */
struct runs {
    int64_t stride;
    unsigned length;   /* in lanes; zero if there are no such runs */
    bool has_plateaus; /* a clamp may give many lanes one value */
};

struct runs runs_of(const struct analysis *a, Value value);
