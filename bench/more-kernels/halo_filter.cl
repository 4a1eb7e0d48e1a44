// A 5 x 5 filter. Each group loads its 20 x 20 patch by a flat index, which a quotient and a remainder split.
// @let W = 1024, H = 1024
// @global W, H
// @local 16, 16
// @arg smooth out float[W * H] tol=1e-4
// @arg picture in float[W * H] rand(0, 1)
// @arg weights in float[25] rand(0, 1)
// @arg width int = W
// @arg height int = H

__kernel void halo_filter(__global float *smooth, __global const float *picture, __constant float *weights, int width, int height)
{
    __local float patch[20][20];
    int x = get_local_id(0), y = get_local_id(1), left = 16 * get_group_id(0) - 2, top = 16 * get_group_id(1) - 2;
    for (int i = 16 * y + x; i < 400; i += 256)
        patch[i / 20][i % 20] = picture[clamp(top + i / 20, 0, height - 1) * width + clamp(left + i % 20, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int v = 0; v < 5; v++)
        for (int u = 0; u < 5; u++)
            sum += weights[5 * v + u] * patch[y + v][x + u];
    smooth[get_global_id(1) * width + get_global_id(0)] = sum;
}
