// Colour conversion of packed three-byte pixels.
// @let N = 1920 * 1080
// @global N
// @local none
// @arg yuv out uchar[3 * N]
// @arg rgb in uchar[3 * N] rand(0, 256)

__kernel void rgb_to_yuv(__global uchar *yuv, __global const uchar *rgb)
{
    int i = 3 * get_global_id(0);
    int r = rgb[i], g = rgb[i + 1], b = rgb[i + 2];
    yuv[i] = (77 * r + 150 * g + 29 * b) >> 8;
    yuv[i + 1] = clamp(((-43 * r - 85 * g + 128 * b) >> 8) + 128, 0, 255);
    yuv[i + 2] = clamp(((128 * r - 107 * g - 21 * b) >> 8) + 128, 0, 255);
}
