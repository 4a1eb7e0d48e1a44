/* Image writes. One outside the image is dropped, as programs written for GPUs expect. */
#include "compiler/builtins/pixel.h"

#define DEFINE_WRITE_COLOR(T)                                                                  \
    HELPER void write_color(image_ref image, int dims, bool layered, int3 at, T##4 color)      \
    {                                                                                          \
        T##4 values = AS(T##4, color_to_channels(image, as_uint4(color)));                     \
        uint4 words = pack_words(image, quantize(image, values));                              \
        if (contains(image, at, dims) & (!layered || (uint)at.z < image->layers))              \
            store_words(image, plane_at(image, at.z), row_at(image, at.y) + at.x, words);      \
    }

#define WRITE(IMAGE, N, dims, layered, ACCESS, name, T, WIDEN)                                           \
    BUILTIN void name(ACCESS IMAGE image, int##N at, T color)                                            \
    {                                                                                                    \
        write_color(DESCRIPTOR(image), dims, layered, POSITION(int, N, dims, layered, at), WIDEN(color)); \
    }

#define FROM_HALF4(color) CAST(float, 4, color)

/* clang-format off */
#define EVERY_WRITE(IMAGES, ...) IMAGES(WRITE, __write_only, __VA_ARGS__) IMAGES(WRITE, __read_write, __VA_ARGS__)
#define COLOR_WRITES(...) EVERY_WRITE(FOR_COLOR_IMAGES, __VA_ARGS__) EVERY_WRITE(FOR_BUFFER_IMAGES, __VA_ARGS__)

DEFINE_WRITE_COLOR(float)
DEFINE_WRITE_COLOR(int)
DEFINE_WRITE_COLOR(uint)

COLOR_WRITES(write_imagef, float4, )
COLOR_WRITES(write_imageh, half4, FROM_HALF4)
COLOR_WRITES(write_imagei, int4, )
COLOR_WRITES(write_imageui, uint4, )
EVERY_WRITE(FOR_DEPTH_IMAGES, write_imagef, float, (float4))
/* clang-format on */
