// Counts and sums through global atomics, which all work-items aim at the same two words.
// @let N = 2000000
// @global (N + 255) // 256 * 256
// @local 256
// @arg totals inout uint[2]
// @arg data in uint[N] rand(0, 1000)
// @arg n int = N
__kernel void count_matches(__global uint *totals, __global const uint *data, int n)
{
    int gid = get_global_id(0);
    if (gid < n && data[gid] % 3 == 0) {
        atomic_inc(&totals[0]);
        atomic_add(&totals[1], data[gid]);
    }
}
