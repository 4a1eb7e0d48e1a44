/* Images in kernels, against the specification's formulas. */
#include "support/test.h"

#include <CL/cl_half.h>
#include <math.h>

#define XYZ(...) ((size_t[3]){ __VA_ARGS__ })
#define FORMAT(order, type) (&(cl_image_format){ order, type })
#define DESC(...) (&(cl_image_desc){ __VA_ARGS__ })

static cl_mem image_of(struct fixture *t, const cl_image_format *format, const cl_image_desc *desc, void *pixels)
{
    bool is_srgb = format->image_channel_order == CL_sRGBA || format->image_channel_order == CL_sBGRA;
    return MAKE(t, clCreateImage, t->context, CL_MEM_USE_HOST_PTR | (is_srgb ? CL_MEM_READ_ONLY : 0), format, desc,
                pixels);
}

/* Formats */

/* The channel that each component of a colour comes from, or its constant. */
static const char *components_of(cl_channel_order order)
{
    switch (order) {
    case CL_R:         return "x001";
    case CL_A:         return "000x";
    case CL_RG:        return "xy01";
    case CL_INTENSITY: return "xxxx";
    case CL_LUMINANCE: return "xxx1";
    case CL_ARGB:      return "yzwx";
    case CL_BGRA:
    case CL_sBGRA:     return "zyxw";
    default:           return "xyzw";
    }
}

static double channel_value(cl_channel_type type, const void *pixel, size_t n)
{
    switch (type) {
    case CL_UNORM_INT8:     return ((const cl_uchar *)pixel)[n] / 255.0;
    case CL_UNORM_INT16:    return ((const cl_ushort *)pixel)[n] / 65535.0;
    case CL_SNORM_INT8:     return fmax(((const cl_char *)pixel)[n] / 127.0, -1);
    case CL_SNORM_INT16:    return fmax(((const cl_short *)pixel)[n] / 32767.0, -1);
    case CL_SIGNED_INT8:    return ((const cl_char *)pixel)[n];
    case CL_SIGNED_INT16:   return ((const cl_short *)pixel)[n];
    case CL_SIGNED_INT32:   return ((const cl_int *)pixel)[n];
    case CL_UNSIGNED_INT8:  return ((const cl_uchar *)pixel)[n];
    case CL_UNSIGNED_INT16: return ((const cl_ushort *)pixel)[n];
    case CL_UNSIGNED_INT32: return ((const cl_uint *)pixel)[n];
    case CL_HALF_FLOAT:     return cl_half_to_float(((const cl_half *)pixel)[n]);
    default:                return ((const cl_float *)pixel)[n];
    }
}

static void expect_component(cl_image_format format, const void *pixel, size_t component, double got)
{
    char source = components_of(format.image_channel_order)[component];
    double want =
        source <= '1' ? source - '0' : channel_value(format.image_channel_data_type, pixel, (source - 't') % 4);
    bool is_srgb = (format.image_channel_order == CL_sRGBA || format.image_channel_order == CL_sBGRA) && component < 3;
    if (is_srgb)
        want = want <= 0.04045 ? want / 12.92 : pow((want + 0.055) / 1.055, 2.4);
    if (isnan(want))
        EXPECT(isnan(got));
    else if (want == floor(want))
        EXPECT_THAT(got == want, "read %.10g, not %.10g", got, want);
    else if (is_srgb)
        EXPECT_NEAR(got, want, 2e-5 * want);
    else
        EXPECT_THAT(got == (float)want, "read %.10g, not the nearest float to %.10g", got, want);
}

/* 0, 1 or 2 for a format of floats, ints or uints. */
static size_t kind_of(cl_image_format format)
{
    cl_channel_type type = format.image_channel_data_type;
    return type < CL_SIGNED_INT8 || type > CL_UNSIGNED_INT32 ? 0 : type <= CL_SIGNED_INT32 ? 1 : 2;
}

static const char *const kinds[] = { "-DT=float4 -DREAD=read_imagef -DWRITE=write_imagef",
                                     "-DT=int4 -DREAD=read_imagei -DWRITE=write_imagei",
                                     "-DT=uint4 -DREAD=read_imageui -DWRITE=write_imageui" };

