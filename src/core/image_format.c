#include "core/image_format.h"

#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

enum encoding { UNORM, SNORM, SIGNED, UNSIGNED, HALF, FLOAT };

/* Sets of channel types. */
#define TYPE(type) (1U << ((type) - CL_SNORM_INT8))
#define BYTES (TYPE(CL_UNORM_INT8) | TYPE(CL_SNORM_INT8) | TYPE(CL_SIGNED_INT8) | TYPE(CL_UNSIGNED_INT8))
#define REALS                                                                                                        \
    (TYPE(CL_UNORM_INT8) | TYPE(CL_UNORM_INT16) | TYPE(CL_SNORM_INT8) | TYPE(CL_SNORM_INT16) | TYPE(CL_HALF_FLOAT) | \
     TYPE(CL_FLOAT))
#define ANY \
    (BYTES | REALS | TYPE(CL_SIGNED_INT16) | TYPE(CL_SIGNED_INT32) | TYPE(CL_UNSIGNED_INT16) | TYPE(CL_UNSIGNED_INT32))
#define DEPTHS (TYPE(CL_UNORM_INT16) | TYPE(CL_FLOAT))
#define PACKED_RGB (TYPE(CL_UNORM_SHORT_565) | TYPE(CL_UNORM_SHORT_555) | TYPE(CL_UNORM_INT_101010))

static const struct channel_type {
    enum encoding encoding;
    unsigned size;
} types[] = {
#define ROW(type) [type - CL_SNORM_INT8]
    /* clang-format off */
    ROW(CL_SNORM_INT8)    = { SNORM, 1 },    ROW(CL_SNORM_INT16)    = { SNORM, 2 },
    ROW(CL_UNORM_INT8)    = { UNORM, 1 },    ROW(CL_UNORM_INT16)    = { UNORM, 2 },
    ROW(CL_SIGNED_INT8)   = { SIGNED, 1 },   ROW(CL_SIGNED_INT16)   = { SIGNED, 2 },
    ROW(CL_UNSIGNED_INT8) = { UNSIGNED, 1 }, ROW(CL_UNSIGNED_INT16) = { UNSIGNED, 2 },
    ROW(CL_SIGNED_INT32)  = { SIGNED, 4 },   ROW(CL_UNSIGNED_INT32) = { UNSIGNED, 4 },
    ROW(CL_HALF_FLOAT)    = { HALF, 2 },     ROW(CL_FLOAT)          = { FLOAT, 4 },
/* clang-format on */
#undef ROW
};

/* builtins/pixel.h must know each order that has a supported type. */
static const struct channel_order {
    const char *channels;     /* the component of a colour that each channel stores */
    unsigned supported;       /* types */
    unsigned unsupported;     /* further types that the specification allows */
    cl_channel_order view_of; /* another order whose pixels this one may share */
    bool is_srgb;
} orders[] = {
#define ROW(order) [order - CL_R]
    /* clang-format off */
    ROW(CL_R)         = { "r", ANY },
    ROW(CL_A)         = { "a", ANY },
    ROW(CL_RG)        = { "rg", ANY },
    ROW(CL_RGBA)      = { "rgba", ANY, TYPE(CL_UNORM_INT_101010_2), CL_sRGBA },
    ROW(CL_BGRA)      = { "bgra", BYTES, .view_of = CL_sBGRA },
    ROW(CL_ARGB)      = { "argb", BYTES },
    ROW(CL_INTENSITY) = { "r", REALS },
    ROW(CL_LUMINANCE) = { "r", REALS },
    ROW(CL_DEPTH)     = { "r", DEPTHS, .view_of = CL_R },
    ROW(CL_sRGBA)     = { "rgba", TYPE(CL_UNORM_INT8), .view_of = CL_RGBA, .is_srgb = true },
    ROW(CL_sBGRA)     = { "bgra", TYPE(CL_UNORM_INT8), .view_of = CL_BGRA, .is_srgb = true },
    ROW(CL_RA)        = { .unsupported = ANY },
    ROW(CL_Rx)        = { .unsupported = ANY },
    ROW(CL_RGx)       = { .unsupported = ANY },
    ROW(CL_RGB)       = { .unsupported = PACKED_RGB },
    ROW(CL_RGBx)      = { .unsupported = PACKED_RGB },
    ROW(CL_ABGR)      = { .unsupported = BYTES },
    ROW(CL_sRGB)      = { .unsupported = TYPE(CL_UNORM_INT8) },
    ROW(CL_sRGBx)     = { .unsupported = TYPE(CL_UNORM_INT8) },
/* clang-format on */
#undef ROW
};

