/* What creating an image has in common with asking what that would take. */
#pragma once
#include "api/memory.h"

/* A limit of zero marks an extent that the type lacks. */
struct image_limits {
    size_t width, height, depth, layers;
};

/* NULL for what is no type of image. */
const struct image_limits *image_limits_of(cl_mem_object_type type);

/* Accepts a null format, a null descriptor, and one without a type. */
cl_int check_image_request(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *desc);

/* Fills in all but the data. Pitches may be given only for bytes that exist already. */
cl_int read_image_layout(struct image_descriptor *image, cl_image_format format, const cl_image_desc *desc,
                         bool has_bytes);

static inline size_t image_slice_size(const struct image_descriptor *image)
{
    return image->slice_pitch ? image->slice_pitch : image->row_pitch * image->height;
}
