/* Images and samplers, as the host sees them. */
#include "support/test.h"

#include <math.h>

#define XYZ(...) ((size_t[3]){ __VA_ARGS__ })
#define FORMAT(order, type) (&(cl_image_format){ order, type })
#define DESC(...) (&(cl_image_desc){ __VA_ARGS__ })
#define WORDS FORMAT(CL_R, CL_UNSIGNED_INT32)
#define IMAGE_INFO(image, name) QUERY(size_t, clGetImageInfo, image, name)
#define NO_EVENTS 0, NULL, NULL

/* Each type with padded pitches; the region that covers it, and the pixels from one step of that to the next. */
static const struct shape {
    cl_image_desc desc;
    size_t region[3], steps[2];
} shapes[] = {
    { { CL_MEM_OBJECT_IMAGE1D, 5, 0, 0, 0, 32 }, { 5, 1, 1 } },
    { { CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, 0, 0, 3, 32, 64 }, { 5, 3, 1 }, { 16 } },
    { { CL_MEM_OBJECT_IMAGE2D, 5, 3, 0, 0, 32 }, { 5, 3, 1 }, { 8 } },
    { { CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 3, 0, 2, 32, 128 }, { 5, 3, 2 }, { 8, 32 } },
    { { CL_MEM_OBJECT_IMAGE3D, 5, 3, 2, 0, 32, 128 }, { 5, 3, 2 }, { 8, 32 } },
};

static size_t pixel_count(const struct shape *shape)
{
    return shape->region[0] * shape->region[1] * shape->region[2];
}

static size_t padded_index(const struct shape *shape, size_t pixel)
{
    return pixel % 5 + pixel / 5 % 3 * shape->steps[0] + pixel / 15 * shape->steps[1];
}

/* Each word of its padded store holds its own index. */
static cl_mem numbered_image(struct fixture *t, const struct shape *shape)
{
    cl_uint words[64];
    FOR(i, COUNT(words))
        words[i] = i;
    trying("image type %#x", shape->desc.image_type);
    return MAKE(t, clCreateImage, t->context, CL_MEM_COPY_HOST_PTR, WORDS, &shape->desc, words);
}

static cl_uint *read_pixels(struct fixture *t, cl_mem image, const size_t *region)
{
    cl_uint *pixels = allocate(t, 16 * region[0] * region[1] * region[2]);
    EXPECT_OK(clEnqueueReadImage(t->queue, image, CL_TRUE, XYZ(0), region, 0, 0, pixels, NO_EVENTS));
    return pixels;
}

TEST(every_type_reports_its_layout)
{
    FOR(n, COUNT(shapes)) {
        const cl_image_desc *desc = &shapes[n].desc;
        cl_mem image = numbered_image(t, &shapes[n]);
        EXPECT_EQ(QUERY(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE), desc->image_type);
        EXPECT_EQ(IMAGE_INFO(image, CL_IMAGE_ELEMENT_SIZE), 4);
        EXPECT_EQ(IMAGE_INFO(image, CL_IMAGE_WIDTH), desc->image_width);
        EXPECT_EQ(IMAGE_INFO(image, CL_IMAGE_HEIGHT), desc->image_height);
        EXPECT_EQ(IMAGE_INFO(image, CL_IMAGE_DEPTH), desc->image_depth);
        EXPECT_EQ(IMAGE_INFO(image, CL_IMAGE_ARRAY_SIZE), desc->image_array_size);
        EXPECT_EQ(IMAGE_INFO(image, CL_IMAGE_ROW_PITCH), desc->image_row_pitch);
        EXPECT_EQ(IMAGE_INFO(image, CL_IMAGE_SLICE_PITCH), desc->image_slice_pitch);
    }
}

TEST(every_type_is_read_and_written_with_pitches)
{
    FOR(n, COUNT(shapes)) {
        const struct shape *shape = &shapes[n];
        cl_mem image = numbered_image(t, shape);
        cl_uint *pixels = read_pixels(t, image, shape->region), words[64];
        EXPECT_EACH(pixels, pixel_count(shape), padded_index(shape, i));
        FOR(i, COUNT(words))
            words[i] = hash(i);
        EXPECT_OK(clEnqueueWriteImage(t->queue, image, CL_TRUE, XYZ(0), shape->region, shape->desc.image_row_pitch,
                                      shape->desc.image_slice_pitch, words, NO_EVENTS));
        pixels = read_pixels(t, image, shape->region);
        EXPECT_EACH(pixels, pixel_count(shape), hash(padded_index(shape, i)));
    }
}

