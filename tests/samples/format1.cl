/* The source of format1.bin, which CharCL 0.1.0 made of it with -cl-std=CL2.0. */
struct shape {
    char scale;
    int2 offsets;
};

constant float squares[] = { 1, 4, 9, 16 };
global int base = 70000;

kernel void k(global int *out, struct shape shape)
{
    local int ids[4];
    size_t i = get_global_id(0), l = get_local_id(0);
    ids[l] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = ids[3 - l] * shape.scale + (i & 1 ? shape.offsets.y : shape.offsets.x) +
             1000 * convert_int_rte(sqrt(squares[l])) + base;
}
