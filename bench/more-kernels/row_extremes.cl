// Each work-item normalizes its own short row of 16-bit samples: a pass for the extremes, and one to scale.
// @let ROWS = 16384, LENGTH = 200
// @global ROWS
// @local 64
// @arg scaled out uchar[ROWS * LENGTH] tol=1
// @arg samples in short[ROWS * LENGTH] rand(-9000, 9000)
// @arg length int = LENGTH

__kernel void row_extremes(__global uchar *scaled, __global const short *samples, int length)
{
    int first = get_global_id(0) * length, least = SHRT_MAX, most = SHRT_MIN;
    for (int i = 0; i < length; i++)
        least = min(least, (int)samples[first + i]), most = max(most, (int)samples[first + i]);
    float factor = 255.0f / (most - least);
    for (int i = 0; i < length; i++)
        scaled[first + i] = (uchar)((samples[first + i] - least) * factor);
}