/* Calls `check` with each supported format, and the kernel built for its kind. */
static void for_formats(struct fixture *t, cl_mem_flags flags, const char *source,
                        void (*check)(struct fixture *, cl_image_format, cl_kernel))
{
    cl_image_format formats[128];
    cl_uint count;
    EXPECT_OK(clGetSupportedImageFormats(t->context, flags, CL_MEM_OBJECT_IMAGE1D, COUNT(formats), formats, &count));
    EXPECT(count >= 37 && count <= COUNT(formats));
    FOR(kind, COUNT(kinds)) {
        cl_kernel kernel = build_with(t, source, kinds[kind]);
        FOR(i, count) {
            trying("order %#x, type %#x", formats[i].image_channel_order, formats[i].image_channel_data_type);
            if (kind_of(formats[i]) == kind)
                check(t, formats[i], kernel);
        }
    }
}

enum { PIXELS = 259 };

static void check_read(struct fixture *t, cl_image_format format, cl_kernel kernel)
{
    cl_uint words[4 * PIXELS], got[4 * PIXELS];
    FOR(i, COUNT(words))
        words[i] = i < 256 ? i * 0x01010101 : hash(i);
    cl_mem image = image_of(t, &format, DESC(CL_MEM_OBJECT_IMAGE1D, PIXELS), words);
    size_t size = QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    run(t, kernel, RANGE(PIXELS), VALUE(cl_mem, image), OUT(got));
    cl_channel_type result = (cl_channel_type[]){ CL_FLOAT, CL_SIGNED_INT32, CL_UNSIGNED_INT32 }[kind_of(format)];
    FOR(i, COUNT(got))
        expect_component(format, (char *)words + i / 4 * size, i % 4, channel_value(result, got, i));
}

TEST(every_format_is_read)
{
    for_formats(t, CL_MEM_READ_ONLY,
                "kernel void k(read_only image1d_t m, global T *c) { int i = get_global_id(0); c[i] = READ(m, i); }",
                check_read);
}

/* The host's fill, which has tests of its own, is the reference. */
static void check_write(struct fixture *t, cl_image_format format, cl_kernel kernel)
{
    enum { WIDTH = 21 };
    cl_uint colors[4 * WIDTH], got[4 * WIDTH + 4] = { 0 }, want[4 * WIDTH + 4] = { 0 };
    FOR(i, COUNT(colors)) {
        float special[] = { 0, 1, -1, 0.5F, INFINITY, -INFINITY, 65520, 1e-7F };
        float real = i < COUNT(special) ? special[i] : (float)(hash(i) % 160) / 64 - 1.25F;
        colors[i] = (cl_int)hash(i) >> i % 32;
        if (kind_of(format) == 0)
            memcpy(&colors[i], &real, sizeof real);
    }
    cl_mem written = image_of(t, &format, DESC(CL_MEM_OBJECT_IMAGE1D, WIDTH), got);
    cl_mem filled = image_of(t, &format, DESC(CL_MEM_OBJECT_IMAGE1D, WIDTH), want);
    FOR(i, WIDTH)
        EXPECT_OK(clEnqueueFillImage(t->queue, filled, &colors[4 * i], XYZ(i), XYZ(1, 1, 1), 0, NULL, NULL));
    run(t, kernel, RANGE(WIDTH), VALUE(cl_mem, written), IN(colors));
    EXPECT_BYTES(got, want, sizeof got);
}

TEST(every_format_is_written)
{
    for_formats(t, CL_MEM_WRITE_ONLY,
                "kernel void k(write_only image1d_t m, global T *c) { int i = get_global_id(0); WRITE(m, i, c[i]); }",
                check_write);
}

/* Sampling */

static const struct shape {
    cl_image_desc desc;
    const char *type, *coordinates;
    size_t dims;
    int size[3]; /* what follows the dimensions is the layers */
} shapes[] = {
    { { CL_MEM_OBJECT_IMAGE1D, 4 }, "image1d_t", "x", 1, { 4, 1, 1 } },
    { { CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, 0, 0, 3 }, "image1d_array_t", "xy", 1, { 4, 3, 1 } },
    { { CL_MEM_OBJECT_IMAGE2D, 4, 3 }, "image2d_t", "xy", 2, { 4, 3, 1 } },
    { { CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 3, 0, 2 }, "image2d_array_t", "xyzw", 2, { 4, 3, 2 } },
    { { CL_MEM_OBJECT_IMAGE3D, 4, 3, 2 }, "image3d_t", "xyzw", 3, { 4, 3, 2 } },
};

