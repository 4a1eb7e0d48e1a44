/* Image reads. Branches depend on the format and the sampler, and no coordinate can reach outside the image. */
#include "compiler/builtins/pixel.h"

#define ADDRESS_MASK (CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_MIRRORED_REPEAT)

enum color_kind { COLOR_float, COLOR_int, COLOR_uint };

/* Clang calls this for a constant sampler. A sampler is its CLK_ bits, held in a pointer. */
__constant void *__translate_sampler_initializer(int bits)
{
    return (__constant void *)(ulong)bits;
}

/* Gives `low` for a NaN. */
HELPER float limit(float x, float low, float high)
{
    x = x > low ? x : low;
    return x < high ? x : high;
}

HELPER int limit(int x, uint size)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(x, 0), (int)size - 1);
}

HELPER uint4 float_color(image_ref image, float4 values)
{
    return channels_to_color(image, as_uint4(scale_float(image, values)), as_uint(1.0f));
}

HELPER uint4 color_of(image_ref image, enum color_kind kind, uint4 words)
{
    if (kind == COLOR_float)
        return float_color(image, unpack_float(image, words));
    uint4 channels = unpack_unsigned(image, words);
    return channels_to_color(image, kind == COLOR_int ? as_uint4(sign_extend(image, channels)) : channels, 1);
}

/* Integer coordinates are often consecutive. A guarded load keeps them so, where a clamp would not. */
HELPER uint4 read_color(image_ref image, uint sampler, enum color_kind kind, int dims, bool layered, int3 at)
{
    bool inside = contains(image, at, dims);
    if ((sampler & ADDRESS_MASK) == CLK_ADDRESS_CLAMP_TO_EDGE) {
        at.x = limit(at.x, image->width);
        at.y = dims >= 2 ? limit(at.y, image->height) : at.y;
        at.z = dims == 3 ? limit(at.z, image->depth) : at.z;
        inside = true;
    }
    if (layered)
        at.z = limit(at.z, image->layers);
    uint4 words = 0;
    if (inside)
        words = load_words(image, plane_at(image, at.z), row_at(image, at.y) + at.x);
    return color_of(image, kind, words);
}

/* The pixels that a coordinate touches along one axis. The nearest filter uses the first alone. */
struct taps {
    int2 at;
    int2 inside;    /* -1 for a pixel, 0 for the border */
    float fraction; /* the weight of the second */
};

HELPER float unnormalize(uint sampler, float s, float size)
{
    if (!(sampler & CLK_NORMALIZED_COORDS_TRUE))
        return s;
    if ((sampler & ADDRESS_MASK) == CLK_ADDRESS_REPEAT)
        s -= __builtin_floorf(s);
    else if ((sampler & ADDRESS_MASK) == CLK_ADDRESS_MIRRORED_REPEAT)
        s = __builtin_fabsf(s - 2.0f * __builtin_rintf(0.5f * s));
    return s * size;
}

HELPER struct taps find_taps(uint sampler, float s, int size)
{
    float u = unnormalize(sampler, s, size);
    u = limit(sampler & CLK_FILTER_LINEAR ? u - 0.5f : u, -1.0f, size);
    float below = __builtin_floorf(u);
    int2 at = (int)below + (int2)(0, 1), inside = -1;
    if ((sampler & ADDRESS_MASK) == CLK_ADDRESS_REPEAT)
        at += ((at < 0) & size) - ((at >= size) & size);
    else if ((sampler & ADDRESS_MASK) == CLK_ADDRESS_CLAMP)
        inside = as_uint2(at) < (uint)size;
    return (struct taps){ (int2)(limit(at.x, size), limit(at.y, size)), inside, u - below };
}

HELPER struct taps fixed_tap(int at)
{
    return (struct taps){ (int2)at, (int2)-1, 0.0f };
}

HELPER int pick(int2 pair, bool second)
{
    return second ? pair.y : pair.x;
}

