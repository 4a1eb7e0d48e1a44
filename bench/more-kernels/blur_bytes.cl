// A 5x5 convolution of an 8-bit picture, with coordinates clamped at the edges.
// @let W = 1920, H = 1080
// @global W, H
// @local none
// @arg dst out uchar[W * H] tol=1
// @arg src in uchar[W * H] rand(0, 256)
// @arg weights in float[25] rand(0, 0.08)
// @arg width int = W
// @arg height int = H
// @arg radius int = 2
__kernel void blur_bytes(__global uchar *dst, __global const uchar *src, __constant float *weights, int width,
                         int height, int radius)
{
    int x = get_global_id(0), y = get_global_id(1), tap = 0;
    float sum = 0.0f;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += weights[tap++] * src[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    dst[y * width + x] = convert_uchar_sat_rte(sum);
}
