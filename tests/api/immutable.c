/* cl_ext_immutable_memory_objects. */
#include <charcl/opencl.h>

#include "support/test.h"

#define NO_EVENTS 0, NULL, NULL
#define FROZEN (CL_MEM_IMMUTABLE_EXT | CL_MEM_COPY_HOST_PTR)
#define WHOLE CL_BUFFER_CREATE_TYPE_REGION, (&(cl_buffer_region){ 0, sizeof values })

static cl_int values[] = { 1, 2, 3, 4 };
static const cl_image_format format = { CL_R, CL_SIGNED_INT32 };
static const cl_image_desc row = { CL_MEM_OBJECT_IMAGE1D, 4 };
static const size_t origin[3], pixels[] = { 4, 1, 1 };

TEST(flags_must_give_contents_and_allow_no_write)
{
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, t->context, CL_MEM_IMMUTABLE_EXT, 4, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateImage, t->context, CL_MEM_IMMUTABLE_EXT, &format, &row, NULL);
    EXPECT(!clSVMAlloc(t->context, CL_MEM_IMMUTABLE_EXT, 4, 0));
    cl_mem frozen = MAKE(t, clCreateBuffer, t->context, FROZEN, sizeof values, values);
    cl_mem_flags writable[] = { CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_MEM_HOST_WRITE_ONLY };
    FOR(i, COUNT(writable)) {
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateBuffer, t->context, FROZEN | writable[i], 4, values);
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSubBuffer, frozen, writable[i], WHOLE);
    }
    cl_image_desc view = { CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .mem_object = frozen };
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateImage, t->context, 0, &format, &view, NULL);
    MAKE(t, clCreateImage, t->context, CL_MEM_IMMUTABLE_EXT, &format, &view, NULL);
}

TEST(no_command_writes_to_a_buffer_or_its_parts)
{
    cl_mem frozen = MAKE(t, clCreateBuffer, t->context, FROZEN, sizeof values, values), other = buffer(t, 16, NULL);
    cl_mem image = MAKE(t, clCreateImage, t->context, 0, &format, &row, NULL);
    cl_mem targets[] = { frozen, MAKE(t, clCreateSubBuffer, frozen, 0, WHOLE) };
    FOR(i, COUNT(targets)) {
        cl_mem to = targets[i];
        cl_int errors[] = {
            clEnqueueWriteBuffer(t->queue, to, CL_TRUE, 0, 4, origin, NO_EVENTS),
            clEnqueueFillBuffer(t->queue, to, origin, 4, 0, 4, NO_EVENTS),
            clEnqueueCopyBuffer(t->queue, other, to, 0, 0, 4, NO_EVENTS),
            clEnqueueCopyBufferRect(t->queue, other, to, origin, origin, pixels, 0, 0, 0, 0, NO_EVENTS),
            clEnqueueCopyImageToBuffer(t->queue, image, to, origin, pixels, 0, NO_EVENTS),
        };
        EXPECT_EACH(errors, COUNT(errors), CL_INVALID_OPERATION);
        EXPECT_REFUSED(CL_INVALID_OPERATION, clEnqueueMapBuffer, t->queue, to, CL_TRUE, CL_MAP_WRITE, 0, 4, NO_EVENTS);
    }
    EXPECT_OK(clEnqueueCopyBufferToImage(t->queue, frozen, image, 0, origin, pixels, NO_EVENTS));
    EXPECT_BYTES(read_buffer(t, frozen, sizeof values), values, sizeof values);
}

TEST(no_command_writes_to_an_image)
{
    cl_mem frozen = MAKE(t, clCreateImage, t->context, FROZEN, &format, &row, values), other = buffer(t, 16, NULL);
    cl_mem image = MAKE(t, clCreateImage, t->context, 0, &format, &row, NULL);
    cl_int errors[] = {
        clEnqueueWriteImage(t->queue, frozen, CL_TRUE, origin, pixels, 0, 0, origin, NO_EVENTS),
        clEnqueueFillImage(t->queue, frozen, origin, origin, pixels, NO_EVENTS),
        clEnqueueCopyImage(t->queue, image, frozen, origin, origin, pixels, NO_EVENTS),
        clEnqueueCopyBufferToImage(t->queue, other, frozen, 0, origin, pixels, NO_EVENTS),
    };
    EXPECT_EACH(errors, COUNT(errors), CL_INVALID_OPERATION);
    EXPECT_OK(clEnqueueCopyImageToBuffer(t->queue, frozen, other, origin, pixels, 0, NO_EVENTS));
    EXPECT_BYTES(read_buffer(t, other, sizeof values), values, sizeof values);
}

TEST(kernels_take_them_only_to_read)
{
    cl_mem frozen = MAKE(t, clCreateBuffer, t->context, FROZEN, sizeof values, values);
    cl_mem image = MAKE(t, clCreateImage, t->context, FROZEN, &format, &row, values);
    cl_kernel kernel = build(t, "kernel void k(global int *out, global const int *a, constant int *b, image1d_t c)"
                                "{ *out = a[1] + b[2] + read_imagei(c, 3).x; }");
    cl_int out[1] = { 0 };
    run(t, kernel, RANGE(1), OUT(out), VALUE(cl_mem, frozen), VALUE(cl_mem, frozen), VALUE(cl_mem, image));
    EXPECT_EQ(*out, 9);
    EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof frozen, &frozen), CL_INVALID_ARG_VALUE);
    EXPECT_EQ(clSetKernelArg(build(t, "kernel void k(write_only image1d_t c) {}"), 0, sizeof image, &image),
              CL_INVALID_ARG_VALUE);
}
