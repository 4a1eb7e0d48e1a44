/* A kernel may go outside an image only with a sampler that says what is there. The built-ins are safe either way. */
#include "core/kernel.h"
#include "core/memory.h"
#include "device/cpu/check/footprint.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* OpenCL C's CLK_ bits. */
enum { NORMALIZED = 1, ADDRESSING = 0xE, LINEAR = 0x20 };

struct axes {
    unsigned count;
    bool has_layers; /* along the last */
    uint32_t size[3];
    size_t pitch[3];
};

static struct axes axes_of(cl_mem mem)
{
    const struct image_descriptor *image = &mem->image;
    struct axes axes = { 3,
                         false,
                         { image->width, image->height, image->depth },
                         { image->pixel_size, image->row_pitch, image->slice_pitch } };
    switch (mem->type) {
    case CL_MEM_OBJECT_IMAGE3D:       return axes;
    case CL_MEM_OBJECT_IMAGE2D:       axes.count = 2; return axes;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: axes.count = 2; break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: break;
    default:                          axes.count = 1; return axes;
    }
    axes.has_layers = true;
    axes.size[axes.count - 1] = image->layers;
    axes.pitch[axes.count - 1] = image->slice_pitch;
    return axes;
}

static const struct memory_object *find_image(const struct checker *checker, const struct image_descriptor *image)
{
    for (unsigned i = FIRST_ARGUMENT_OBJECT; i < checker->object_count; i++)
        if (checker->objects[i].role == ROLE_IMAGE && checker->objects[i].image == image)
            return &checker->objects[i];
    return NULL;
}

static double coordinate(const struct check_site *site, uint32_t bits)
{
    float real;
    memcpy(&real, &bits, sizeof real);
    return site->size ? (double)real : (int32_t)bits;
}

static void report(struct checker *checker, const struct access *access, const struct axes *axes, const uint32_t at[3])
{
    char position[96] = "", size[48] = "";
    for (unsigned d = 0; d < axes->count; d++) {
        (void)snprintf(strchr(position, 0), sizeof position / 3, "%s%.10g", d ? ", " : "",
                       coordinate(access->site, at[d]));
        (void)snprintf(strchr(size, 0), sizeof size / 3, "%s%u", d ? " by " : "", axes->size[d]);
    }
    report_pixel(checker, access, position, size);
}

void check_pixel(struct checker *checker, uint32_t item, const struct check_site *site,
                 const struct image_descriptor *image, uintptr_t sampler, uint32_t x, uint32_t y, uint32_t z)
{
    struct access access = { site, item, (uintptr_t)image->data, image->pixel_size, find_image(checker, image) };
    if (!access.object)
        return;
    if (site->access & CHECK_WRITE)
        leave_any_trial(checker);
    struct axes axes = axes_of(CONTAINER_OF(image, struct _cl_mem, image));
    const uint32_t at[] = { x, y, z };
    for (unsigned d = 0; d < axes.count && d < COUNT_OF(at); d++) {
        bool is_clamped = sampler && axes.has_layers && d == axes.count - 1;
        double size = axes.size[d], u = coordinate(site, at[d]) * (sampler & NORMALIZED && !is_clamped ? size : 1);
        if (!is_clamped && !(u >= 0 && (u < size || (u == size && sampler & LINEAR)))) {
            if (!(sampler & ADDRESSING))
                report(checker, &access, &axes, at);
            return;
        }
        access.address += (size_t)(u > 0 ? MIN(is_clamped ? rint(u) : u, size - 1) : 0) * axes.pitch[d];
    }
    if (!access.object->is_doubtful || object_is_alive(checker, &access)) {
        footprint_add(checker, &access);
    } else {
        report_access(checker, FAULT_LIFETIME, &access);
        abandon_group(checker);
    }
}
