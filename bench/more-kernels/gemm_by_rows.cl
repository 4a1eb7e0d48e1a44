// C = A B with the row in dimension 0, as tutorials write it: the contiguous direction is dimension 1.
// @let N = 384
// @global N, N
// @local 16, 16
// @arg c out float[N * N] tol=1e-4
// @arg a in float[N * N] rand(-1, 1)
// @arg b in float[N * N] rand(-1, 1)
// @arg n int = N
__kernel void gemm_by_rows(__global float *c, __global const float *a, __global const float *b, int n)
{
    int i = get_global_id(0), j = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
    c[i * n + j] = sum;
}
