/* Reads, writes, copies and fills of buffers. */
#include "support/test.h"

#define XYZ(...) ((size_t[3]){ __VA_ARGS__ })
#define NO_EVENTS 0, NULL, NULL

static cl_uchar *scattered(struct fixture *t, size_t size)
{
    cl_uchar *bytes = allocate(t, size);
    FOR(i, size)
        bytes[i] = hash(i);
    return bytes;
}

/* From a size that one thread moves, through one that several do, to one that passes the cache by. */
static size_t test_size(struct fixture *t, size_t which)
{
    size_t cache = QUERY(cl_ulong, clGetDeviceInfo, t->device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    return (size_t[]){ 384, 1000 * 128, 25001 * 128, cache + 384 }[which];
}

TEST(copies_move_exactly_their_range)
{
    FOR(which, 4) {
        size_t size = test_size(t, which) - 5;
        trying("%zu bytes", size);
        cl_uchar *data = scattered(t, size), *zeros = allocate(t, 64);
        cl_mem src = buffer(t, size + 3, NULL), dst = buffer(t, size + 77, NULL);
        EXPECT_OK(clEnqueueWriteBuffer(t->queue, src, CL_FALSE, 3, size, data, NO_EVENTS));
        EXPECT_OK(clEnqueueCopyBuffer(t->queue, src, dst, 3, 13, size, NO_EVENTS));
        cl_uchar *got = read_buffer(t, dst, size + 77);
        EXPECT_BYTES(got, zeros, 13);
        EXPECT_BYTES(got + 13, data, size);
        EXPECT_BYTES(got + 13 + size, zeros, 64);
    }
}

TEST(fills_repeat_every_size_of_pattern)
{
    cl_uchar *pattern = scattered(t, 128), *zeros = allocate(t, 128);
    FOR(which, 4) {
        size_t size = test_size(t, which);
        /* Misaligned, so that the pattern's phase differs from the address's. */
        cl_uchar *data = (cl_uchar *)allocate(t, size + 257) + 1;
        cl_mem mem = MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, size + 256, data);
        for (size_t step = which == 3 ? 128 : 1; step <= 128; step *= 2) {
            trying("%zu bytes in steps of %zu", size, step);
            EXPECT_OK(clEnqueueFillBuffer(t->queue, mem, pattern, step, 128, size, NO_EVENTS));
            EXPECT_OK(clFinish(t->queue));
            EXPECT_BYTES(data, zeros, 128);
            EXPECT_BYTES(data + 128, pattern, step);
            EXPECT_BYTES(data + 128 + step, data + 128, size - step);
            EXPECT_BYTES(data + 128 + size, zeros, 128);
        }
    }
}

TEST(rectangles_keep_each_side_s_pitches)
{
    enum { W = 301, H = 70, D = 9, ROW = 320, SLICE = ROW * 75, SIZE = SLICE * 10 };
    const size_t *region = XYZ(W, H, D), *zero = XYZ(0);
    cl_uchar *data = scattered(t, SIZE), *back = allocate(t, SIZE);
    cl_mem padded = buffer(t, SIZE, NULL), packed = buffer(t, W * H * D, NULL);
    EXPECT_OK(clEnqueueWriteBufferRect(t->queue, padded, CL_FALSE, XYZ(1, 2, 0), XYZ(7, 5, 1), region, ROW, SLICE, ROW,
                                       SLICE, data, NO_EVENTS));
    EXPECT_OK(
        clEnqueueCopyBufferRect(t->queue, padded, packed, XYZ(1, 2, 0), zero, region, ROW, SLICE, 0, 0, NO_EVENTS));
    EXPECT_OK(clEnqueueReadBufferRect(t->queue, packed, CL_TRUE, zero, XYZ(7, 5, 1), region, 0, 0, ROW, SLICE, back,
                                      NO_EVENTS));
    cl_uchar *got = read_buffer(t, packed, W * H * D);
    EXPECT_EACH(got, W * H * D, data[7 + i % W + (5 + i / W % H) * ROW + (1 + i / W / H) * SLICE]);
    EXPECT_EACH(back, SIZE, i % ROW - 7 < W && i % SLICE / ROW >= 5 && i >= SLICE ? data[i] : 0);
}

