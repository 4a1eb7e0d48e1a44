/* The one description of a processor, for the device and the compiler. Nothing else may assume an architecture. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* In the time of a simple operation on one vector register, of which a core does about two in a cycle. */
struct costs {
    float scalar_operation;
    float scalar_store;
    float scalar_division, vector_division; /* of floats, and their roots */
    float scalar_product, vector_product;   /* of 64-bit integers */
    float float_latency, load_latency;
    float shuffle;                       /* across a whole register, in an order that is known */
    float permutation;                   /* one use of `permutes` below, with its loads and the blend of its result */
    float lane_load, lane_store;         /* a scalar access, and the moves between it and a vector */
    float gathered_lane, scattered_lane; /* by one instruction; zero if there is none */
    float masked_store;
    float branch; /* that is well predicted, with a test of a mask */
};

/* A first-level cache has this many places for lines that lie a multiple of its span apart. */
enum { CACHE_WAYS = 8, CACHE_SPAN = 4096 };

/* An intrinsic that picks from `sources` registers by a vector of numbers, which is its operand `picks_at`. */
struct permutes {
    const char *intrinsic;
    unsigned sources, picks_at;
    bool picks_bytes; /* else 32-bit words */
};

struct processor {
    const char *names;                   /* the values of CHARCL_CPU that ask for it, between blanks */
    const char *triple, *cpu, *features; /* as LLVM names them */
    unsigned vector_bits;                /* 128, 256 or 512 */
    unsigned vector_registers;           /* 16 or 32 */
    bool has_mask_registers;
    bool has_masked_memory; /* masked loads and stores of 32- and 64-bit elements */
    bool has_fma;
    bool has_fine_rsqrt;           /* the estimate below is good to 14 bits, for denormals too */
    bool streams_slowly;           /* stores around the cache are slower than prefetched ones through it */
    unsigned decoded_instructions; /* about how many of the IR's a core keeps decoded */
    const char *rsqrt_estimate;    /* an intrinsic on whole vectors of floats, good to 11 bits, or NULL */
    const char *ternary_logic;     /* an intrinsic for any bitwise function of three vectors, less its width, or NULL */
    const char *sleef_isa;         /* the suffix of SLEEF's functions on vectors of vector_bits */
    struct permutes permutes;
    struct costs costs;
};

static inline bool has_masked_access(const struct processor *processor, size_t element_size)
{
    return processor->has_masked_memory && (element_size >= 4 || processor->has_mask_registers);
}

struct processor host_processor(void);

/* Any that there is a description of, whatever the host; NULL if the name is unknown. */
const struct processor *named_processor(const char *name);
