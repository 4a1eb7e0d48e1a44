/* Addresses that are contiguous, strided or scattered across a vector, or only nearly so. */
#include "support/twin.h"

TWIN_TEST(ids_and_sizes_describe_the_range, {
    for (uint d = 0; d < 3; d++) {
        out[i * 16 + d] = get_global_id(d);
        out[i * 16 + 3 + d] = get_local_id(d) << 16 | get_group_id(d);
        out[i * 16 + 6 + d] = get_local_size(d) << 16 | get_num_groups(d);
        out[i * 16 + 9 + d] = get_global_offset(d) << 10 | get_global_size(d);
    }
    out[i * 16 + 12] = get_local_id(in[i] % 3);
})

TWIN_TEST(strided_loads,
          { out[i] = in[2 * i] + 3 * in[3 * i + 1] + 5 * in[4 * i + 3] + 7 * in[8 * i + 5] + in[15 * i]; })

TWIN_TEST(strided_stores_leave_the_gaps_alone, {
    out[4 * i] = i;
    if (in[i] & 1)
        out[4 * i + 2] = n;
    out[4 * (n + 11) + 3 * i] = i;
})

TWIN_TEST(reversed_and_permuted_access,
          { out[n + 10 - i] = in[2 * (n + 10 - i)] + in[i ^ 1] + in[i & ~3] + in[i / 2] + in[in[i] % n]; })

TWIN_TEST(narrow_indices_wrap_within_a_vector, {
    out[i] = in[(uchar)(i + 250)] + 3 * in[200 + (signed char)(i + 3)] + 5 * in[(ushort)(i + 65531) % 1000] +
             7 * in[(uchar)(i * 3)];
})

TWIN_TEST(wide_indices_wrap_within_a_vector, {
    uint wraps = (uint)i - 5;
    int turns_negative = (int)((uint)i + 0x7ffffffb);
    out[i] = wraps < 1000 ? in[wraps] : 1;
    out[i] += (ulong)wraps >> 31;
    out[i] += turns_negative < 0 ? in[turns_negative + 0x80000000L] : 2;
    out[i] += in[((ulong)i - 7) % 1024];
})

TWIN_TEST(stencil_clamps_at_the_edges, {
    int width = get_global_size(0), height = get_global_size(1);
    int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    uint sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum = sum * 3 + in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    out[i] = sum;
})

TWIN_TEST(quotient_and_remainder_of_an_argument, {
    int pitch = n % 23 + 2;
    out[i] = in[i / pitch * 3 + i % pitch] + 3 * in[(i + 9) % n] + (i - 20) / pitch + (i - 20) % pitch * 64;
})

TWIN_TEST(loop_walks_a_column_and_a_row, {
    uint sum = 0;
    for (int k = 0; k < 12; k++)
        sum += in[k * n + i] * in[i * 12 + k];
    out[i] = sum;
})

TWIN_TEST(elements_of_every_size, {
    ((uchar *)out)[i] = ((const uchar *)in)[i + 1] + ((const uchar *)in)[3 * i];
    if (i % 5)
        ((short *)out)[n + i] = (short)((const signed char *)in)[in[i] % 99];
    ((ulong *)out)[2 * n + i] = ((const ulong *)in)[i] >> 7;
})

TWIN_TEST(pointers_are_chosen_and_advanced_by_each_item, {
    const uint *p = in[i] & 1 ? in + i : out + 4 * n + i;
    for (uint k = in[i] % 4; k > 0; k--)
        p += 3;
    out[i] = *p;
})

TWIN_TEST(array_of_structs, {
    struct particle {
        uint x, y;
        ushort tag;
        uchar flags[2];
    } p = ((const struct particle *)in)[i];
    p.x += p.y;
    p.flags[i & 1] = p.tag;
    if (i < n)
        ((struct particle *)out)[i] = p;
})

TWIN_TEST(short_vectors_are_loaded_swizzled_and_stored, {
    uint4 v = ((const uint4 *)in)[i];
    uchar4 pixel = ((const uchar4 *)in)[i];
    pixel = pixel.zyxw + pixel.wwww;
    v.xz = v.wy * (uint2){ pixel.x, pixel.z };
    if (v.y & 1)
        v = v.yzwx >> 3;
    v[in[i] % 4] = v[i % 4] + 1;
    ((uint4 *)out)[i] = v;
    ((uchar4 *)out)[5 * n + i] = pixel;
})

TWIN_TEST(short_vectors_live_across_a_divergent_loop, {
    float4 position = { i, 1, 2, 3 };
    uint3 counts = { 0, 1, 2 };
    for (uint k = 0; k < in[i] % 9; k++) {
        position = position.yzwx * 0.5f + position;
        counts += counts.zxy;
    }
    out[i] = (uint)(position.x + position.w) + counts.x * counts.z;
})

