// An exclusive prefix sum by an up-sweep and a down-sweep, whose strides double and halve.
// @let N = 1 << 20
// @global N // 2
// @local 128
// @arg sums out int[N]
// @arg values in int[N] rand(0, 100)

__kernel void sweep_scan(__global int *sums, __global const int *values)
{
    __local int tree[256];
    int id = get_local_id(0), first = 256 * get_group_id(0), gap = 1;
    tree[2 * id] = values[first + 2 * id], tree[2 * id + 1] = values[first + 2 * id + 1];
    for (int active = 128; active > 0; active /= 2, gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active)
            tree[gap * (2 * id + 2) - 1] += tree[gap * (2 * id + 1) - 1];
    }
    if (id == 0)
        tree[255] = 0;
    for (int active = 1; active < 256; active *= 2) {
        gap /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            int low = gap * (2 * id + 1) - 1, high = low + gap, old = tree[low];
            tree[low] = tree[high];
            tree[high] += old;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[first + 2 * id] = tree[2 * id], sums[first + 2 * id + 1] = tree[2 * id + 1];
}
