/* cl_intel_subgroups and cl_khr_work_group_uniform_arithmetic. */
#include "support/programs.h"

enum { SIZE = 8, ITEMS = 4 * SIZE };

#define KERNEL(parameters, body)                                                    \
    "__attribute__((intel_reqd_sub_group_size(8))) kernel void k(" parameters ") {" \
    "    int i = get_global_id(0), lane = get_sub_group_local_id(), first = i - lane; " body "}"

TEST(shuffles_run_on_into_their_second_source)
{
    cl_int out[ITEMS][4];
    cl_kernel k =
        build(t, KERNEL("global int4 *out",
                        "out[i] = (int4)(intel_sub_group_shuffle_down((short2)(0, i), (short2)(0, 100 + i), 3).y,"
                        "                intel_sub_group_shuffle_up(-1.0 * i, 1.0 * i, lane % 3 + 1),"
                        "                intel_sub_group_shuffle((char3)(0, 0, i), 7 - lane).z,"
                        "                intel_sub_group_shuffle_xor((long)i, 5));"));
    run(t, k, GROUPED(ITEMS, 2 * SIZE), OUT(out));
    for (int i = 0; i < ITEMS; i++) {
        int lane = i % SIZE, delta = lane % 3 + 1;
        EXPECT_EQ(out[i][0], lane + 3 < SIZE ? i + 3 : 100 + i + 3 - SIZE);
        EXPECT_EQ(out[i][1], lane >= delta ? i - delta : -(i - delta + SIZE));
        EXPECT_EQ(out[i][2], i ^ 7);
        EXPECT_EQ(out[i][3], i ^ 5);
    }
}

TEST(small_types_have_collectives)
{
    cl_int out[ITEMS];
    cl_kernel k = build(t, KERNEL("global int *out", "out[i] = intel_sub_group_scan_inclusive_add((uchar)50) +"
                                                     "         1000 * intel_sub_group_broadcast((short4)i, 2).w;"));
    run(t, k, GROUPED(ITEMS, 2 * SIZE), OUT(out));
    EXPECT_EACH(out, ITEMS, (cl_uchar)(50 * (i % SIZE + 1)) + 1000 * (i - i % SIZE + 2));
}

TEST(blocks_in_buffers_are_strided_by_the_sub_group)
{
    cl_ushort in[2 * ITEMS];
    cl_ulong out[2 * ITEMS];
    FOR(i, 2 * ITEMS)
        in[i] = 3 * i;
    cl_kernel k = build(t, KERNEL("global ushort *in, global ulong *out",
                                  "ushort2 x = intel_sub_group_block_read_us2(in + 2 * first);"
                                  "intel_sub_group_block_write_ul2(out + 2 * first, (ulong2)(x.y, x.x));"));
    run(t, k, GROUPED(ITEMS, 2 * SIZE), IN(in), OUT(out));
    EXPECT_EACH(out, 2 * ITEMS, 3 * (i ^ SIZE));
}

TEST(blocks_in_images_stop_at_the_edges)
{
    enum { WIDTH = 6, HEIGHT = 2 };
    cl_uint pixels[HEIGHT][WIDTH] = { { 1, 2, 3, 4, 5, 6 }, { 11, 12, 13, 14, 15, 16 } }, out[SIZE][2];
    cl_image_format format = { CL_RGBA, CL_UNORM_INT8 };
    cl_image_desc shape = { CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT };
    cl_mem from = MAKE(t, clCreateImage, t->context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_mem to = MAKE(t, clCreateImage, t->context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_kernel k = build(t, KERNEL("global uint2 *out, read_only image2d_t from, write_only image2d_t to",
                                  "out[i] = intel_sub_group_block_read2(from, (int2)(-4, 1));"
                                  "intel_sub_group_block_write2(to, (int2)(8, 1), (uint2)(100 + i, 0));"));
    run(t, k, GROUPED(SIZE, SIZE), OUT(out), VALUE(cl_mem, from), VALUE(cl_mem, to));
    FOR(i, SIZE)
        FOR(row, 2)
            EXPECT_EQ(out[i][row], pixels[1][i == 0 ? 0 : i > WIDTH ? WIDTH - 1 : i - 1]);
    cl_uint written[HEIGHT * WIDTH];
    EXPECT_OK(clEnqueueReadImage(t->queue, to, CL_TRUE, (size_t[3]){ 0 }, (size_t[]){ WIDTH, HEIGHT, 1 }, 0, 0, written,
                                 0, NULL, NULL));
    EXPECT_EACH(written, HEIGHT * WIDTH, i < WIDTH + 2 ? pixels[i / WIDTH][i % WIDTH] : 100 + i - WIDTH - 2);
}

TEST(work_groups_fold_products_bits_and_truths)
{
    enum { GROUP = 45 };
    cl_uint out[GROUP][4], product = 1, parity = 0;
    cl_kernel k =
        build_with(t,
                   "kernel void k(global uint4 *out) {"
                   "    uint i = get_global_id(0);"
                   "    out[i] = (uint4)(work_group_scan_inclusive_mul(2 * i + 1), work_group_scan_exclusive_xor(i),"
                   "                     work_group_scan_exclusive_logical_and(i == 20 ? 0 : i + 2),"
                   "                     work_group_reduce_mul(i < 5 ? 2.0f : 1.0f) + work_group_reduce_or(i << 8));"
                   "}",
                   "-cl-std=CL3.0");
    run(t, k, GROUPED(GROUP, GROUP), OUT(out));
    FOR(i, GROUP) {
        EXPECT_EQ(out[i][0], product *= 2 * i + 1);
        EXPECT_EQ(out[i][1], parity);
        EXPECT_EQ(out[i][2], i <= 20);
        EXPECT_EQ(out[i][3], 32 + (63 << 8));
        parity ^= i;
    }
}

TEST(program_may_have_its_own_function_of_such_a_name)
{
    EXPECT_EQ(
        build_result(t, "int work_group_reduce_mul(int x) { return x + 1; }" STORES("work_group_reduce_mul(2)"), ""),
        3);
}

TEST(log_tells_only_of_the_programs_own_mistakes)
{
    cl_program wrong = program_from(t, STORES("intel_sub_group_shuffle(1, 0) + missing"));
    const char *log = failed_build(t, wrong, "", CL_BUILD_PROGRAM_FAILURE);
    EXPECT_CONTAINS(log, "identifier 'missing'");
    EXPECT(!strstr(log, "identifier 'intel"));
    EXPECT_TEXT(build_log(t, built(t, program_from(t, STORES("intel_sub_group_shuffle(1, 0)")), "-Werror")), "");
}
