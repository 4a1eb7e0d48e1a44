/* A little of each family of instructions, for the fuzzer of the SPIR-V reader to start from. */
struct record {
    float4 place;
    short counts[3];
};
constant int table[4] = { 1, 2, 3, 4 };
constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__attribute__((noinline)) float weigh(const struct record *record, int i)
{
    float whole;
    return fract(record->place[i & 3], &whole) * whole + record->counts[i % 3];
}

__attribute__((reqd_work_group_size(8, 1, 1))) kernel void k(global float *out, global int *count, struct record record,
                                                            read_only image2d_t image)
{
    local float tile[8];
    size_t id = get_global_id(0);
    tile[get_local_id(0)] = read_imagef(image, nearest, (int2)(id, 0)).x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < *count; i++)
        switch (table[i & 3]) {
        case 1:  out[id] += weigh(&record, i); break;
        case 2:  vstore4(sin(record.place).wzyx, id, out); break;
        default: atomic_add(count, convert_int_sat_rtp(tile[i & 7]));
        }
    out[id] = work_group_reduce_add(out[id]);
}
