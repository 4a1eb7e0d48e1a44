/* Cutting an NDRange into work-groups. */
#pragma once
#include "compiler/range.h"
#include "core/device.h"

/* An NDRange as the application or a kernel gives it. */
struct range_request {
    cl_uint dims;
    const size_t *offset, *global_size, *local_size;
};

cl_int describe_range(struct ndrange *range, cl_device_id device, const struct kernel_description *kernel,
                      struct range_request request);
