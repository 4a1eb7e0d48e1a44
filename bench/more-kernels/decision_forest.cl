// Walks down eight decision trees: each step's loads wait for the last one's.
// @let N = 1 << 16, TREES = 8, NODES = 1024, FEATURES = 16
// @global N
// @local 64
// @options -DTREES=8 -DNODES=1024 -DFEATURES=16
// @arg scores out float[N] tol=1e-4
// @arg samples in float[FEATURES * N] rand(0, 1)
// @arg feature in int[TREES * NODES] rand(0, FEATURES)
// @arg threshold in float[TREES * NODES] rand(0, 1)

__kernel void decision_forest(__global float *scores, __global const float *samples, __global const int *feature,
                              __global const float *threshold)
{
    int gid = get_global_id(0);
    float score = 0;
    for (int tree = 0; tree < TREES; tree++) {
        int node = 1, root = tree * NODES;
        while (node < NODES / 2)
            node = 2 * node + (samples[gid * FEATURES + feature[root + node]] > threshold[root + node]);
        score += threshold[root + node];
    }
    scores[gid] = score;
}
