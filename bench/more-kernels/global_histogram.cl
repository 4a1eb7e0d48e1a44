// A histogram straight in global memory, with a count and a total for each bin.
// @let N = 1 << 21, BINS = 1024
// @global N
// @local 256
// @arg counts inout uint[BINS]
// @arg totals inout uint[BINS]
// @arg samples in uint[N] rand(0, 64 * BINS)

__kernel void global_histogram(__global uint *counts, __global uint *totals, __global const uint *samples)
{
    uint sample = samples[get_global_id(0)];
    atomic_inc(&counts[sample / 64]);
    atomic_add(&totals[sample / 64], sample);
}