TWIN_TEST(long_walks_along_rows_of_bytes_and_words, {
    const uchar *bytes = (const uchar *)in + i * 37;
    uint sum = 0;
    for (int k = 0; k < n % 19 + 40; k++)
        sum = sum * 3 + bytes[k];
    for (uint k = 0; k < in[i] % 16; k++)
        sum = sum * 5 + in[i * 15u + k];
    for (int k = 0; k < n / 2 + 3; k++)
        sum = sum * 7 + in[i * 9 + k];
    out[i] = sum;
})

TWIN_TEST(packed_and_padded_triples_keep_their_gaps, {
    const uchar *from = (const uchar *)in;
    uchar *to = (uchar *)out;
    int items = n + 11;
    for (int c = 0; c < 3; c++)
        to[3 * i + c] = from[3 * i + 2 - c] + from[4 * i + c];
    for (int c = 0; c < 3; c++)
        to[4 * items + 4 * i + c] = from[3 * i + c] + from[3 * i + 3 + c];
    for (int c = 0; c < 3; c++)
        out[2 * items + 3 * i + c] = in[4 * i + c] ^ in[3 * i + (c + 1) % 3];
    for (int c = 0; c < 3 && i % 50; c++)
        out[5 * items + 4 * i + c] = in[3 * i + c];
})

TWIN_TEST(edges_that_mirror, {
    int left = i < 5 ? 5 - i : i - 5, right = i + 9 >= n ? 2 * n + 20 - i : i + 9;
    out[i] = in[left] + 3 * in[right] + 5 * in[i % 8 + i / 8 * 11];
})

TWIN_TEST(memory_is_contiguous_along_dimension_one, {
    int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    int z = get_global_id(2) - get_global_offset(2), at = (z * get_global_size(0) + x) * get_global_size(1) + y;
    uint sum = get_local_id(0) * 100 + get_local_id(1);
    for (int k = 0; k < n % 7 + 2; k++)
        sum += in[at + k * 3] * in[k * 5 + y];
    out[at] = sum;
})

/* Tall ranges run in bands, and the last band and the last tile of each are partial here. */
TEST(matrix_product_covers_a_ragged_range_once)
{
    enum { COLUMNS = 301, ROWS = 333, DEPTH = 40, OFFSET = 3 };
    static cl_uint a[ROWS * DEPTH], b[DEPTH * COLUMNS], c[ROWS * COLUMNS], want[ROWS * COLUMNS];
    FOR(i, COUNT(a))
        a[i] = hash(i);
    FOR(i, COUNT(b))
        b[i] = hash(~i);
    for (size_t i = OFFSET * COLUMNS; i < COUNT(want); i++)
        FOR(k, DEPTH)
            want[i] += a[i / COLUMNS * DEPTH + k] * b[k * COLUMNS + i % COLUMNS];
    const char *source = SOURCE(kernel void k(global uint * c, global const uint *a, global const uint *b, int depth) {
        int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
        uint sum = 0;
        for (int k = 0; k < depth; k++)
            sum += a[y * depth + k] * b[k * width + x];
        c[y * width + x] += sum;
    });
    run(t, build(t, source), NDRANGE(.global = { COLUMNS, ROWS - OFFSET }, .offset = { 0, OFFSET }), OUT(c), IN(a),
        IN(b), VALUE(cl_int, DEPTH));
    EXPECT_EACH(c, COUNT(c), want[i]);
}

TEST(a_volume_stored_with_its_last_dimension_first_is_covered_once)
{
    enum { X = 10, Y = 12, Z = 300, OFFSET = 2 };
    static cl_uint in[X * Y * Z], out[COUNT(in)];
    const char *source = "kernel void k(global uint *out, global const uint *in) {"
                         "    int at = (get_global_id(0) * 12 + get_global_id(1)) * 300 + get_global_id(2);"
                         "    uint recent[20];"
                         "    for (int k = 0; k < 20; k++) recent[k] = in[at] + k;"
                         "    WAIT;"
                         "    out[at] += recent[in[at - 1] % 20] + in[at - 2];"
                         "}";
    const char *options[] = { "-cl-std=CL3.0 -DWAIT=", "-cl-std=CL3.0 -DWAIT=barrier(CLK_GLOBAL_MEM_FENCE)" };
    FOR(i, COUNT(in))
        in[i] = hash(i);
    FOR(o, COUNT(options)) {
        memset(out, 0, sizeof out);
        trying("%s", options[o]);
        run(t, build_with(t, source, options[o]),
            NDRANGE(.global = { X, Y, Z - OFFSET }, .local = { 10, 3, 21 }, .offset = { 0, 0, OFFSET }), OUT(out),
            IN(in));
        EXPECT_EACH(out, COUNT(out), i % Z < OFFSET ? 0 : in[i] + in[i - 1] % 20 + in[i - 2]);
    }
}
