// y = A x, for an A larger than the cache: a group takes a patch of 32 rows at a time into local memory.
// @let N = 4096
// @global N
// @local 32
// @arg y out float[N] tol=1e-4
// @arg a in float[N * N] rand(-1, 1)
// @arg x in float[N] rand(-1, 1)
// @arg n int = N

__kernel void gemv_tiled(__global float *y, __global const float *a, __global const float *x, int n)
{
    __local float patch[32][33];
    int lid = get_local_id(0), top = get_group_id(0) * 32;
    float sum = 0.0f;
    for (int left = 0; left < n; left += 32) {
        for (int row = 0; row < 32; row++)
            patch[row][lid] = a[(top + row) * n + left + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int column = 0; column < 32; column++)
            sum += patch[lid][column] * x[left + column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[top + lid] = sum;
}