TEST(every_type_is_mapped_at_an_origin)
{
    FOR(n, COUNT(shapes)) {
        const struct shape *shape = &shapes[n];
        cl_mem image = numbered_image(t, shape);
        size_t row, slice, *last = XYZ(4, shape->region[1] - 1, shape->region[2] - 1);
        cl_uint *pixel = CHECKED(clEnqueueMapImage, t->queue, image, CL_TRUE, CL_MAP_READ, last, XYZ(1, 1, 1), &row,
                                 &slice, NO_EVENTS);
        EXPECT_EQ(*pixel, padded_index(shape, pixel_count(shape) - 1));
        EXPECT(row == shape->desc.image_row_pitch && slice == shape->desc.image_slice_pitch);
        EXPECT_OK(clEnqueueUnmapMemObject(t->queue, image, pixel, NO_EVENTS));
    }
}

TEST(every_type_is_filled_and_copied_through_a_buffer)
{
    FOR(n, COUNT(shapes)) {
        const struct shape *shape = &shapes[n];
        const size_t *region = shape->region;
        cl_mem src = numbered_image(t, shape), dst = numbered_image(t, shape), between = buffer(t, 128, NULL);
        EXPECT_OK(
            clEnqueueFillImage(t->queue, src, (cl_uint[4]){ 99 }, XYZ(1), XYZ(2, region[1], region[2]), NO_EVENTS));
        EXPECT_OK(clEnqueueCopyImageToBuffer(t->queue, src, between, XYZ(0), region, 8, NO_EVENTS));
        EXPECT_OK(clEnqueueCopyBufferToImage(t->queue, between, dst, 8, XYZ(0), region, NO_EVENTS));
        cl_uint *pixels = read_pixels(t, dst, region), *words = read_buffer(t, between, 128);
        EXPECT_EACH(pixels, pixel_count(shape), i % 5 == 1 || i % 5 == 2 ? 99 : padded_index(shape, i));
        EXPECT_BYTES(words + 2, pixels, 4 * pixel_count(shape));
    }
}

TEST(slice_of_a_volume_is_copied_to_a_flat_image)
{
    cl_mem flat = numbered_image(t, &shapes[2]), volume = numbered_image(t, &shapes[4]);
    EXPECT_OK(clEnqueueCopyImage(t->queue, volume, flat, XYZ(0, 0, 1), XYZ(0), XYZ(5, 3, 1), NO_EVENTS));
    cl_uint *pixels = read_pixels(t, flat, XYZ(5, 3, 1));
    EXPECT_EACH(pixels, 15, padded_index(&shapes[4], 15 + i));
}

TEST(fill_rounds_saturates_and_orders_channels)
{
    const struct {
        cl_image_format format;
        const void *color, *pixel;
    } cases[] = {
        { { CL_RGBA, CL_UNORM_INT8 }, (float[]){ 0.5F, -1, 2, NAN }, (cl_uchar[]){ 128, 0, 255, 0 } },
        { { CL_BGRA, CL_SNORM_INT8 }, (float[]){ -2, 0.5F, 1, 0 }, (cl_char[]){ 127, 64, -127, 0 } },
        { { CL_ARGB, CL_UNSIGNED_INT8 }, (cl_uint[]){ 1, 2, 300, 4 }, (cl_uchar[]){ 4, 1, 2, 255 } },
        { { CL_sRGBA, CL_UNORM_INT8 }, (float[]){ 0.5F, 0.001F, 1, 0.5F }, (cl_uchar[]){ 188, 3, 255, 128 } },
        { { CL_RG, CL_SIGNED_INT16 }, (cl_int[]){ -40000, 40000, 0, 0 }, (cl_short[]){ -32768, 32767 } },
        { { CL_RG, CL_HALF_FLOAT }, (float[]){ 1, -1e9F, 0, 0 }, (cl_half[]){ 0x3c00, 0xfc00 } },
        { { CL_A, CL_SIGNED_INT32 }, (cl_int[]){ 1, 2, 3, -4 }, (cl_int[]){ -4 } },
        { { CL_DEPTH, CL_FLOAT }, (float[]){ 0.25F }, (float[]){ 0.25F } },
    };
    FOR(i, COUNT(cases)) {
        trying("case %zu", i);
        cl_mem image = MAKE(t, clCreateImage2D, t->context, CL_MEM_READ_ONLY, &cases[i].format, 1, 1, 0, NULL);
        EXPECT_OK(clEnqueueFillImage(t->queue, image, cases[i].color, XYZ(0), XYZ(1, 1, 1), NO_EVENTS));
        EXPECT_BYTES(read_pixels(t, image, XYZ(1, 1, 1)), cases[i].pixel, 4);
    }
}

