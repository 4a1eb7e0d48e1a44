// Multiplies a 3 x 3 matrix by its transpose in each work-item. The matrices are structs of nine floats.
// @let N = 1 << 16
// @global N
// @local 64
// @launches 8
// @arg products out float[9 * N] tol=1e-4
// @arg matrices in float[9 * N] rand(-1, 1)

__kernel void small_matrices(__global float *products, __global const float *matrices)
{
    __global const float *m = matrices + 9 * get_global_id(0);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            float sum = 0;
            for (int k = 0; k < 3; k++)
                sum += m[3 * row + k] * m[3 * column + k];
            products[9 * get_global_id(0) + 3 * row + column] = sum;
        }
}
