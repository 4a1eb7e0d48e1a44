// Doubles a picture's size by linear interpolation: two neighbouring work-items read the same pixels.
// @let W = 1280, H = 720
// @global 2 * W, 2 * H
// @local none
// @arg large out uchar[4 * W * H]
// @arg small in uchar[W * H] rand(0, 256)
// @arg width int = W
// @arg height int = H

__kernel void widen_picture(__global uchar *large, __global const uchar *small, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    int left = x / 2, right = min((x + 1) / 2, width - 1), top = y / 2 * width, bottom = min((y + 1) / 2, height - 1) * width;
    large[2 * width * y + x] = (small[top + left] + small[top + right] + small[bottom + left] + small[bottom + right] + 2) / 4;
}
