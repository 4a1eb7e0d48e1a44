/* Records in local memory, at an index that is piecewise affine in pieces shorter than a vector. */
kernel void partners(global float4 *data, local float4 *tile, int rounds)
{
    uint l = get_local_id(0), n = get_local_size(0), g = get_global_id(0);
    tile[2 * l] = data[2 * g], tile[2 * l + 1] = data[2 * g + 1];
    for (int round = 0; round < rounds; round++)
        for (uint gap = n; gap > 1; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = l + l / gap * gap;
            float4 a = tile[low], b = tile[low + gap];
            uint4 picks = (as_uint4(a > b) & 4) | (uint4)(0, 1, 2, 3);
            tile[low] = shuffle2(a, b, picks), tile[low + gap] = shuffle2(b, a, picks);
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[2 * g] = tile[2 * l], data[2 * g + 1] = tile[2 * l + 1];
}

/* A group is one column, as tall as the device allows. */
kernel void columns(global const float *in, global float *out, local float *line, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), l = get_local_id(1), last = get_local_size(1) - 1;
    line[l] = in[min(y, height - 1) * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (y < height)
        out[y * width + x] = line[max(l - 1, 0)] + line[l] + line[min(l + 1, last)];
}

/* Many image reads, in a kernel that is launched once. */
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define ROW(y) TAP(-2, y) + TAP(-1, y) + TAP(0, y) + TAP(1, y) + TAP(2, y)
#define TAP(x, y) read_imagef(in, edge, at + (int2)(x, y))
kernel void taps(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, ROW(-2) + ROW(-1) + ROW(0) + ROW(1) + ROW(2));
}

/* One work-item a group, which loops over all pairs of a tile. */
kernel void pairs(global float4 *force, global const float4 *atoms, int count)
{
    for (int i = get_group_id(0); i < count; i += get_num_groups(0)) {
        float3 sum = 0;
        for (int j = 0; j < count; j++) {
            float3 d = atoms[j].xyz - atoms[i].xyz;
            float r2 = dot(d, d) + 0.01f;
            if (r2 < 0.3f)
                sum += d * native_exp(-r2) * rsqrt(r2);
        }
        force[i] = (float4)(sum, 0);
    }
}
