// The nearest of 16 centres to each point, whose 24 features lie side by side.
// @let N = 100000, F = 24, K = 16
// @global (N + 255) // 256 * 256
// @local 256
// @arg cluster out int[N] outliers=0.001
// @arg points in float[N * F] rand(0, 1)
// @arg centres in float[K * F] rand(0, 1)
// @arg n int = N
// @arg features int = F
// @arg k int = K
__kernel void kmeans_assign(__global int *cluster, __global const float *points, __global const float *centres, int n,
                            int features, int k)
{
    uint point = get_global_id(0);
    if (point >= n)
        return;
    float least = FLT_MAX;
    int nearest = 0;
    for (int c = 0; c < k; c++) {
        float squared = 0.0f;
        for (int f = 0; f < features; f++) {
            float d = points[point * features + f] - centres[c * features + f];
            squared += d * d;
        }
        if (squared < least) {
            least = squared;
            nearest = c;
        }
    }
    cluster[point] = nearest;
}
