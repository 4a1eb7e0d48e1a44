// y = A x: each work-item walks along a row, so neighbours are a row apart.
// @let ROWS = 2048, COLS = 2048
// @global ROWS
// @local 64
// @arg y out float[ROWS] tol=1e-4
// @arg a in float[ROWS * COLS] rand(-1, 1)
// @arg x in float[COLS] rand(-1, 1)
// @arg rows int = ROWS
// @arg cols int = COLS
__kernel void gemv_rows(__global float *y, __global const float *a, __global const float *x, int rows, int cols)
{
    int i = get_global_id(0);
    if (i < rows) {
        y[i] = 0.0f;
        for (int j = 0; j < cols; j++)
            y[i] += a[i * cols + j] * x[j];
    }
}