TEST(images_share_the_bytes_of_a_buffer_or_an_image)
{
    cl_mem store = buffer(t, 16, "0123456789abcdef");
    cl_image_format *rgba = FORMAT(CL_RGBA, CL_UNORM_INT8);
    cl_mem line =
        MAKE(t, clCreateImage, t->context, 0, rgba, DESC(CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .buffer = store), NULL);
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, 1, 2, .image_row_pitch = 8, .buffer = store };
    desc.mem_object = MAKE(t, clCreateImage, t->context, 0, rgba, &desc, NULL);
    cl_mem view = MAKE(t, clCreateImage, t->context, CL_MEM_READ_ONLY, FORMAT(CL_sRGBA, CL_UNORM_INT8), &desc, NULL);
    EXPECT_OK(clEnqueueWriteImage(t->queue, line, CL_TRUE, XYZ(2), XYZ(1, 1, 1), 0, 0, "WXYZ", NO_EVENTS));
    EXPECT_BYTES(read_pixels(t, view, XYZ(1, 2, 1)), "0123WXYZ", 8);
    EXPECT_EQ(QUERY(cl_mem, clGetImageInfo, line, CL_IMAGE_BUFFER), store);
    EXPECT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, t->context, 0, WORDS, &desc, NULL);
    EXPECT_EQ(clEnqueueCopyImageToBuffer(t->queue, line, store, XYZ(0), XYZ(1, 1, 1), 8, NO_EVENTS),
              CL_INVALID_MEM_OBJECT);
}

TEST(bad_images_are_refused)
{
    char host[64];
    cl_mem store = buffer(t, 16, NULL);
    size_t widest = QUERY(size_t, clGetDeviceInfo, t->device, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    const struct {
        cl_int error;
        const cl_image_format *format;
        const cl_image_desc *desc;
        void *host_ptr;
    } cases[] = {
        { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, NULL, DESC(CL_MEM_OBJECT_IMAGE1D, 1) },
        { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, FORMAT(CL_BGRA, CL_FLOAT), DESC(CL_MEM_OBJECT_IMAGE1D, 1) },
        { CL_IMAGE_FORMAT_NOT_SUPPORTED, FORMAT(CL_RGB, CL_UNORM_SHORT_565), DESC(CL_MEM_OBJECT_IMAGE1D, 1) },
        { CL_IMAGE_FORMAT_NOT_SUPPORTED, FORMAT(CL_DEPTH, CL_FLOAT), DESC(CL_MEM_OBJECT_IMAGE1D, 1) },
        { CL_IMAGE_FORMAT_NOT_SUPPORTED, FORMAT(CL_sRGBA, CL_UNORM_INT8), DESC(CL_MEM_OBJECT_IMAGE1D, 1) },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, NULL },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_BUFFER, 1) },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_IMAGE1D, 1, .num_mip_levels = 2) },
        { CL_INVALID_IMAGE_SIZE, WORDS, DESC(CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, .buffer = store) },
        { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_IMAGE2D, 1, 1, 0, 0, 5, .buffer = store) },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_IMAGE1D_BUFFER, 1) },
        { CL_INVALID_IMAGE_SIZE, WORDS, DESC(CL_MEM_OBJECT_IMAGE1D_BUFFER, 5, .buffer = store) },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 8) },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 4), host },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 9), host },
        { CL_INVALID_IMAGE_DESCRIPTOR, WORDS, DESC(CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, 0, 8, 8), host },
        { CL_INVALID_IMAGE_SIZE, WORDS, DESC(CL_MEM_OBJECT_IMAGE2D, 1, 0) },
        { CL_INVALID_IMAGE_SIZE, WORDS, DESC(CL_MEM_OBJECT_IMAGE2D, widest + 1, 1) },
        { CL_INVALID_IMAGE_SIZE, WORDS, DESC(CL_MEM_OBJECT_IMAGE2D, 1, 2, 0, 0, (size_t)1 << 63), host },
        { CL_MEM_OBJECT_ALLOCATION_FAILURE, WORDS, DESC(CL_MEM_OBJECT_IMAGE3D, 1, 1, 2, 0, 4, (size_t)1 << 63), host },
    };
    FOR(i, COUNT(cases)) {
        trying("case %zu", i);
        EXPECT_REFUSED(cases[i].error, clCreateImage, t->context, cases[i].host_ptr ? CL_MEM_USE_HOST_PTR : 0,
                       cases[i].format, cases[i].desc, cases[i].host_ptr);
    }
    EXPECT_REFUSED(CL_INVALID_IMAGE_SIZE, clCreateImage3D, t->context, 0, WORDS, 2, 2, 1, 0, 0, NULL);
}

