// Written for a CPU: a few groups of one work-item, each with a long loop over all pairs within a cut-off.
// @let N = 2048
// @global 12
// @local 1
// @arg force out float[4 * N] tol=1e-3
// @arg atoms in float[4 * N] rand(0, 1)
// @arg count int = N

__kernel void pair_forces(__global float4 *force, __global const float4 *atoms, int count)
{
    for (int i = get_group_id(0); i < count; i += get_num_groups(0)) {
        float4 own = atoms[i];
        float3 sum = 0;
        for (int j = 0; j < count; j++) {
            float3 way = atoms[j].xyz - own.xyz;
            float squared = dot(way, way) + 1e-3f;
            if (squared < 0.25f)
                sum += way * (own.w * atoms[j].w * exp(-4 * squared) / squared);
        }
        force[i] = (float4)(sum, 0);
    }
}
