/* Creating images, and asking about them. */
#include "api/image.h"
#include "api/info.h"
#include "core/image_format.h"

static const struct image_limits limits[] = {
#define ROW(type) [type - CL_MEM_OBJECT_IMAGE2D]
    ROW(CL_MEM_OBJECT_IMAGE1D) = { MAX_IMAGE_2D_SIZE },
    ROW(CL_MEM_OBJECT_IMAGE1D_BUFFER) = { MAX_IMAGE_BUFFER_SIZE },
    ROW(CL_MEM_OBJECT_IMAGE1D_ARRAY) = { MAX_IMAGE_2D_SIZE, .layers = MAX_IMAGE_LAYERS },
    ROW(CL_MEM_OBJECT_IMAGE2D) = { MAX_IMAGE_2D_SIZE, MAX_IMAGE_2D_SIZE },
    ROW(CL_MEM_OBJECT_IMAGE2D_ARRAY) = { MAX_IMAGE_2D_SIZE, MAX_IMAGE_2D_SIZE, .layers = MAX_IMAGE_LAYERS },
    ROW(CL_MEM_OBJECT_IMAGE3D) = { MAX_IMAGE_3D_SIZE, MAX_IMAGE_3D_SIZE, MAX_IMAGE_3D_SIZE },
#undef ROW
};

const struct image_limits *image_limits_of(cl_mem_object_type type)
{
    return type - CL_MEM_OBJECT_IMAGE2D < COUNT_OF(limits) ? &limits[type - CL_MEM_OBJECT_IMAGE2D] : NULL;
}

static cl_int check_image_flags(cl_mem_flags flags)
{
    return check_memory_flags(flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE);
}

