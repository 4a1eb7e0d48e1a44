/* Image formats: which exist, which kernels can use, and how a colour is stored in each. */
#pragma once
#include <charcl/opencl.h>
#include <stdbool.h>

enum { MAX_PIXEL_SIZE = 16 };

/* Whether the specification defines this pair of order and type. */
bool format_is_valid(cl_image_format format);

/* Whether an image of this type, with these kernel-access flags, may have the format. */
bool format_is_supported(cl_image_format format, cl_mem_object_type type, cl_mem_flags flags);

/* Returns how many formats are supported, and stores the first `capacity` of them. */
cl_uint format_list(cl_mem_object_type type, cl_mem_flags flags, cl_image_format *formats, cl_uint capacity);

/* The rest take supported formats. */
size_t format_pixel_size(cl_image_format format);

/* Whether an image in format `view` may share the pixels of one in format `parent`. */
bool format_can_view(cl_image_format view, cl_image_format parent);

/* Stores a fill colour (four floats, ints or uints; one float for depth) as a pixel. */
void format_pack(cl_image_format format, const void *color, void *pixel);
