/* A box is taken as one sequence of bytes, row after row, and cut into equal pieces for the workers. */
#include "device/cpu/transfer.h"
#include "base/cache_line.h"

#include "device/cpu/float_state.h"
#include "device/cpu/pool.h"

#include <string.h>

enum {
    PIECE_SIZE = 64 << 10, /* a multiple of every pattern */
    BLOCK_SIZE = MAX_PATTERN_SIZE,
    PREFETCH_DISTANCE = 1 << 10,

    /* Rough figures for one thread, to judge how many are worth waking. */
    BYTES_PER_NANOSECOND = 16,
    NANOSECONDS_PER_ROW = 8,
    BRIEF_NANOSECONDS = 2000,
};

/* Whole cache lines. */
typedef char block __attribute__((vector_size(BLOCK_SIZE), may_alias));

enum route {
    CACHED,     /* the data may stay in the cache */
    STREAMED,   /* it would only flush the cache, so stores go around it, which saves reading each line */
    PREFETCHED, /* likewise, on a processor that streams slowly */
};

struct transfer {
    const struct region *src, *dst; /* a fill has no source */
    size_t shape[3];
    enum route route;
    char pattern[2 * BLOCK_SIZE]; /* repeated, so that a block may start at any of its bytes */
};

static uint64_t expected_time(const size_t shape[3])
{
    size_t rows = shape[1] * shape[2];
    return rows * shape[0] / BYTES_PER_NANOSECOND + rows * NANOSECONDS_PER_ROW;
}

bool transfer_is_brief(const size_t shape[3])
{
    return expected_time(shape) <= BRIEF_NANOSECONDS;
}

/* The bytes of a run that come before its first aligned block. */
static size_t head_size(const char *dst, size_t size)
{
    size_t head = -(uintptr_t)dst % BLOCK_SIZE;
    return head < size ? head : size;
}

static inline void prefetch_ahead(const char *at)
{
    for (size_t line = 0; line < BLOCK_SIZE; line += CACHE_LINE)
        __builtin_prefetch(at + PREFETCH_DISTANCE + line);
}

static void copy_run(char *dst, const char *src, size_t size, enum route route)
{
    block bytes;
    size_t done = route == CACHED ? 0 : head_size(dst, size);
    memmove(dst, src, done);
    for (; route == STREAMED && size - done >= BLOCK_SIZE; done += BLOCK_SIZE) {
        memcpy(&bytes, src + done, BLOCK_SIZE);
        __builtin_nontemporal_store(bytes, (block *)(dst + done));
    }
    for (; route == PREFETCHED && size - done >= BLOCK_SIZE; done += BLOCK_SIZE) {
        prefetch_ahead(src + done);
        prefetch_ahead(dst + done);
        memcpy(&bytes, src + done, BLOCK_SIZE);
        *(block *)(dst + done) = bytes;
    }
    memmove(dst + done, src + done, size - done);
}

static void fill_run(char *dst, const char *pattern, size_t size, enum route route)
{
    block bytes;
    size_t head = head_size(dst, size), done = head;
    memcpy(dst, pattern, head);
    memcpy(&bytes, pattern + head, BLOCK_SIZE);
    for (; route == STREAMED && size - done >= BLOCK_SIZE; done += BLOCK_SIZE)
        __builtin_nontemporal_store(bytes, (block *)(dst + done));
    for (; size - done >= BLOCK_SIZE; done += BLOCK_SIZE) {
        if (route == PREFETCHED)
            prefetch_ahead(dst + done);
        *(block *)(dst + done) = bytes;
    }
    memcpy(dst + done, pattern + head, size - done);
}

static void run_pieces(void *context, struct chunk *chunk)
{
    const struct transfer *transfer = context;
    const size_t *shape = transfer->shape;
    size_t start = chunk->begin * PIECE_SIZE, stop = chunk->end * PIECE_SIZE, total = shape[0] * shape[1] * shape[2];
    size_t left = (stop < total ? stop : total) - start;
    for (size_t row = start / shape[0], column = start % shape[0], size; left; row++, column = 0, left -= size) {
        char *dst = region_row(transfer->dst, shape, row) + column;
        size = shape[0] - column < left ? shape[0] - column : left;
        if (transfer->src)
            copy_run(dst, region_row(transfer->src, shape, row) + column, size, transfer->route);
        else
            fill_run(dst, transfer->pattern, size, transfer->route);
    }
    if (transfer->route == STREAMED) /* a release does not order streaming stores */
        atomic_thread_fence(memory_order_seq_cst);
}

static bool is_packed(const struct region *region, const size_t shape[3])
{
    return !region || ((shape[1] == 1 || region->row_pitch == shape[0]) &&
                       (shape[2] == 1 || region->slice_pitch == shape[0] * shape[1]));
}

static void run_transfer(cl_device_id device, struct transfer *transfer, const size_t shape[3])
{
    size_t total = shape[0] * shape[1] * shape[2];
    if (!total)
        return;
    bool packed = is_packed(transfer->src, shape) && is_packed(transfer->dst, shape);
    memcpy(transfer->shape, packed ? (const size_t[]){ total, 1, 1 } : shape, sizeof transfer->shape);
    if (total >= device_cache_size(device) / (transfer->src ? 2 : 1))
        transfer->route = device->hardware->processor.streams_slowly ? PREFETCHED : STREAMED;
    uint64_t pieces = (total - 1) / PIECE_SIZE + 1;
    if (pieces == 1) {
        run_pieces(transfer, &(struct chunk){ 0, 1 });
        return;
    }
    float_state saved = float_state_enter();
    pool_split(device, pieces, expected_time(transfer->shape), run_pieces, transfer);
    float_state_leave(saved);
}

/* A buffer that uses the host's memory may be read into, or written from, that very memory. */
void transfer_copy(cl_device_id device, const struct copy *copy)
{
    const size_t *shape = copy->shape;
    if (shape[1] * shape[2] == 1 && shape[0] <= PIECE_SIZE)
        memmove(copy->dst.data, copy->src.data, shape[0]);
    else
        run_transfer(device, &(struct transfer){ &copy->src, &copy->dst }, shape);
}

void transfer_fill(cl_device_id device, const struct fill *fill)
{
    struct transfer transfer = { .dst = &fill->dst };
    memcpy(transfer.pattern, fill->pattern, fill->pattern_size);
    for (size_t size = fill->pattern_size; size < sizeof transfer.pattern; size *= 2)
        memcpy(transfer.pattern + size, transfer.pattern, size);
    run_transfer(device, &transfer, fill->shape);
}

void device_copy(cl_device_id device, void *dst, const void *src, size_t size)
{
    struct copy copy = { { .data = (char *)src }, { .data = dst }, { size, 1, 1 } };
    if (transfer_is_brief(copy.shape) || !device_accepts_help(device))
        memcpy(dst, src, size);
    else
        transfer_copy(device, &copy);
}