static const struct channel_order *order_of(cl_image_format format)
{
    return &orders[format.image_channel_order - CL_R];
}

static const struct channel_type *type_of(cl_image_format format)
{
    return &types[format.image_channel_data_type - CL_SNORM_INT8];
}

bool format_is_valid(cl_image_format format)
{
    cl_channel_type type = format.image_channel_data_type;
    if (format.image_channel_order < CL_R || format.image_channel_order > CL_ABGR)
        return false;
    if (type < CL_SNORM_INT8 || type > CL_UNORM_INT_101010_2)
        return false;
    return (order_of(format)->supported | order_of(format)->unsupported) & TYPE(type);
}

bool format_is_supported(cl_image_format format, cl_mem_object_type type, cl_mem_flags flags)
{
    if (!format_is_valid(format) || !(order_of(format)->supported & TYPE(format.image_channel_data_type)))
        return false;
    if (format.image_channel_order == CL_DEPTH)
        return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return !order_of(format)->is_srgb || (flags & (CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT));
}

cl_uint format_list(cl_mem_object_type type, cl_mem_flags flags, cl_image_format *formats, cl_uint capacity)
{
    cl_uint count = 0;
    for (cl_channel_order order = CL_R; order <= CL_ABGR; order++) {
        for (cl_channel_type channel = CL_SNORM_INT8; channel <= CL_FLOAT; channel++) {
            cl_image_format format = { order, channel };
            if (format_is_supported(format, type, flags) && count++ < capacity)
                formats[count - 1] = format;
        }
    }
    return count;
}

size_t format_pixel_size(cl_image_format format)
{
    return strlen(order_of(format)->channels) * type_of(format)->size;
}

bool format_can_view(cl_image_format view, cl_image_format parent)
{
    return view.image_channel_data_type == parent.image_channel_data_type &&
           (view.image_channel_order == parent.image_channel_order ||
            order_of(view)->view_of == parent.image_channel_order);
}

union component {
    cl_float real;
    cl_int integer;
    cl_uint natural;
};

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t normalize(float value, float low, int64_t one)
{
    return isnan(value) ? 0 : (int64_t)roundevenf(fminf(fmaxf(value, low), 1) * (float)one);
}

static float linear_to_srgb(float value)
{
    return value < 0.0031308F ? 12.92F * value : (float)(1.055 * pow(value, 1 / 2.4) - 0.055);
}

static int64_t encode(const struct channel_type *type, union component value)
{
    int64_t highest = (INT64_C(1) << (8 * type->size)) - 1, highest_signed = highest / 2;
    switch (type->encoding) {
    case UNORM:    return normalize(value.real, 0, highest);
    case SNORM:    return normalize(value.real, -1, highest_signed);
    case SIGNED:   return clamp(value.integer, ~highest_signed, highest_signed);
    case UNSIGNED: return clamp(value.natural, 0, highest);
    case HALF:     return cl_half_from_float(value.real, CL_HALF_RTE);
    case FLOAT:    break;
    }
    return value.natural;
}

void format_pack(cl_image_format format, const void *color, void *pixel)
{
    static const char components[] = "rgba";
    const struct channel_order *order = order_of(format);
    const struct channel_type *type = type_of(format);
    for (size_t i = 0; order->channels[i]; i++) {
        union component value;
        memcpy(&value, (const union component *)color + (strchr(components, order->channels[i]) - components),
               sizeof value);
        if (order->is_srgb && order->channels[i] != 'a')
            value.real = linear_to_srgb(value.real);
        int64_t bits = encode(type, value);
        memcpy((char *)pixel + i * type->size, &bits, type->size); /* the device is little-endian */
    }
}
