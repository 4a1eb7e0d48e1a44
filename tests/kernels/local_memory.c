/* Arrays of records in local memory hold what was put there, however the compiler lays them out. */
#include "support/test.h"

enum { SIDE = 16, WIDTH = 3 * SIDE, HEIGHT = 2 * SIDE, PIXELS = WIDTH * HEIGHT };
#define PATCHES NDRANGE(.global = { WIDTH, HEIGHT }, .local = { SIDE, SIDE })

static cl_uint channel(size_t pixel, size_t index)
{
    return hash(4 * pixel + index) % 50;
}

/* The sum of a pixel and its four neighbours, where those of other groups count as 1. */
static cl_uint cross_sum(size_t pixel, size_t index)
{
    size_t x = pixel % WIDTH % SIDE, y = pixel / WIDTH % SIDE;
    return channel(pixel, index) + (x ? channel(pixel - 1, index) : 1) +
           (x < SIDE - 1 ? channel(pixel + 1, index) : 1) + (y ? channel(pixel - WIDTH, index) : 1) +
           (y < SIDE - 1 ? channel(pixel + WIDTH, index) : 1);
}

TEST(a_tile_of_pixels_with_a_border_gives_each_neighbour)
{
    static const char source[] =
        "#define PASTE(a, b) a##b\n"
        "#define JOIN(a, b) PASTE(a, b)\n"
        "typedef JOIN(T, N) pixel;\n" SOURCE(kernel void k(global uint * in, global uint * out) {
            local uchar before[5];
            local pixel tile[18][18];
            int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1) * get_global_size(0) + get_global_id(0);
            before[x % 5] = 0;
            tile[0][x + 1] = tile[17][x + 1] = tile[y + 1][0] = tile[y + 1][17] = 1;
            tile[y + 1][x + 1] = JOIN(convert_, JOIN(T, N))(JOIN(vload, N)(0, in + 4 * i));
            barrier(CLK_LOCAL_MEM_FENCE);
            local pixel *centre = &tile[y + 1][x + 1];
            pixel sum = centre[-1] + centre[0] + centre[1] + tile[y][x + 1] + tile[y + 2][x + 1];
            JOIN(vstore, N)(JOIN(convert_uint, N)(sum) + before[y % 5], 0, out + 4 * i);
        });
    static const struct {
        const char *options;
        size_t channels;
    } pixels[] = { { "-DT=float -DN=4", 4 }, { "-DT=int -DN=3", 3 },    { "-DT=uchar -DN=3", 3 },
                   { "-DT=uchar -DN=4", 4 }, { "-DT=double -DN=2", 2 }, { "-DT=ushort -DN=4", 4 } };
    static cl_uint in[4 * PIXELS], out[4 * PIXELS];
    FOR(i, COUNT(in))
        in[i] = channel(i / 4, i % 4);
    FOR(p, COUNT(pixels)) {
        memset(out, 0, sizeof out);
        run(t, build_with(t, source, pixels[p].options), PATCHES, IN(in), OUT(out));
        EXPECT_EACH(out, COUNT(out), i % 4 < pixels[p].channels ? cross_sum(i / 4, i % 4) : 0);
    }
}

enum { GROUP = 64, ITEMS = 3 * GROUP };

static cl_uint field(size_t item, size_t index)
{
    return 8 * item + index;
}

TEST(records_keep_their_order_for_every_other_way_to_reach_them)
{
    static const char source[] = SOURCE(
        typedef struct { uint a, b, c; } record; kernel void k(global uint * out, global uint * copy) {
            local record first[65], second[64];
            uint l = get_local_id(0), i = get_global_id(0);
            first[l] = (record){ 8 * i, 8 * i + 1, 8 * i + 2 };
            second[l] = (record){ 8 * i + 3, 8 * i + 4, 8 * i + 5 };
            barrier(CLK_LOCAL_MEM_FENCE);
            out[i] = first[l].a + second[l].c + second[7].b;
            copy[i] = READ;
        });
    static const struct {
        const char *options;
        size_t index;
    } reads[] = {
        { "-DREAD=first[l].b", 1 },
        { "-D \"READ=((local uint *)first)[3 * l + 2]\"", 2 },
        { "-D \"READ=((local uint *)&first[l])[out[i] < 1000000]\"", 1 },
        { "-D \"READ=((local ushort *)&second[l])[2]\"", 4 },
        { "-D \"READ=atomic_add(&second[l].a, 0)\"", 3 },
        { "-D \"READ=(out[i] < 1000000 ? second : first)[l].c\"", 5 },
        { "-D \"READ=*(local uint *)((size_t)&first[l] + 8)\"", 2 },
    };
    FOR(r, COUNT(reads)) {
        cl_uint out[ITEMS] = { 0 }, copy[ITEMS] = { 0 };
        run(t, build_with(t, source, reads[r].options), GROUPED(ITEMS, GROUP), OUT(out), OUT(copy));
        EXPECT_EACH(out, ITEMS, field(i, 0) + field(i, 5) + field(i / GROUP * GROUP + 7, 4));
        EXPECT_EACH(copy, ITEMS, field(i, reads[r].index));
    }
}

/* Tuned code prefetches such patches, past the buffer's end too. */
TEST(patches_of_a_matrix_larger_than_the_cache_are_read_whole)
{
    enum { ROWS = 2304, COLUMNS = 4096 };
    static cl_uint matrix[ROWS * COLUMNS], sums[ROWS], want[ROWS];
    FOR(i, COUNT(matrix)) {
        matrix[i] = hash(i);
        want[i / COLUMNS] += matrix[i] * (i % COLUMNS < COLUMNS / 2 ? 2 : 1);
    }
    const char *source = SOURCE(kernel void k(global const uint *matrix, global uint *sums) {
        local uint patch[32][32];
        int l = get_local_id(0), top = get_group_id(0) * 32;
        uint sum = 0;
        for (int left = 0; left < 4096; left += 32) {
            for (int row = 0; row < 32; row++)
                patch[row][l] = matrix[(top + row) * 4096 + left + l];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int column = 0; column < 32; column++)
                sum += patch[l][column] + (left < 2048 ? matrix[(top + l) * 4096 + left + column] : 0);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        sums[top + l] = sum;
    });
    run(t, build(t, source), GROUPED(ROWS, 32), IN(matrix), INOUT(sums));
    EXPECT_EACH(sums, ROWS, want[i]);
}