cl_int check_image_request(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *desc)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    REQUIRE(!properties || !properties[0], CL_INVALID_PROPERTY);
    TRY(check_image_flags(flags));
    REQUIRE(!format || format_is_valid(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    REQUIRE(!desc || !desc->image_type || image_limits_of(desc->image_type), CL_INVALID_IMAGE_DESCRIPTOR);
    REQUIRE(!desc || (!desc->num_mip_levels && !desc->num_samples), CL_INVALID_IMAGE_DESCRIPTOR);
    return CL_SUCCESS;
}

static cl_int read_extent(uint32_t *extent, size_t given, size_t limit)
{
    REQUIRE(!limit || (given && given <= limit), CL_INVALID_IMAGE_SIZE);
    *extent = limit ? given : 1;
    return CL_SUCCESS;
}

/* The slice pitch stays zero for a type without slices, as the queries report it. */
static cl_int read_pitches(struct image_descriptor *image, const cl_image_desc *desc, bool has_bytes)
{
    const struct image_limits *limit = image_limits_of(desc->image_type);
    size_t row_pitch = desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 0 : desc->image_row_pitch;
    REQUIRE(!row_pitch || has_bytes, CL_INVALID_IMAGE_DESCRIPTOR);
    size_t least_row = (size_t)image->width * image->pixel_size;
    image->row_pitch = row_pitch ? row_pitch : least_row;
    REQUIRE(image->row_pitch >= least_row && image->row_pitch % image->pixel_size == 0, CL_INVALID_IMAGE_DESCRIPTOR);
    REQUIRE(image->row_pitch / image->pixel_size <= MAX_IMAGE_PLANE / image->height, CL_INVALID_IMAGE_SIZE);
    if (!limit->depth && !limit->layers)
        return CL_SUCCESS;

    REQUIRE(!desc->image_slice_pitch || has_bytes, CL_INVALID_IMAGE_DESCRIPTOR);
    size_t least_slice = image->row_pitch * image->height;
    image->slice_pitch = desc->image_slice_pitch ? desc->image_slice_pitch : least_slice;
    REQUIRE(image->slice_pitch >= least_slice && image->slice_pitch % image->row_pitch == 0,
            CL_INVALID_IMAGE_DESCRIPTOR);
    return CL_SUCCESS;
}

cl_int read_image_layout(struct image_descriptor *image, cl_image_format format, const cl_image_desc *desc,
                         bool has_bytes)
{
    const struct image_limits *limit = image_limits_of(desc->image_type);
    *image = (struct image_descriptor){ .channel_order = format.image_channel_order,
                                        .channel_type = format.image_channel_data_type,
                                        .pixel_size = format_pixel_size(format) };
    TRY(read_extent(&image->width, desc->image_width, limit->width));
    TRY(read_extent(&image->height, desc->image_height, limit->height));
    TRY(read_extent(&image->depth, desc->image_depth, limit->depth));
    TRY(read_extent(&image->layers, desc->image_array_size, limit->layers));
    return read_pitches(image, desc, has_bytes);
}

static cl_int check_parent(cl_context context, cl_mem_object_type type, cl_mem parent)
{
    bool is_view = type == CL_MEM_OBJECT_IMAGE2D && is_image(parent) && parent->type == type;
    REQUIRE(parent ? is_buffer(parent) || is_view : type != CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_IMAGE_DESCRIPTOR);
    REQUIRE(!parent || parent->context == context, CL_INVALID_CONTEXT);
    return CL_SUCCESS;
}

static cl_int check_pitches_in_buffer(cl_image_format format, const cl_image_desc *desc)
{
    const struct image_limits *has = image_limits_of(desc->image_type);
    size_t row_pitch = desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 0 : desc->image_row_pitch;
    size_t slice_pitch = has->depth || has->layers ? desc->image_slice_pitch : 0;
    REQUIRE((row_pitch | slice_pitch) % format_pixel_size(format) == 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    return CL_SUCCESS;
}

/* A view of another image takes that one's pitch. */
static cl_int lay_over_image(struct image_descriptor *image, cl_image_format format, const cl_image_desc *desc)
{
    const struct image_descriptor *other = &desc->mem_object->image;
    REQUIRE(format_can_view(format, image_format(desc->mem_object)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    REQUIRE(image->width == other->width && image->height == other->height, CL_INVALID_IMAGE_DESCRIPTOR);
    REQUIRE(!desc->image_row_pitch || desc->image_row_pitch == other->row_pitch, CL_INVALID_IMAGE_DESCRIPTOR);
    image->row_pitch = other->row_pitch;
    return CL_SUCCESS;
}

static cl_int create_image(cl_mem *result, cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *desc, void *host_ptr)
{
    TRY(check_image_request(context, properties, flags, format, format ? desc : NULL));
    REQUIRE(format, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    REQUIRE(desc && desc->image_type, CL_INVALID_IMAGE_DESCRIPTOR);
    cl_mem parent = desc->mem_object;
    TRY(check_parent(context, desc->image_type, parent));
    REQUIRE(!is_immutable(parent) || flags & CL_MEM_IMMUTABLE_EXT, CL_INVALID_VALUE);
    if (parent)
        TRY(inherit_flags(&flags, parent));
    TRY(check_host_pointer(parent ? 0 : flags, host_ptr));
    REQUIRE(format_is_supported(*format, desc->image_type, flags), CL_IMAGE_FORMAT_NOT_SUPPORTED);

    struct image_descriptor image;
    if (is_buffer(parent))
        TRY(check_pitches_in_buffer(*format, desc));
    TRY(read_image_layout(&image, *format, desc, host_ptr || parent));
    if (parent && memory_is_image(parent))
        TRY(lay_over_image(&image, *format, desc));
    size_t slices = (size_t)image.depth * image.layers;
    size_t slice_size = image_slice_size(&image);
    REQUIRE(!parent || slice_size <= parent->size / slices, CL_INVALID_IMAGE_SIZE);
    REQUIRE(slice_size <= context_hardware(context)->max_allocation / slices, CL_MEM_OBJECT_ALLOCATION_FAILURE);

    TRY(memory_create(result, context,
                      &(struct memory_source){ desc->image_type, flags, properties, parent,
                                               parent ? parent->data : host_ptr, slices * slice_size }));
    image.data = (*result)->data;
    (*result)->image = image;
    if (host_ptr && flags & CL_MEM_COPY_HOST_PTR) {
        /* The application's last row need not be padded. */
        size_t last_row = (slices - 1) * slice_size + (image.height - 1) * image.row_pitch;
        device_copy(context->devices[0], image.data, host_ptr, last_row + (size_t)image.width * image.pixel_size);
    }
    return CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                   const cl_image_format *format, const cl_image_desc *desc, void *host_ptr,
                                   cl_int *errcode_ret)
{
    cl_mem image = NULL;
    set_error(errcode_ret, create_image(&image, context, properties, flags, format, desc, host_ptr));
    return image;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *desc,
                     void *host_ptr, cl_int *errcode_ret)
{
    return clCreateImageWithProperties(context, NULL, flags, format, desc, host_ptr, errcode_ret);
}

/* OpenCL 1.0 had no descriptors, and calls a bad pitch a bad size. */
static cl_mem create_legacy_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                  cl_image_desc desc, void *host_ptr, cl_int *errcode_ret)
{
    cl_mem image = NULL;
    cl_int error = create_image(&image, context, NULL, flags, format, &desc, host_ptr);
    set_error(errcode_ret, error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error);
    return image;
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t row_pitch, void *host_ptr, cl_int *errcode_ret)
{
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch };
    return create_legacy_image(context, flags, format, desc, host_ptr, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host_ptr,
                       cl_int *errcode_ret)
{
    size_t valid_depth = depth > 1 ? depth : 0; /* here a single slice is an error too */
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE3D, width, height, valid_depth, 0, row_pitch, slice_pitch };
    return create_legacy_image(context, flags, format, desc, host_ptr, errcode_ret);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                  cl_image_format *formats, cl_uint *count_ret)
{
    REQUIRE(is_context(context), CL_INVALID_CONTEXT);
    TRY(check_image_flags(flags));
    REQUIRE(image_limits_of(type), CL_INVALID_VALUE);
    REQUIRE(capacity || !formats, CL_INVALID_VALUE);
    cl_uint count = format_list(type, flags, formats, formats ? capacity : 0);
    if (count_ret)
        *count_ret = count;
    return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem mem, cl_image_info name, size_t size, void *value, size_t *size_ret)
{
    struct info out = { size, value, size_ret };
    REQUIRE(is_image(mem), CL_INVALID_MEM_OBJECT);
    const struct image_descriptor *image = &mem->image;
    const struct image_limits *has = image_limits_of(mem->type);
    switch (name) {
    case CL_IMAGE_FORMAT:         return INFO(out, cl_image_format, image_format(mem));
    case CL_IMAGE_ELEMENT_SIZE:   return INFO(out, size_t, image->pixel_size);
    case CL_IMAGE_ROW_PITCH:      return INFO(out, size_t, image->row_pitch);
    case CL_IMAGE_SLICE_PITCH:    return INFO(out, size_t, image->slice_pitch);
    case CL_IMAGE_WIDTH:          return INFO(out, size_t, image->width);
    case CL_IMAGE_HEIGHT:         return INFO(out, size_t, has->height ? image->height : 0);
    case CL_IMAGE_DEPTH:          return INFO(out, size_t, has->depth ? image->depth : 0);
    case CL_IMAGE_ARRAY_SIZE:     return INFO(out, size_t, has->layers ? image->layers : 0);
    case CL_IMAGE_BUFFER:         return info_handle(out, is_buffer(mem->parent) ? mem->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS: return INFO(out, cl_uint, 0);
    case CL_IMAGE_NUM_SAMPLES:    return INFO(out, cl_uint, 0);
    default:                      return info_unknown(name);
    }
}