TEST(bad_transfers_are_refused)
{
    cl_uint host[16] = { 0 };
    const size_t *one = XYZ(1, 1, 1), *zero = XYZ(0), *square = XYZ(2, 2, 1);
    cl_mem image = numbered_image(t, &shapes[2]), small = buffer(t, 15, NULL);
    cl_mem floats = MAKE(t, clCreateImage2D, t->context, 0, FORMAT(CL_R, CL_FLOAT), 1, 1, 0, NULL);
    const size_t *outside[] = { XYZ(5), XYZ(0, 3), XYZ(0, 0, 1), XYZ(SIZE_MAX), NULL };
    FOR(i, COUNT(outside))
        EXPECT_EQ(clEnqueueReadImage(t->queue, image, CL_TRUE, outside[i], one, 0, 0, host, NO_EVENTS),
                  CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueReadImage(t->queue, small, CL_TRUE, zero, one, 0, 0, host, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(clEnqueueWriteImage(t->queue, image, CL_TRUE, zero, square, 4, 0, host, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueWriteImage(t->queue, image, CL_TRUE, zero, square, 8, 16, host, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueFillImage(t->queue, image, NULL, zero, one, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_EQ(clEnqueueCopyImage(t->queue, image, floats, zero, zero, one, NO_EVENTS), CL_IMAGE_FORMAT_MISMATCH);
    EXPECT_EQ(clEnqueueCopyImage(t->queue, image, image, zero, XYZ(1, 1), square, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EXPECT_EQ(clEnqueueCopyImageToBuffer(t->queue, image, small, zero, square, 0, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_REFUSED(CL_INVALID_VALUE, clEnqueueMapImage, t->queue, image, CL_TRUE, CL_MAP_READ, zero, one, NULL, NULL,
                   NO_EVENTS);
}

TEST(sampler_reports_its_modes_and_refuses_others)
{
    cl_sampler_properties linear[] = { CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0 };
    cl_sampler_properties twice[] = { linear[0], linear[1], linear[0], linear[1], 0 };
    cl_sampler sampler = MAKE(t, clCreateSamplerWithProperties, t->context, linear);
    EXPECT_EQ(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
    EXPECT_EQ(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_CLAMP);
    EXPECT_EQ(QUERY(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSamplerWithProperties, t->context, twice);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSamplerWithProperties, t->context, (cl_sampler_properties[]){ 7, 0, 0 });
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSampler, t->context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSampler, t->context, CL_TRUE, CL_ADDRESS_NONE, CL_ADDRESS_NONE);
}

TEST(image_of_another_type_is_refused)
{
    cl_kernel kernel = build(t, "typedef image2d_t flat; kernel void k(flat a, image3d_t b, image2d_depth_t c) {}");
    cl_mem image = MAKE(t, clCreateImage, t->context, 0, &(cl_image_format){ CL_R, CL_FLOAT },
                        &(cl_image_desc){ CL_MEM_OBJECT_IMAGE2D, 1, 1 }, NULL);
    FOR(i, 3)
        EXPECT_EQ(clSetKernelArg(kernel, i, sizeof image, &image), i ? CL_INVALID_MEM_OBJECT : CL_SUCCESS);
}
