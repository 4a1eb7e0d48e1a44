// Each work-item walks until it leaves a disc, so that lanes finish at very different times.
// @let N = 1 << 16
// @global N
// @local 64
// @arg steps out int[N]
// @arg radius int = 10

__kernel void random_walk(__global int *steps, int radius)
{
    uint state = get_global_id(0) * 747796405u + 2891336453u;
    int x = 0, y = 0, count = 0;
    while (x * x + y * y < radius * radius) {
        state = state * 1664525u + 1013904223u;
        uint way = state >> 30;
        x += (way == 0) - (way == 1);
        y += (way == 2) - (way == 3);
        count++;
    }
    steps[get_global_id(0)] = count;
}
