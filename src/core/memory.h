/* Buffers, images and pipes. The host and the device share their bytes, which never move. */
#pragma once
#include "compiler/kernel.h"
#include "core/context.h"
#include "core/region.h"
#include "core/storage.h"

enum {
    MAX_IMAGE_2D_SIZE = 16384,
    MAX_IMAGE_3D_SIZE = 2048,
    MAX_IMAGE_LAYERS = 2048,
    MAX_IMAGE_BUFFER_SIZE = 1 << 27,
    MAX_IMAGE_PLANE = INT32_MAX, /* pixels in a slice, padding included: kernels index one with an int */
    MAX_PIPE_PACKET_SIZE = 1 << 16,
};

struct _cl_mem {
    struct object base;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags; /* with those that it inherits */
    char *data;         /* a pipe's begins with its descriptor */
    size_t size;
    cl_mem parent; /* whose bytes it shares, if any */
    struct storage storage;
    struct block *block; /* in checked mode */
    struct properties properties;
    bool has_device_address;
    void *mapping, *mappings; /* one or NULL, and a search tree of any others; under the context's lock */
    cl_uint mapping_count;
    struct image_descriptor image;
};

/* What a memory object is made from. With a `parent` or CL_MEM_USE_HOST_PTR, it uses `data` in place. */
struct memory_source {
    cl_mem_object_type type;
    cl_mem_flags flags;
    const cl_mem_properties *properties;
    cl_mem parent;
    void *data;
    size_t size;
};

/* The caller copies the contents for CL_MEM_COPY_HOST_PTR. */
cl_int memory_create(cl_mem *result, cl_context context, const struct memory_source *source);

static inline bool memory_is_image(cl_mem mem)
{
    return mem->type != CL_MEM_OBJECT_BUFFER && mem->type != CL_MEM_OBJECT_PIPE;
}

/* What a kernel's argument block holds for the object. */
static inline void *memory_argument(cl_mem mem)
{
    return memory_is_image(mem) ? (void *)&mem->image : mem->data;
}

static inline struct extent memory_extent(cl_mem mem)
{
    return (struct extent){ (uintptr_t)mem->data, (uintptr_t)mem->data + mem->size };
}

static inline cl_image_format image_format(cl_mem image)
{
    return (cl_image_format){ image->image.channel_order, image->image.channel_type };
}

/* The pointers that maps have returned and no unmap has taken back. One may stand there several times. */
cl_int memory_add_mapping(cl_mem mem, void *pointer);
bool memory_has_mapping(cl_mem mem, const void *pointer);
void memory_remove_mapping(cl_mem mem, const void *pointer);
cl_uint memory_count_mappings(cl_mem mem);
