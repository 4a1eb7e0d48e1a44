/* cl_ext_image_requirements_info. What the application leaves open is answered for every value that it could have. */
#include "api/image.h"
#include "api/info.h"
#include "core/image_format.h"

static cl_int check_extents(struct image_descriptor *image, const cl_image_format *format, const cl_image_desc *desc)
{
    static const cl_image_format one_byte = { CL_R, CL_UNORM_INT8 };
    REQUIRE(desc->image_type && !read_image_layout(image, format ? *format : one_byte, desc, true),
            CL_INVALID_IMAGE_DESCRIPTOR);
    return CL_SUCCESS;
}

/* Pitches are whole pixels, and an image may start anywhere. */
static cl_int info_alignment(struct info out, const cl_image_format *format, const cl_image_desc *desc, bool is_pitch)
{
    if (desc)
        TRY(check_extents(&(struct image_descriptor){ 0 }, format, desc));
    size_t size = !is_pitch ? 1 : format ? format_pixel_size(*format) : 0;
    return INFO(out, size_t, size &&at_most_one_bit(size) ? size : MAX_PIXEL_SIZE);
}

static cl_int info_size(struct info out, const cl_image_format *format, const cl_image_desc *desc)
{
    struct image_descriptor image;
    size_t size;
    REQUIRE(format && desc, CL_INVALID_VALUE);
    TRY(check_extents(&image, format, desc));
    REQUIRE(!__builtin_mul_overflow(image_slice_size(&image), (size_t)image.depth * image.layers, &size),
            CL_INVALID_IMAGE_DESCRIPTOR);
    return INFO(out, size_t, size);
}

/* `offset` picks one of the image_limits. */
static cl_int info_limit(struct info out, const cl_image_desc *desc, size_t offset)
{
    size_t least = SIZE_MAX;
    for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; image_limits_of(type); type++) {
        size_t limit = *(const size_t *)((const char *)image_limits_of(type) + offset);
        if (limit && limit < least && (!desc || !desc->image_type || desc->image_type == type))
            least = limit;
    }
    REQUIRE(least != SIZE_MAX, CL_INVALID_IMAGE_DESCRIPTOR);
    return INFO(out, cl_uint, least);
}

cl_int clGetImageRequirementsInfoEXT(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                     const cl_image_format *format, const cl_image_desc *desc,
                                     cl_image_requirements_info_ext name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    TRY(check_image_request(context, properties, flags, format, desc));
    switch (name) {
    case CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT: return info_alignment(out, format, desc, false);
    case CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT:
    case CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT:  return info_alignment(out, format, desc, true);
    case CL_IMAGE_REQUIREMENTS_SIZE_EXT:                   return info_size(out, format, desc);
    case CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT:              return info_limit(out, desc, offsetof(struct image_limits, width));
    case CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT:             return info_limit(out, desc, offsetof(struct image_limits, height));
    case CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT:              return info_limit(out, desc, offsetof(struct image_limits, depth));
    case CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT:         return info_limit(out, desc, offsetof(struct image_limits, layers));
    default:                                               return info_unknown(name);
    }
}
