// A periodic stencil on a grid that is launched flat, so that a quotient and a remainder give the place.
// @let W = 1000, H = 1000
// @global W * H
// @local none
// @launches 4
// @arg next out float[W * H] tol=1e-5
// @arg now in float[W * H] rand(0, 1)
// @arg width int = W
// @arg height int = H

__kernel void flat_stencil(__global float *next, __global const float *now, int width, int height)
{
    int i = get_global_id(0), x = i % width, y = i / width;
    next[i] = now[y * width + (x + 1) % width] + now[y * width + (x + width - 1) % width] +
              now[(y + 1) % height * width + x] + now[(y + height - 1) % height * width + x] - 4 * now[i];
}
