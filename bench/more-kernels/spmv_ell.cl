// A sparse matrix in ELLPACK form times a vector: two streams for each column, and a gather.
// @let N = 260000, WIDTH = 12
// @global (N + 127) // 128 * 128
// @local 128
// @arg y out float[N] tol=1e-4
// @arg values in float[N * WIDTH] rand(-1, 1)
// @arg columns in int[N * WIDTH] rand(0, N)
// @arg x in float[N] rand(-1, 1)
// @arg n int = N
// @arg width int = WIDTH

__kernel void spmv_ell(__global float *y, __global const float *values, __global const int *columns,
                       __global const float *x, int n, int width)
{
    int row = get_global_id(0);
    if (row >= n)
        return;
    float sum = 0;
    for (int k = 0; k < width; k++)
        sum += values[k * n + row] * x[columns[k * n + row]];
    y[row] = sum;
}
