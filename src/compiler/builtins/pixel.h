/* Pixels as images store them. A pixel is up to four 32-bit words, which hold its channels in the format's order.
 * Everything here branches on the format alone, so the branches are uniform and fold once the format is known. */
#pragma once
#include "compiler/builtins/generate.h"

#pragma OPENCL FP_CONTRACT ON

typedef const __global struct image_descriptor *image_ref;
#define DESCRIPTOR(image) AS(image_ref, image)

/* The types whose names end in a suffix, as bits of a set. */
#define TYPE_BIT(type) (1u << ((type) - CLK_SNORM_INT8))
#define NORMALIZED_TYPES(bits) (TYPE_BIT(CLK_SNORM_INT##bits) | TYPE_BIT(CLK_UNORM_INT##bits))
#define INTEGER_TYPES(bits) (TYPE_BIT(CLK_SIGNED_INT##bits) | TYPE_BIT(CLK_UNSIGNED_INT##bits))

HELPER bool has_type(image_ref image, uint types)
{
    return types & TYPE_BIT(image->channel_type);
}

HELPER bool is_snorm(image_ref image)
{
    return has_type(image, TYPE_BIT(CLK_SNORM_INT8) | TYPE_BIT(CLK_SNORM_INT16));
}

HELPER uint channel_bits(image_ref image)
{
    if (has_type(image, NORMALIZED_TYPES(8) | INTEGER_TYPES(8)))
        return 8;
    return has_type(image, INTEGER_TYPES(32) | TYPE_BIT(CLK_FLOAT)) ? 32 : 16;
}

HELPER uint highest_unsigned(image_ref image)
{
    return UINT_MAX >> (32 - channel_bits(image));
}

/* The channel value that stands for 1 in a normalized format. */
HELPER float normalized_one(image_ref image)
{
    if (channel_bits(image) == 8)
        return is_snorm(image) ? CHAR_MAX : UCHAR_MAX;
    return is_snorm(image) ? SHRT_MAX : USHRT_MAX;
}

/* Addresses */

/* Slice or layer z. The host refuses a plane of 2^31 pixels, so 32 bits will do within one. */
HELPER __global char *plane_at(image_ref image, int z)
{
    return image->data + z * (long)image->slice_pitch;
}

HELPER int row_at(image_ref image, int y)
{
    return y * (int)(image->row_pitch >> __builtin_ctz(image->pixel_size));
}

HELPER bool contains(image_ref image, int3 at, int dims)
{
    return ((uint)at.x < image->width) & (dims < 2 || (uint)at.y < image->height) &
           (dims < 3 || (uint)at.z < image->depth);
}

/* Reading */

HELPER uint4 load_words(image_ref image, const __global char *plane, int index)
{
    uint size = image->pixel_size;
    uint4 words = 0;
    if (size == 1) {
        words.x = ((const __global uchar *)plane)[index];
    } else if (size == 2) {
        words.x = ((const __global ushort *)plane)[index];
    } else {
        const __global uint *pixel = (const __global uint *)(plane + (long)index * size);
        words.x = pixel[0];
        if (size >= 8)
            words.y = pixel[1];
        if (size == 16)
            words.zw = (uint2)(pixel[2], pixel[3]);
    }
    return words;
}

HELPER uint4 unpack_unsigned(image_ref image, uint4 words)
{
    switch (channel_bits(image)) {
    case 8:  return (words.xxxx >> (uint4)(0, 8, 16, 24)) & 0xff;
    case 16: return (words.xxyy >> (uint4)(0, 16, 0, 16)) & 0xffff;
    default: return words;
    }
}

HELPER int4 sign_extend(image_ref image, uint4 channels)
{
    uint unused = 32 - channel_bits(image);
    return as_int4(channels << unused) >> unused;
}

/* Within 2e-5 of the curve, and exact at 0 and 255. With x the curve's base, x^2.4 is x^2 * sqrt(x)^0.8. */
HELPER float3 srgb_to_linear(float3 c)
{
    float3 x = 1.0f + (c - 255.0f) * (1 / (255 * 1.055f)), d = __builtin_elementwise_sqrt(x) - 1.0f;
    float3 high = -0.046140408f + d * (-0.055820170f + d * -0.068272422f);
    float3 root = 1.0f + d * (0.79999692f + d * (-0.080316364f + d * (0.026917572f + d * high)));
    return c < 255 * 0.04045f ? c * (1 / 12.92f) : 255.0f * x * x * root;
}

/* Leaves normalized channels unscaled, so that a filter can scale once for all its taps. */
HELPER float4 unpack_float(image_ref image, uint4 words)
{
    if (image->channel_type == CLK_FLOAT)
        return as_float4(words);
    uint4 channels = unpack_unsigned(image, words);
    if (image->channel_type == CLK_HALF_FLOAT)
        return CAST(float, 4, as_half4(CAST(ushort, 4, channels)));
    if (is_snorm(image))
        channels =
            as_uint4(__builtin_elementwise_max(sign_extend(image, channels), (int4) - (int)normalized_one(image)));
    float4 values = CAST(float, 4, as_int4(channels));
    if (image->channel_order == CLK_sRGBA || image->channel_order == CLK_sBGRA)
        values.xyz = srgb_to_linear(values.xyz);
    return values;
}

