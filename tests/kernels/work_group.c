/* Work-group collectives, one straight after another, in groups of every shape. */
#include "support/test.h"

enum { SUM, LEAST, INCLUSIVE_MAX, EXCLUSIVE_SUM, EXCLUSIVE_MIN, BROADCAST, ANY, ALL, RESULTS };

static const char source[] = SOURCE(kernel void k(global int *in, global long (*out)[8]) {
    size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    size_t i = get_group_id(0) * size + get_local_linear_id();
    int x = in[i];
    out[i][0] = work_group_reduce_add((long)x << 32);
    out[i][1] = work_group_reduce_min((float)x);
    out[i][2] = work_group_scan_inclusive_max(x);
    out[i][3] = work_group_scan_exclusive_add((double)x);
    out[i][4] = work_group_scan_exclusive_min(x);
    out[i][5] = work_group_broadcast(x, 0, 0, 0) +
                work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1, get_local_size(2) - 1);
    out[i][6] = work_group_any(x > 990);
    out[i][7] = work_group_all(x > -990);
});

static void check_group(const cl_int *x, cl_long (*got)[RESULTS], size_t size)
{
    cl_long sum = 0, least = CL_INT_MAX, most = CL_INT_MIN;
    FOR(i, size) {
        EXPECT_EQ(got[i][EXCLUSIVE_SUM], sum);
        EXPECT_EQ(got[i][EXCLUSIVE_MIN], least);
        sum += x[i];
        least = x[i] < least ? x[i] : least;
        most = x[i] > most ? x[i] : most;
        EXPECT_EQ(got[i][INCLUSIVE_MAX], most);
    }
    FOR(i, size) {
        EXPECT_EQ(got[i][SUM], sum * (1L << 32));
        EXPECT_EQ(got[i][LEAST], least);
        EXPECT_EQ(got[i][BROADCAST], x[0] + x[size - 1]);
        EXPECT_EQ(got[i][ANY], most > 990);
        EXPECT_EQ(got[i][ALL], least > -990);
    }
}

TEST(collectives_span_groups_of_any_shape)
{
    enum { GROUPS = 3 };
    size_t largest = QUERY(size_t, clGetDeviceInfo, t->device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const size_t shapes[][3] = {
        { 1, 1, 1 }, { 7, 1, 1 }, { 128, 1, 1 }, { 5, 3, 7 }, { 16, 4, 1 }, { largest, 1, 1 }
    };
    cl_kernel kernel = build_with(t, source, "-cl-std=CL2.0");
    FOR(s, COUNT(shapes)) {
        const size_t *shape = shapes[s];
        size_t size = shape[0] * shape[1] * shape[2], items = GROUPS * size;
        cl_int *x = allocate(t, items * sizeof *x);
        cl_long(*out)[RESULTS] = allocate(t, items * sizeof *out);
        FOR(i, items)
            x[i] = (cl_int)(hash(i) % 2000) - 1000;
        trying("groups of %zu by %zu by %zu", shape[0], shape[1], shape[2]);
        run(t, kernel, NDRANGE({ GROUPS * shape[0], shape[1], shape[2] }, { shape[0], shape[1], shape[2] }),
            IN_N(x, items), OUT_N(out, items));
        FOR(group, GROUPS)
            check_group(x + group * size, out + group * size, size);
    }
}
