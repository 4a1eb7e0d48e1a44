// A running sum down each column of a volume, launched with the slowest dimension first.
// @let X = 256, Y = 256, Z = 32
// @global Y, X
// @local 8, 8
// @arg volume inout float[X * Y * Z] rand(0, 1) tol=1e-4
// @arg plane int = X * Y
// @arg width int = X
// @arg depth int = Z

__kernel void column_sums(__global float *volume, int plane, int width, int depth)
{
    int at = get_global_id(0) * width + get_global_id(1);
    for (int z = 1; z < depth; z++)
        volume[z * plane + at] += volume[(z - 1) * plane + at];
}