HELPER float weight(struct taps taps, bool second)
{
    return second ? taps.fraction : 1.0f - taps.fraction;
}

/* Bits 0, 1 and 2 of `corner` choose the second tap in x, y and z. */
HELPER uint4 load_corner(image_ref image, struct taps x, struct taps y, struct taps z, int corner)
{
    int index = row_at(image, pick(y.at, corner & 2)) + pick(x.at, corner & 1);
    uint inside = pick(x.inside, corner & 1) & pick(y.inside, corner & 2) & pick(z.inside, corner & 4);
    return load_words(image, plane_at(image, pick(z.at, corner & 4)), index) & inside;
}

HELPER uint4 read_color(image_ref image, uint sampler, enum color_kind kind, int dims, bool layered, float3 at)
{
    int layer = layered ? (int)__builtin_rintf(limit(at.z, 0.0f, image->layers - 1)) : 0;
    struct taps x = find_taps(sampler, at.x, image->width);
    struct taps y = dims >= 2 ? find_taps(sampler, at.y, image->height) : fixed_tap(0);
    struct taps z = dims == 3 ? find_taps(sampler, at.z, image->depth) : fixed_tap(layer);
    if (kind != COLOR_float || !(sampler & CLK_FILTER_LINEAR))
        return color_of(image, kind, load_corner(image, x, y, z, 0));

    /* A loop, so that code for an unknown format holds the unpacking once. */
    float4 sum = -0.0f;
    for (int corner = 0; corner < 1 << dims; corner++) {
        float share = weight(x, corner & 1);
        share *= dims >= 2 ? weight(y, corner & 2) : 1.0f;
        share *= dims == 3 ? weight(z, corner & 4) : 1.0f;
        sum += share * unpack_float(image, load_corner(image, x, y, z, corner));
    }
    return float_color(image, sum);
}

/* Each result comes from the bits of a float4, an int4 or a uint4. */
#define AS_DEPTH(bits) as_float(bits.x)
#define AS_HALF4(bits) CAST(half, 4, as_float4(bits))

#define READ(C, N, dims, layered, T, sampler) \
    read_color(DESCRIPTOR(image), sampler, COLOR_##T, dims, layered, POSITION(C, N, dims, layered, at))

#define SAMPLED(IMAGE, N, dims, layered, C, R, name, T, RESULT)          \
    BUILTIN R name(__read_only IMAGE image, sampler_t sampler, C##N at)  \
    {                                                                    \
        return RESULT(READ(C, N, dims, layered, T, AS(ulong, sampler))); \
    }

#define SAMPLERLESS(IMAGE, N, dims, layered, ACCESS, R, name, T, RESULT)  \
    BUILTIN R name(ACCESS IMAGE image, int##N at)                         \
    {                                                                     \
        return RESULT(READ(int, N, dims, layered, T, CLK_ADDRESS_CLAMP)); \
    }

/* clang-format off */
#define WITHOUT_SAMPLER(IMAGES, ...) \
    IMAGES(SAMPLERLESS, __read_only, __VA_ARGS__) IMAGES(SAMPLERLESS, __read_write, __VA_ARGS__)
#define EVERY_READ(IMAGES, ...) \
    IMAGES(SAMPLED, int, __VA_ARGS__) IMAGES(SAMPLED, float, __VA_ARGS__) WITHOUT_SAMPLER(IMAGES, __VA_ARGS__)
#define COLOR_READS(...) EVERY_READ(FOR_COLOR_IMAGES, __VA_ARGS__) WITHOUT_SAMPLER(FOR_BUFFER_IMAGES, __VA_ARGS__)

COLOR_READS(float4, read_imagef, float, as_float4)
COLOR_READS(half4, read_imageh, float, AS_HALF4)
COLOR_READS(int4, read_imagei, int, as_int4)
COLOR_READS(uint4, read_imageui, uint, as_uint4)
EVERY_READ(FOR_DEPTH_IMAGES, float, read_imagef, float, AS_DEPTH)
/* clang-format on */
