/* Addresses that follow no stride, but lie near each other or in a short range. */
#include "support/twin.h"

TWIN_TEST(quotients_of_the_id, {
    out[i] = in[i / 2] + 3 * in[i / 3 + 7] + 5 * in[i * 3 / 2] + 7 * in[(i & ~3) + 1] + 11 * in[(n + 40 - i) >> 1];
})

TWIN_TEST(idle_lanes_lie_outside_the_buffer, {
    if (i >= 5 && in[i] % 5)
        out[i] = in[(uint)(i - 5) / 2] + in[(i - 5) ^ 3] + ((const uchar *)in)[(uint)(i - 5) / 3];
})

TWIN_TEST(partners_within_blocks_of_any_length, {
    uint sum = 0;
    for (int block = 1; block <= n && block < 200; block += block / 2 + 1)
        for (int distance = 1; distance < block; distance *= 2)
            sum = 3 * sum + in[(block + 1) * (i / block) + ((i % block) ^ distance)];
    out[i] = sum;
})

TWIN_TEST(aligned_records_end_where_their_mask_does, {
    uint j = in[i] % 200;
    for (int k = 0; k < 4; k++)
        out[i] = 3 * out[i] + in[j / 4 * 4 + k] + 5 * in[(j & 60) + k];
})

TWIN_TEST(clamped_lanes_share_the_element_at_an_edge, {
    uint sum = 0;
    for (int row = 0; row < n % 5 + 2; row++)
        if (in[i] % 11)
            sum = 3 * sum + in[row * 40 + min(max(i - 21, 0), n / 2)];
    out[i] = sum;
})

TWIN_TEST(clamps_and_remainders_bound_an_index, {
    int v = in[i] % 100 - 50;
    out[i] = in[clamp(v, 0, 15)] + 3 * in[clamp(v, -6, 9) + 6] + 5 * in[in[i] % 13] + 7 * in[v % 9 + 8] +
             11 * in[(in[i] & 3) * 4 + (in[i] >> 30)];
})

TWIN_TEST(tables_of_every_element_size, {
    uint j = in[i];
    unsigned long wide = ((const unsigned long *)in)[j & 7];
    out[i] = ((const uchar *)in)[j & 63] + ((const unsigned short *)in)[j >> 28] + (uint)(wide ^ wide >> 29);
})

TWIN_TEST(rows_walked_backwards, {
    uint *own = out + 16 * i;
    for (int k = 16 - 2; k >= n % 3; k--)
        own[k] -= in[16 * i + k] * own[k + 1];
})

TWIN_TEST(strides_that_run_backwards, {
    if (i < n) {
        out[n - i] = in[2 * (n - i)];
        out[n + 1 + 3 * (n - i)] = in[3 * (n - i)] ^ in[3 * (n - i) + 1];
    }
})

TWIN_TEST(bytes_fill_whole_registers, {
    uchar plain = 0, weighted = 0;
    for (int row = 0; row < 5; row++) {
        uchar byte = ((const uchar *)in)[row * n + i];
        plain ^= byte;
        weighted = (uchar)(weighted << 1) ^ (weighted & 0x80 ? 0x1d : 0) ^ byte;
    }
    if (plain & 3)
        ((uchar *)out)[i] = weighted;
})

TEST(last_active_work_item_leaves_its_value)
{
    cl_int last[2] = { 0 };
    cl_kernel k = build(t, "kernel void k(global int *last) { int i = get_local_id(0); if (i % 7 == 3 && i < 20 && i > "
                           "12) last[1] = i; }");
    run(t, k, GROUPED(64, 64), INOUT(last));
    EXPECT_EACH(last, 2, 17 * i);
}

TWIN_TEST(flat_index_splits_into_rows, {
    uint sum = in[i / 21 * 30 + i % 21] + 3 * ((const uchar *)in)[i / 18 * 40 + i % 18] + 5 * in[(i + 5) % 37];
    if (in[i] % 7 && i >= 3)
        out[(i - 3) / 19 * 25 + (i - 3) % 19] = sum + (in + (size_t)i / 17 * 20)[(size_t)i % 17];
})
