// An early radix-2 pass of a Stockham FFT, whose outputs interleave in runs of four.
// @let N = 1 << 21
// @global N // 2
// @local 128
// @arg y out float[2 * N] tol=1e-4
// @arg x in float[2 * N] rand(-1, 1)
// @arg run int = 4

__kernel void fft_pass(__global float2 *y, __global const float2 *x, int run)
{
    int i = get_global_id(0), k = i & (run - 1);
    float2 a = x[i], b = x[i + get_global_size(0)];
    float cosine, sine = sincos(-M_PI_F * k / run, &cosine);
    b = (float2)(b.x * cosine - b.y * sine, b.x * sine + b.y * cosine);
    y[2 * i - k] = a + b;
    y[2 * i - k + run] = a - b;
}
