// Maps each byte of a picture through a table.
// @let N = 1 << 23
// @global N
// @local none
// @arg mapped out uchar[N]
// @arg picture in uchar[N] rand(0, 256)
// @arg curve in uchar[256] rand(0, 256)

__kernel void tone_curve(__global uchar *mapped, __global const uchar *picture, __global const uchar *curve)
{
    int gid = get_global_id(0);
    mapped[gid] = curve[picture[gid]];
}
