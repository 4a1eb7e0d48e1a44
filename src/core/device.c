/* Device objects: the root, and the runs of its compute units that are sub-devices. */
#include "core/device.h"
#include "base/setting.h"
#include "core/check/mode.h"
#include "core/log.h"
#include "core/trace.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static cl_device_type type_setting(void)
{
    const char *setting = getenv("CHARCL_DEVICE_TYPE");
    if (setting && strcasecmp(setting, "gpu") == 0)
        return CL_DEVICE_TYPE_GPU;
    if (setting && *setting && strcasecmp(setting, "cpu") != 0)
        log_line("CHARCL_DEVICE_TYPE is ignored: it must be cpu or gpu");
    return CL_DEVICE_TYPE_CPU;
}

void device_init_root(cl_device_id root, const struct hardware *hardware, cl_uint unit_count)
{
    trace_open();
    checks_open();
    if (setting_is_on("CHARCL_WARP") && !setting_warp())
        log_line("CHARCL_WARP is ignored: it must be 32 or 64");
    *root = (struct _cl_device_id){ .type = type_setting(), .hardware = hardware, .units = { 0, unit_count } };
    object_init(&root->base, OBJECT_DEVICE, NULL); /* the application's reference is never released */
}

size_t preferred_multiple(const struct hardware *hardware)
{
    return setting_warp() ? setting_warp() : hardware->processor.vector_bits / 8;
}

static void destroy_sub_device(struct object *object)
{
    object_release(&((cl_device_id)object)->parent->base);
    object_free(object);
}

cl_int device_create_part(cl_device_id *result, cl_device_id parent, struct units units,
                          const cl_device_partition_property *partition, size_t partition_size)
{
    cl_device_id device = malloc(sizeof *device + partition_size);
    REQUIRE(device, CL_OUT_OF_HOST_MEMORY);
    *device = (struct _cl_device_id){
        .type = parent->type,
        .hardware = parent->hardware,
        .units = units,
        .parent = parent,
        .partition = memcpy(device + 1, partition, partition_size),
        .partition_size = partition_size,
    };
    object_init(&device->base, OBJECT_DEVICE, destroy_sub_device);
    object_retain(&parent->base);
    *result = device;
    return CL_SUCCESS;
}

cl_uint device_domain_size(cl_device_id device, cl_uint place, cl_device_affinity_domain domain)
{
    int first = device_domain_of(device->units.first + place, domain);
    if (first < 0)
        return 0;
    cl_uint end = place + 1;
    while (end < device->units.count && device_domain_of(device->units.first + end, domain) == first)
        end++;
    return end - place;
}

cl_device_affinity_domain device_domains(cl_device_id device)
{
    cl_device_affinity_domain domains = 0;
    for (int domain = CL_DEVICE_AFFINITY_DOMAIN_NUMA; domain <= CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE; domain *= 2) {
        cl_uint size = device_domain_size(device, 0, domain);
        if (size && size < device->units.count)
            domains |= domain | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    }
    return domains;
}
