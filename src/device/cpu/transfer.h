/* Running copies and fills. */
#pragma once
#include "core/device.h"
#include "core/region.h"

/* Whether a box is so small that moving it is quicker than handing it to another thread. */
bool transfer_is_brief(const size_t shape[3]);

void transfer_copy(cl_device_id device, const struct copy *copy);
void transfer_fill(cl_device_id device, const struct fill *fill);