/*
 * As exact as a division, since 1/m = 1/(m + 1) + 1/(m(m + 1)) and the first is a power of two.
 * A plain reciprocal is within the specification, but programs truncate the value times m to get the integer back.
 */
HELPER float4 scale_float(image_ref image, float4 values)
{
    float high = 1 / (normalized_one(image) + 1), low = high / normalized_one(image);
    return has_type(image, NORMALIZED_TYPES(8) | NORMALIZED_TYPES(16)) ? values * high + values * low : values;
}

/* `one` is the bits of a missing alpha. A pixel of zeros comes out as the format's border colour. */
HELPER uint4 channels_to_color(image_ref image, uint4 c, uint one)
{
    switch (image->channel_order) {
    case CLK_R:
    case CLK_DEPTH:     return (uint4)(c.x, 0, 0, one);
    case CLK_A:         return (uint4)(0, 0, 0, c.x);
    case CLK_RG:        return (uint4)(c.xy, 0, one);
    case CLK_INTENSITY: return c.xxxx;
    case CLK_LUMINANCE: return (uint4)(c.xxx, one);
    case CLK_BGRA:
    case CLK_sBGRA:     return c.zyxw;
    case CLK_ARGB:      return c.yzwx;
    default:            return c;
    }
}

/* Writing */

HELPER uint4 color_to_channels(image_ref image, uint4 color)
{
    switch (image->channel_order) {
    case CLK_A:
    case CLK_ARGB: return color.wxyz;
    case CLK_BGRA: return color.zyxw;
    default:       return color;
    }
}

/* Each of these leaves a channel in the low bits of its word, and anything above them. */
HELPER uint4 quantize(image_ref image, uint4 values)
{
    return __builtin_elementwise_min(values, (uint4)highest_unsigned(image));
}

HELPER uint4 quantize(image_ref image, int4 values)
{
    int4 highest = (int)(highest_unsigned(image) >> 1);
    return as_uint4(__builtin_elementwise_max(__builtin_elementwise_min(values, highest), ~highest));
}

HELPER uint4 quantize(image_ref image, float4 values)
{
    if (image->channel_type == CLK_FLOAT)
        return as_uint4(values);
    if (image->channel_type == CLK_HALF_FLOAT)
        return CAST(uint, 4, as_ushort4(CAST(half, 4, values)));
    float4 lowest = 0.0f;
    if (is_snorm(image)) {
        lowest = -1.0f;
        values = values == values ? values : 0.0f;
    }
    values = values > lowest ? values : lowest;
    values = values < 1.0f ? values : 1.0f;
    /* The sum has no bits for a fraction, so it rounds to the nearest even integer. */
    return as_uint4(values * normalized_one(image) + 0x1.8p23f);
}

HELPER uint4 pack_words(image_ref image, uint4 channels)
{
    uint4 c = channels & highest_unsigned(image);
    switch (channel_bits(image)) {
    case 8:  return c.x | c.y << 8 | c.z << 16 | c.w << 24;
    case 16: return (c.xz | c.yw << 16).xyxy;
    default: return c;
    }
}

HELPER void store_words(image_ref image, __global char *plane, int index, uint4 words)
{
    uint size = image->pixel_size;
    if (size == 1) {
        ((__global uchar *)plane)[index] = words.x;
    } else if (size == 2) {
        ((__global ushort *)plane)[index] = words.x;
    } else {
        __global uint *pixel = (__global uint *)(plane + (long)index * size);
        pixel[0] = words.x;
        if (size >= 8)
            pixel[1] = words.y;
        if (size == 16)
            pixel[2] = words.z, pixel[3] = words.w;
    }
}

/* Image types */

/* M(type, coordinate width, dimensions, layered, ...). An array's layer follows its other coordinates. */
/* clang-format off */
#define FOR_COLOR_IMAGES(M, ...) \
    M(image1d_t,       , 1, false, ##__VA_ARGS__) M(image1d_array_t, 2, 1, true, ##__VA_ARGS__) \
    M(image2d_t,      2, 2, false, ##__VA_ARGS__) M(image2d_array_t, 4, 2, true, ##__VA_ARGS__) \
    M(image3d_t,      4, 3, false, ##__VA_ARGS__)
#define FOR_BUFFER_IMAGES(M, ...) M(image1d_buffer_t, , 1, false, ##__VA_ARGS__)
#define FOR_DEPTH_IMAGES(M, ...) \
    M(image2d_depth_t, 2, 2, false, ##__VA_ARGS__) M(image2d_array_depth_t, 4, 2, true, ##__VA_ARGS__)
/* clang-format on */

/* Coordinates of width N as (x, y, slice or layer), with zeros for what an image lacks. */
#define POSITION(T, N, dims, layered, at) POSITION_##N(T, dims, layered, at)
#define POSITION_(T, dims, layered, at) (T##3)(at, 0, 0)
#define POSITION_2(T, dims, layered, at) (layered ? (T##3)(at.x, 0, at.y) : (T##3)(at, 0))
#define POSITION_4(T, dims, layered, at) at.xyz
