// A bitonic sort of each group's keys in local memory.
// @let N = 1 << 18
// @global N
// @local 256
// @arg keys inout uint[N] rand(0, 2**32)

__kernel void sort_in_group(__global uint *keys)
{
    __local uint block[256];
    int lid = get_local_id(0);
    block[lid] = keys[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int run = 2; run <= 256; run *= 2)
        for (int distance = run / 2; distance > 0; distance /= 2) {
            int partner = lid ^ distance;
            if (partner > lid) {
                uint a = block[lid], b = block[partner];
                if ((a > b) == ((lid & run) == 0)) {
                    block[lid] = b;
                    block[partner] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    keys[get_global_id(0)] = block[lid];
}
