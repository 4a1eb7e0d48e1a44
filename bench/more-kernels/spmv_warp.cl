// Sparse matrix times vector as GPUs like it: 32 work-items share a row, and sum through local memory.
// @let ROWS = 40000, NNZ = 96 * ROWS + 96
// @global ROWS * 32
// @local 128
// @arg y out float[ROWS] tol=1e-4
// @arg values in float[NNZ] rand(-1, 1)
// @arg columns in int[NNZ] rand(0, ROWS)
// @arg row_start in int[ROWS + 1] ramp(96, 96)
// @arg x in float[ROWS] rand(-1, 1)

__kernel void spmv_warp(__global float *y, __global const float *values, __global const int *columns,
                        __global const int *row_start, __global const float *x)
{
    __local float partial[128];
    int lid = get_local_id(0), lane = lid & 31, row = get_group_id(0) * 4 + lid / 32;
    float sum = 0.0f;
    for (int j = row_start[row] + lane; j < row_start[row + 1]; j += 32)
        sum += values[j] * x[columns[j]];
    partial[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = 16; offset > 0; offset >>= 1) {
        if (lane < offset)
            partial[lid] += partial[lid + offset];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0)
        y[row] = partial[lid];
}
