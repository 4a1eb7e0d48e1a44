// A matrix product in which each work-item keeps 4 x 4 sums as float4s, and takes its factors from local tiles.
// @let N = 512
// @global N // 4, N // 4
// @local 8, 8
// @arg c out float[N * N] tol=1e-4
// @arg a in float[N * N] rand(-1, 1)
// @arg b in float[N * N] rand(-1, 1)
// @arg n int = N

__kernel void register_tiles(__global float4 *c, __global const float4 *a, __global const float4 *b, int n)
{
    __local float4 left[8][8], right[8][8];
    int x = get_local_id(0), y = get_local_id(1), across = n / 4;
    float4 sums[4] = { 0 };
    for (int k = 0; k < n; k += 8) {
        left[y][x] = a[(k + y) * across + 8 * get_group_id(1) + x];
        right[y][x] = b[(k + y) * across + get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int step = 0; step < 8; step++) {
            float4 l = left[step][y], r = right[step][x];
            sums[0] += l.x * r, sums[1] += l.y * r, sums[2] += l.z * r, sums[3] += l.w * r;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        c[(4 * get_global_id(1) + i) * across + get_global_id(0)] = sums[i];
}
