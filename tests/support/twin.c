#include "support/twin.h"

static const struct range ranges[] = {
    { { 256, 1, 1 }, { 128, 1, 1 } },               /* whole vectors */
    { { 211, 1, 1 }, { 37, 1, 1 }, { 1000 } },      /* partial vectors, and a smaller last group */
    { { 48, 20, 1 }, { 16, 10, 1 }, { 5, 70000 } }, /* rows */
    { { 6, 5, 7 }, { 3, 5, 2 } },                   /* rows narrower than a vector */
};

static const struct range *current;
static size_t position[3];

size_t get_global_id(uint d)
{
    return current->offset[d] + position[d];
}

size_t get_global_size(uint d)
{
    return current->global[d];
}

size_t get_global_offset(uint d)
{
    return current->offset[d];
}

size_t get_local_id(uint d)
{
    return position[d] % current->local[d];
}

size_t get_local_size(uint d)
{
    return min(current->local[d], current->global[d] - get_group_id(d) * current->local[d]);
}

size_t get_group_id(uint d)
{
    return position[d] / current->local[d];
}

size_t get_num_groups(uint d)
{
    return (current->global[d] + current->local[d] - 1) / current->local[d];
}

static void compare_on_range(struct fixture *t, cl_kernel kernel, twin *on_host)
{
    const size_t *size = current->global;
    size_t items = size[0] * size[1] * size[2], count = items * TWIN_SLOTS;
    int n = items - 11;
    uint *in = allocate(t, count * sizeof *in), *out = allocate(t, count * sizeof *out);
    uint *want = allocate(t, count * sizeof *want);
    FOR(k, count)
        in[k] = out[k] = want[k] = hash(k);
    FOR(i, items) {
        position[0] = i % size[0];
        position[1] = i / size[0] % size[1];
        position[2] = i / size[0] / size[1];
        on_host(want, in, n, i);
    }
    EXPECT_THAT(memcmp(want, in, count * sizeof *in) != 0, "the body writes nothing");
    run(t, kernel, *current, INOUT_N(out, count), IN_N(in, count), VALUE(cl_int, n));
    EXPECT_EACH(out, count, want[i]);
}

void compare_twins(struct fixture *t, const char *functions, const char *body, twin *on_host)
{
    const char *source = text(t,
                              "#pragma OPENCL FP_CONTRACT OFF\n%s\n"
                              "kernel void k(global uint *out, global const uint *in, int n)\n"
                              "{ int i = get_global_linear_id(); %s }",
                              functions, body);
    cl_kernel kernel = NULL;
    for (current = ranges; current < ranges + COUNT(ranges); current++) {
        if ((current - ranges) % 2 == 0) /* tuned code knows its first range exactly, and the next one less so */
            kernel = build_with(t, source, "-cl-std=CL3.0");
        trying("%zu x %zu x %zu work-items", current->global[0], current->global[1], current->global[2]);
        compare_on_range(t, kernel, on_host);
    }
}
