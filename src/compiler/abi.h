/* The launch ABI: what the device hands to a compiled kernel. Read as C by the device and the passes, and as
 * OpenCL C by the built-ins. Program binaries do not depend on it, so it may change between releases. */
#pragma once

#ifdef __OPENCL_C_VERSION__
typedef uint abi_u32;
typedef ulong abi_u64;
#define ABI_POINTER(type) __global type *
#else
#include <stddef.h>
#include <stdint.h>
typedef uint32_t abi_u32;
typedef uint64_t abi_u64;
#define ABI_POINTER(type) type *
#endif

/* The section of a built-in function whose conversions to integers are of numbers that fit, and need no guard. */
#define ABI_IN_RANGE "charcl.in_range"

/* Alignment of the argument block, and of local and private memory: that of the widest type, double16. */
#define ABI_ALIGNMENT 128

enum { MAX_WORK_GROUP_SIZE = 4096, MAX_TALLIES = 4 };

/* An NDRange. Dimensions past `dims` have size 1 and offset 0. */
struct ndrange {
    abi_u64 dims;
    abi_u64 offset[3];
    abi_u64 global_size[3];
    abi_u64 local_size[3]; /* as enqueued; the last group of a dimension may be smaller */
    abi_u64 group_count[3];
};

/* Takes a thread's additions to the first `size` bytes of a buffer. */
struct tally {
    ABI_POINTER(char) sums;
    abi_u64 size;
};

/* What one call of a kernel's entry runs: a work-group or, if the code `ignores_groups`, any box of work-items. */
struct box {
    struct ndrange range;
    abi_u64 group_id[3];
    abi_u64 origin[3]; /* global id of the first work-item, offset included */
    abi_u32 size[3];   /* each below 2^30 */

    /* The running thread's arenas. Local memory holds the kernel's variables, then its `local` arguments. */
    ABI_POINTER(char) local_begin;
    ABI_POINTER(char) local_args;
    ABI_POINTER(char) local_end;
    ABI_POINTER(char) private_begin;
    ABI_POINTER(char) private_end;
    struct tally tallies[MAX_TALLIES];

    ABI_POINTER(const void) services; /* a struct kernel_services */
    ABI_POINTER(void) launch;         /* the device's state for this launch, for the services alone */
};

/* The argument block holds each argument at its kernel_arg.offset:
 *   value                          its bytes
 *   global or constant pointer     the address
 *   local pointer                  an abi_u64 offset from box.local_args
 *   image                          the address of a struct image_descriptor
 *   sampler                        an abi_u64 of CLK_ bits, as a sampler's initializer spells them
 *   pipe, device queue             the address of the pipe's descriptor, of the queue */

struct image_descriptor {
    ABI_POINTER(char) data;
    abi_u64 row_pitch, slice_pitch;
    abi_u32 width, height, depth, layers; /* 1 for what the image's type lacks; layers lie a slice apart */
    /* Code may be specialized on these three. */
    abi_u32 channel_order, channel_type, pixel_size;
};

/* Local memory for work-group collectives: two 8-byte values for each work-item of the largest group. */
#define SCRATCH_SIZE (2 * 8 * MAX_WORK_GROUP_SIZE)

/* Counts of the packets that have passed one end of a pipe. The other end sees only those `published`. */
struct pipe_end {
    abi_u64 reserved, committed, published;
} __attribute__((aligned(64)));

/* A ring of `capacity` packets. */
struct pipe_descriptor {
    ABI_POINTER(char) packets;
    abi_u32 packet_size, capacity;
    struct pipe_end read, write;
};

#ifndef __OPENCL_C_VERSION__
/* The most text that one call of printf makes. */
enum { PRINTF_BUFFER_SIZE = 1 << 20 };

/* Each argument of printf, the format first, is a header and then a word for each of its components. */
union printf_word {
    struct {
        uint16_t components, bits;
        uint32_t is_literal; /* it points to a constant string that is known to end */
    } header;
    uint64_t integer; /* zero-extended from `bits`; or an address */
    double real;
};

/* OpenCL C's ndrange_t. A local size of zero leaves the choice to the device. */
struct block_range {
    abi_u32 dims;
    size_t offset[3], global_size[3], local_size[3];
};

/* Functions of the device that kernels call. A built-in reaches NAME by calling `__charcl_service_NAME` without
 * the first parameter; the call is made once for each work-item that reaches it. */
#define KERNEL_SERVICES(X)                                                                                      \
    X(int, printf, const union printf_word *words, abi_u32 count)                                               \
    X(void, fail_assertion, const char *condition, const char *file, int line, const char *function, abi_u64 x, \
      abi_u64 y, abi_u64 z)                                                                                     \
    X(int, enqueue_block, void *queue, const struct block_range *range, abi_u32 num_waits, void *const *waits,  \
      void **event, abi_u32 block, const void *literal, const size_t *local_sizes)                              \
    X(int, enqueue_marker, void *queue, abi_u32 num_waits, void *const *waits, void **event)                    \
    X(void *, default_queue)                                                                                    \
    X(void *, create_user_event)                                                                                \
    X(void, set_user_event_status, void *event, int status)                                                     \
    X(void, retain_event, void *event)                                                                          \
    X(void, release_event, void *event)                                                                         \
    X(int, is_valid_event, void *event)                                                                         \
    X(void, capture_times, void *event, void *destination)                                                      \
    X(abi_u32, block_sub_group_size, abi_u32 block)                                                             \
    X(abi_u32, block_group_size, abi_u32 block, const struct block_range *range)

struct kernel_services {
#define X(result, name, ...) result (*name)(const struct box *, ##__VA_ARGS__);
    KERNEL_SERVICES(X)
#undef X
};

typedef void kernel_entry(const void *args, const struct box *box);
#endif
