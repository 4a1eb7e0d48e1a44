/* Sizes that wrap around, or that no machine could hold. */
#include "support/host.h"

static const size_t back = -(size_t)1024, big = (size_t)1 << 32;

TEST(wrapping_transfers_are_refused)
{
    cl_uint data[1024], pattern = 0;
    size_t zero[3] = { 0 };
    FOR(i, 1024)
        data[i] = hash(i);
    cl_mem mem = buffer(t, sizeof data, data), other = buffer(t, sizeof data, NULL);

    EXPECT_REFUSED(CL_INVALID_BUFFER_SIZE, clCreateBuffer, t->context, 0, SIZE_MAX, NULL);
    EXPECT(!clSVMAlloc(t->context, CL_MEM_READ_WRITE, SIZE_MAX, 0));
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, mem, 0, CL_BUFFER_CREATE_TYPE_REGION,
                   &(cl_buffer_region){ back, 2048 });
    EXPECT_REFUSED(CL_INVALID_VALUE, clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_READ, back, 2048, 0, NULL,
                   NULL);
    EXPECT_EQ(clEnqueueReadBuffer(t->queue, mem, CL_TRUE, back, 2048, data, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueWriteBuffer(t->queue, mem, CL_TRUE, back, 2048, data, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueFillBuffer(t->queue, mem, &pattern, 4, back, 2048, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueCopyBuffer(t->queue, other, mem, 0, back, 2048, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueCopyBufferRect(t->queue, other, mem, zero, (size_t[]){ 0, big, 0 }, (size_t[]){ 16, 1, 1 }, 0, 0,
                                      big, 0, 0, NULL, NULL),
              CL_INVALID_VALUE);
    EXPECT_BYTES(read_buffer(t, mem, sizeof data), data, sizeof data);
}

TEST(wrapping_launches_are_refused)
{
    cl_kernel k = build(t, "kernel void k(global uint *o, local uint *l) {"
                           "    l[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); *o = *l;"
                           "}");
    cl_mem out = buffer(t, sizeof(cl_uint), NULL);
    SET_ARG(k, 0, cl_mem, out);
    EXPECT_OK(clSetKernelArg(k, 1, 8192, NULL));
    EXPECT_EQ(enqueue(t, k, NDRANGE({ 2048 }, .offset = { back }), NULL), CL_INVALID_GLOBAL_OFFSET);
    EXPECT(enqueue(t, k, NDRANGE({ big, big }, { big, big }), NULL) != CL_SUCCESS);
    EXPECT(clSetKernelArg(k, 1, SIZE_MAX, NULL) != CL_SUCCESS || enqueue(t, k, GROUPED(1, 1), NULL) != CL_SUCCESS);
    EXPECT_EQ(*(cl_uint *)read_buffer(t, out, sizeof(cl_uint)), 0);
}

TEST(private_array_of_256_mib_works_or_is_refused)
{
    const char *source = "kernel void k(global uint *out, uint stride) {"
                         "    uint a[1 << 26], i = get_global_id(0);"
                         "    for (uint j = 0; j < 64; j++) a[j * stride] = i + j * j;"
                         "    out[i] = a[(63 - i) * stride];"
                         "}";
    cl_kernel k = try_to_build(t, CHECKED(clCreateProgramWithSource, t->context, 1, &source, NULL));
    if (k) {
        cl_mem out = buffer(t, 2 * sizeof(cl_uint), NULL);
        SET_ARG(k, 0, cl_mem, out);
        SET_ARG(k, 1, cl_uint, 1 << 20);
        if (try_to_run(t, k, GROUPED(2, 1))) {
            cl_uint *got = read_buffer(t, out, 2 * sizeof *got);
            EXPECT_EACH(got, 2, i + (63 - i) * (63 - i));
        }
    }
    expect_working(t, 1);
}