enum { TEXELS = 24, SAMPLES = 203 };

struct sampling {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

/* The pixel that index i stands for, or -1 for the border. */
static int address(cl_addressing_mode mode, int i, int size)
{
    int period = (i % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case CL_ADDRESS_REPEAT:          return period % size;
    case CL_ADDRESS_MIRRORED_REPEAT: return period < size ? period : 2 * size - 1 - period;
    case CL_ADDRESS_CLAMP:           return i >= 0 && i < size ? i : -1;
    default:                         return i < 0 ? 0 : i < size ? i : size - 1;
    }
}

/* Samples an image whose pixel n holds n + 1, along `axis` and those before it. */
static double sample(const struct shape *shape, struct sampling mode, const float *at, int axis, int index)
{
    if (axis < 0)
        return index + 1;
    int size = shape->size[axis];
    if (axis >= (int)shape->dims)
        return sample(shape, mode, at, axis - 1, index * size + address(CL_ADDRESS_NONE, (int)rintf(at[axis]), size));
    bool linear = mode.filter == CL_FILTER_LINEAR;
    double u = (double)at[axis] * (mode.normalized ? size : 1) - (linear ? 0.5 : 0), sum = 0;
    double fraction = linear ? u - floor(u) : 0;
    for (int tap = 0; tap < 2; tap++) {
        int i = address(mode.addressing, (int)floor(u) + tap, size);
        if (i >= 0)
            sum += (tap ? fraction : 1 - fraction) * sample(shape, mode, at, axis - 1, index * size + i);
    }
    return sum;
}

static cl_mem numbered_image(struct fixture *t, const struct shape *shape)
{
    float *texels = allocate(t, TEXELS * sizeof *texels);
    FOR(i, TEXELS)
        texels[i] = (float)i + 1;
    return image_of(t, FORMAT(CL_R, CL_FLOAT), &shape->desc, texels);
}

static void check_sampling(struct fixture *t, cl_kernel kernel, const struct shape *shape, struct sampling mode,
                           bool whole)
{
    float at[4 * SAMPLES], got[SAMPLES];
    FOR(i, COUNT(at)) {
        float s = (float)(hash(i) % 96) / 8 - 3.9375F; /* never on a pixel's edge */
        at[i] = whole ? floorf(s) : mode.normalized && i % 4 < shape->dims ? s / 2 : s;
    }
    trying("%s, normalized %u, addressing %#x, filter %#x", shape->type, mode.normalized, mode.addressing, mode.filter);
    cl_sampler sampler = MAKE(t, clCreateSampler, t->context, mode.normalized, mode.addressing, mode.filter);
    run(t, kernel, RANGE(SAMPLES), VALUE(cl_mem, numbered_image(t, shape)), VALUE(cl_sampler, sampler), IN(at),
        OUT(got));
    FOR(i, SAMPLES)
        EXPECT_NEAR(got[i], sample(shape, mode, &at[4 * i], 2, 0), 1e-4);
}

static cl_kernel sampling_kernel(struct fixture *t, const struct shape *shape, const char *sampler, const char *type)
{
    return build(t,
                 text(t,
                      "kernel void k(read_only %s m, sampler_t given, global float4 *at, global float *got) {"
                      "    const sampler_t fixed = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;"
                      "    got[get_global_id(0)] = read_imagef(m, %s, convert_%s4(at[get_global_id(0)]).%s).x; }",
                      shape->type, sampler, type, shape->coordinates));
}

TEST(every_sampler_reads_every_type)
{
    FOR(n, COUNT(shapes)) {
        cl_kernel by_float = sampling_kernel(t, &shapes[n], "given", "float");
        cl_kernel by_int = sampling_kernel(t, &shapes[n], "given", "int");
        FOR(i, 16) {
            struct sampling mode = { i & 1, CL_ADDRESS_CLAMP_TO_EDGE + i / 4,
                                     i & 2 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST };
            if (mode.normalized || mode.addressing < CL_ADDRESS_REPEAT)
                check_sampling(t, by_float, &shapes[n], mode, false);
            if (i == 0 || i == 4)
                check_sampling(t, by_int, &shapes[n], mode, true);
        }
    }
}

TEST(constant_sampler_acts_like_a_given_one)
{
    struct sampling mode = { CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR };
    check_sampling(t, sampling_kernel(t, &shapes[2], "fixed", "float"), &shapes[2], mode, false);
}

TEST(wild_coordinates_stay_inside_the_image)
{
    float wild[] = { NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 0x1p31F, -0x1p31F }, at[4 * SAMPLES], got[SAMPLES];
    FOR(i, COUNT(at))
        at[i] = wild[hash(i) % COUNT(wild)];
    cl_kernel kernel = sampling_kernel(t, &shapes[3], "given", "float");
    cl_mem image = numbered_image(t, &shapes[3]);
    FOR(i, 10) {
        cl_sampler sampler =
            MAKE(t, clCreateSampler, t->context, CL_TRUE, CL_ADDRESS_NONE + i / 2, CL_FILTER_NEAREST + i % 2);
        run(t, kernel, RANGE(SAMPLES), VALUE(cl_mem, image), VALUE(cl_sampler, sampler), IN(at), OUT(got));
        FOR(n, SAMPLES)
            EXPECT(got[n] >= 0 && got[n] <= TEXELS);
    }
}

/* Other forms */

TEST(read_write_images_drop_writes_outside)
{
    FOR(n, COUNT(shapes)) {
        const struct shape *shape = &shapes[n];
        float store[3 * TEXELS] = { 0 };
        size_t count = (size_t)shape->size[0] * shape->size[1] * shape->size[2], axes = strlen(shape->coordinates);
        trying("%s", shape->type);
        const char *source = text(t,
                                  "kernel void k(read_write %s m) {"
                                  "    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0) - 1;"
                                  "    write_imagef(m, at.%s, read_imagef(m, at.%s) + 1); }",
                                  shape->type, shape->coordinates, shape->coordinates);
        run(t, build_with(t, source, "-cl-std=CL3.0"), RANGE(6, axes > 1 ? 5 : 1, axes > 2 ? 4 : 1),
            VALUE(cl_mem, image_of(t, FORMAT(CL_R, CL_FLOAT), &shape->desc, store + TEXELS)));
        EXPECT_EACH(store, COUNT(store), i - TEXELS < count);
    }
}

TEST(depth_half_and_buffer_images_work)
{
    cl_ushort depths[] = { 0, 65535, 0, 13107 };
    cl_half halves[8] = { 0 };
    cl_mem store = MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, sizeof halves, halves);
    cl_mem line = MAKE(t, clCreateImage, t->context, 0, FORMAT(CL_RGBA, CL_HALF_FLOAT),
                       DESC(CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = store), NULL);
    cl_mem depth = image_of(t, FORMAT(CL_DEPTH, CL_UNORM_INT16), DESC(CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 1, 0, 2), depths);
    cl_kernel kernel =
        build_with(t,
                   "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                   "kernel void k(read_write image2d_array_depth_t d, read_write image1d_buffer_t b) {"
                   "    write_imageh(b, 1, read_imageh(b, 0) + (half)read_imagef(d, (int4)(1, 0, 0, 0)));"
                   "    write_imagef(d, (int4)(0, 0, 1, 0), 2 * read_imagef(d, (int4)(1, 0, 1, 0))); }",
                   "-cl-std=CL3.0");
    run(t, kernel, RANGE(1), VALUE(cl_mem, depth), VALUE(cl_mem, line));
    EXPECT_EACH(halves, 8, i < 4 ? 0 : 0x3c00);
    EXPECT_EQ(depths[2], 26214);
}

TEST(queries_describe_the_image)
{
    cl_int got[10];
    cl_kernel kernel = build(t, "kernel void k(read_only image3d_t v, write_only image2d_array_t a, global int *got) {"
                                "    vstore4(get_image_dim(v), 0, got);"
                                "    vstore2(get_image_dim(a), 2, got);"
                                "    got[6] = get_image_array_size(a), got[7] = get_image_depth(v);"
                                "    got[8] = get_image_channel_order(v), got[9] = get_image_channel_data_type(a); }");
    run(t, kernel, RANGE(1), VALUE(cl_mem, numbered_image(t, &shapes[4])), VALUE(cl_mem, numbered_image(t, &shapes[3])),
        OUT(got));
    EXPECT_EACH(got, 10, ((cl_int[]){ 4, 3, 2, 0, 4, 3, 2, 2, CL_R, CL_FLOAT })[i]);
}
