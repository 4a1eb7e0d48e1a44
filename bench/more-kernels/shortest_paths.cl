// One step of Floyd and Warshall's algorithm, in place, with a store only where the path is shorter.
// @let N = 1024
// @global N, N
// @local 16, 16
// @launches 8
// @arg distance inout int[N * N] rand(1, 1000)
// @arg n int = N
// @arg via int = 7

__kernel void shortest_paths(__global int *distance, int n, int via)
{
    int to = get_global_id(0), from = get_global_id(1), detour = distance[from * n + via] + distance[via * n + to];
    if (detour < distance[from * n + to])
        distance[from * n + to] = detour;
}
