// A 3x3 median filter, by an insertion sort in a private array of bytes.
// @let W = 1920, H = 1080
// @global W, H
// @local none
// @arg filtered out uchar[W * H]
// @arg picture in uchar[W * H] rand(0, 256)
// @arg width int = W
// @arg height int = H

__kernel void median_filter(__global uchar *filtered, __global const uchar *picture, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    uchar sorted[9];
    for (int i = 0; i < 9; i++) {
        uchar pixel = picture[clamp(y + i / 3 - 1, 0, height - 1) * width + clamp(x + i % 3 - 1, 0, width - 1)];
        int at = i;
        for (; at > 0 && sorted[at - 1] > pixel; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = pixel;
    }
    filtered[y * width + x] = sorted[4];
}
