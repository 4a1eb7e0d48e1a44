/* Image queries. */
#include "compiler/builtins/pixel.h"

#define QUERY(IMAGE, R, name, value)    \
    BUILTIN R name(IMAGE image)         \
    {                                   \
        image_ref d = DESCRIPTOR(image); \
        return value;                   \
    }

/* clang-format off */
#define QUERIES_1(IMAGE) \
    QUERY(IMAGE, int, get_image_width, d->width) \
    QUERY(IMAGE, int, get_image_channel_order, d->channel_order) \
    QUERY(IMAGE, int, get_image_channel_data_type, d->channel_type)
#define QUERIES_2(IMAGE) \
    QUERIES_1(IMAGE) \
    QUERY(IMAGE, int, get_image_height, d->height) \
    QUERY(IMAGE, int2, get_image_dim, (int2)(d->width, d->height))
#define QUERIES_3(IMAGE) \
    QUERIES_1(IMAGE) \
    QUERY(IMAGE, int, get_image_height, d->height) \
    QUERY(IMAGE, int, get_image_depth, d->depth) \
    QUERY(IMAGE, int4, get_image_dim, (int4)(d->width, d->height, d->depth, 0))
#define LAYERED_false(IMAGE)
#define LAYERED_true(IMAGE) QUERY(IMAGE, size_t, get_image_array_size, d->layers)

#define QUERIES(IMAGE, N, dims, layered, ACCESS) QUERIES_##dims(ACCESS IMAGE) LAYERED_##layered(ACCESS IMAGE)
#define ALL_QUERIES(ACCESS) \
    FOR_COLOR_IMAGES(QUERIES, ACCESS) FOR_BUFFER_IMAGES(QUERIES, ACCESS) FOR_DEPTH_IMAGES(QUERIES, ACCESS)

ALL_QUERIES(__read_only)
ALL_QUERIES(__write_only)
ALL_QUERIES(__read_write)
/* clang-format on */
