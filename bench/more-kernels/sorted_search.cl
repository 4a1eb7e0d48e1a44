// A binary search for each key.
// @let N = 1 << 18, M = 1 << 16
// @global N
// @local 128
// @arg places out int[N]
// @arg keys in int[N] rand(0, 16 * M)
// @arg sorted in int[M] ramp(16, 15)
// @arg count int = M

__kernel void sorted_search(__global int *places, __global const int *keys, __global const int *sorted, int count)
{
    int key = keys[get_global_id(0)], low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[get_global_id(0)] = low;
}
