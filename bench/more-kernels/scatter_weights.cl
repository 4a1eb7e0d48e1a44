// Adds each sample's weight to its cell, by the compare-exchange loop that stands in for a float atomic.
// @let N = 1 << 19, CELLS = 1 << 16
// @global N
// @local 128
// @arg cells inout float[CELLS] tol=1e-3
// @arg places in int[N] rand(0, CELLS)
// @arg weights in float[N] rand(0, 1)

__kernel void scatter_weights(__global float *cells, __global const int *places, __global const float *weights)
{
    volatile __global uint *cell = (volatile __global uint *)cells + places[get_global_id(0)];
    float weight = exp(-weights[get_global_id(0)]);
    uint old;
    do
        old = *cell;
    while (atomic_cmpxchg(cell, old, as_uint(as_float(old) + weight)) != old);
}