TEST(copies_within_one_store_are_refused_only_if_they_overlap)
{
    cl_mem mem = buffer(t, 512, NULL);
    cl_mem part = MAKE(t, clCreateSubBuffer, mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){ 128, 128 });
    EXPECT_OK(clEnqueueCopyBuffer(t->queue, mem, mem, 0, 16, 16, NO_EVENTS));
    EXPECT_EQ(clEnqueueCopyBuffer(t->queue, mem, mem, 15, 0, 16, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EXPECT_EQ(clEnqueueCopyBuffer(t->queue, mem, part, 113, 0, 16, NO_EVENTS), CL_MEM_COPY_OVERLAP);

    /* Two boxes of 3 x 2 x 2 bytes, in rows of 8 and slices of 32. */
    FOR(offset, 64) {
        bool overlaps = false;
        FOR(i, 12 * 12) {
            size_t a = i / 12, b = i % 12;
            overlaps |= a % 3 + a / 3 % 2 * 8 + a / 6 * 32 == offset + b % 3 + b / 3 % 2 * 8 + b / 6 * 32;
        }
        trying("offset %zu", offset);
        EXPECT_EQ(
            clEnqueueCopyBufferRect(t->queue, mem, mem, XYZ(0), XYZ(offset), XYZ(3, 2, 2), 8, 32, 8, 32, NO_EVENTS),
            overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    }
}

TEST(bad_ranges_are_refused)
{
    char bytes[256] = { 0 };
    cl_mem mem = buffer(t, 256, NULL);
    cl_context other = MAKE(t, clCreateContext, NULL, 1, &t->device, NULL, NULL);
    cl_mem foreign = MAKE(t, clCreateBuffer, other, 0, 256, NULL);
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 1, 256, bytes, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueWriteBuffer(t->queue, mem, CL_TRUE, SIZE_MAX, 2, bytes, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 0, 1, NULL, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, 0, 1, bytes, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, NULL, CL_TRUE, 0, 1, bytes, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(clEnqueueCopyBuffer(t->queue, mem, foreign, 0, 0, 1, NO_EVENTS), CL_INVALID_CONTEXT);
    EXPECT_EQ(clEnqueueFillBuffer(t->queue, mem, NULL, 4, 0, 4, NO_EVENTS), CL_INVALID_VALUE);
    size_t bad_fills[][3] = { { 0, 0, 4 }, { 3, 0, 6 }, { 256, 0, 256 }, { 4, 2, 4 }, { 4, 0, 6 }, { 4, 4, 256 } };
    FOR(i, COUNT(bad_fills)) {
        size_t *fill = bad_fills[i];
        EXPECT_EQ(clEnqueueFillBuffer(t->queue, mem, bytes, fill[0], fill[1], fill[2], NO_EVENTS), CL_INVALID_VALUE);
    }
}

TEST(bad_rectangles_are_refused)
{
    const size_t big = (size_t)1 << 32;
    const struct {
        const size_t *origin, *region;
        size_t row, slice;
    } cases[] = {
        { NULL, XYZ(1, 1, 1) },         { XYZ(0), NULL },
        { XYZ(0), XYZ(1, 0, 1) },       { XYZ(0), XYZ(4, 1, 1), 3 },
        { XYZ(0), XYZ(4, 2, 1), 4, 4 }, { XYZ(0), XYZ(4, 2, 1), 4, 10 },
        { XYZ(1), XYZ(16, 4, 4) },      { XYZ(0, big), XYZ(4, 1, 1), big },
        { XYZ(0), XYZ(big, big, 1) },
    };
    char bytes[256];
    cl_mem mem = buffer(t, 256, NULL);
    FOR(i, COUNT(cases)) {
        trying("case %zu", i);
        EXPECT_EQ(clEnqueueReadBufferRect(t->queue, mem, CL_TRUE, cases[i].origin, XYZ(0), cases[i].region,
                                          cases[i].row, cases[i].slice, 0, 0, bytes, NO_EVENTS),
                  CL_INVALID_VALUE);
    }
}
