/* Sub-devices and timers. */
#include "api/checks.h"
#include "base/clock.h"

#include <sys/param.h>

/* A checked partition. For CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE it names the domain that was chosen. */
struct partition {
    const cl_device_partition_property *list;
    size_t length;
    cl_device_partition_property by_domain[3];
};

static cl_int check_counts(struct partition *partition, cl_device_id device)
{
    const cl_device_partition_property *counts = partition->list + 1;
    size_t parts = 0;
    for (cl_uint left = device->units.count; counts[parts] != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; parts++) {
        REQUIRE(counts[parts] > 0 && counts[parts] <= left, CL_INVALID_DEVICE_PARTITION_COUNT);
        left -= counts[parts];
    }
    REQUIRE(parts > 0, CL_INVALID_DEVICE_PARTITION_COUNT);
    partition->length = parts + 3;
    return CL_SUCCESS;
}

static cl_int check_domain(struct partition *partition, cl_device_id device)
{
    cl_device_affinity_domain domain = partition->list[1], domains = device_domains(device);
    REQUIRE(!partition->list[2] && domain & domains && !(domain & (domain - 1)), CL_INVALID_VALUE);
    partition->by_domain[0] = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    partition->by_domain[1] = domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE ? domains & -domains : domain;
    partition->list = partition->by_domain;
    return CL_SUCCESS;
}

static cl_int check_partition(struct partition *partition, cl_device_id device)
{
    const cl_device_partition_property *list = partition->list;
    REQUIRE(list && device->units.count > 1, CL_INVALID_VALUE);
    if (list[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        return check_counts(partition, device);
    if (list[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
        return check_domain(partition, device);
    REQUIRE(list[0] == CL_DEVICE_PARTITION_EQUALLY && list[1] > 0 && !list[2], CL_INVALID_VALUE);
    REQUIRE(list[1] <= device->units.count, CL_INVALID_DEVICE_PARTITION_COUNT);
    REQUIRE(list[1] < device->units.count, CL_DEVICE_PARTITION_FAILED); /* parts are smaller than the whole */
    return CL_SUCCESS;
}

/* The compute units of the part that starts at `place`; zero after the last one. */
static cl_uint part_size(const cl_device_partition_property *list, cl_device_id device, cl_uint part, cl_uint place)
{
    cl_uint left = device->units.count - place;
    switch (list[0]) {
    case CL_DEVICE_PARTITION_EQUALLY:   return list[1] <= left ? list[1] : 0;
    case CL_DEVICE_PARTITION_BY_COUNTS: return list[1 + part];
    default:                            return left ? MAX(device_domain_size(device, place, list[1]), 1) : 0;
    }
}

static cl_int create_parts(cl_device_id *parts, cl_uint count, cl_device_id device, const struct partition *partition)
{
    for (cl_uint part = 0, place = 0; part < count; part++) {
        struct units units = { device->units.first + place, part_size(partition->list, device, part, place) };
        cl_int error = device_create_part(&parts[part], device, units, partition->list,
                                          partition->length * sizeof *partition->list);
        if (error) {
            while (part--)
                object_user_release(&parts[part]->base);
            return error;
        }
        place += units.count;
    }
    return CL_SUCCESS;
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties, cl_uint num_entries,
                          cl_device_id *parts, cl_uint *num_parts)
{
    struct partition partition = { properties, 3 };
    REQUIRE(is_device(device), CL_INVALID_DEVICE);
    TRY(check_partition(&partition, device));
    cl_uint count = 0;
    for (cl_uint size, place = 0; (size = part_size(partition.list, device, count, place)); place += size)
        count++;
    if (parts) {
        REQUIRE(num_entries >= count, CL_INVALID_VALUE);
        TRY(create_parts(parts, count, device, &partition));
    }
    if (num_parts)
        *num_parts = count;
    return CL_SUCCESS;
}

cl_int clRetainDevice(cl_device_id device)
{
    return is_device(device) && !device->parent ? CL_SUCCESS : retain_handle(device, OBJECT_DEVICE, CL_INVALID_DEVICE);
}

cl_int clReleaseDevice(cl_device_id device)
{
    return is_device(device) && !device->parent ? CL_SUCCESS : release_handle(device, OBJECT_DEVICE, CL_INVALID_DEVICE);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_time)
{
    REQUIRE(is_device(device), CL_INVALID_DEVICE);
    REQUIRE(host_time, CL_INVALID_VALUE);
    *host_time = clock_now();
    return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    REQUIRE(is_device(device), CL_INVALID_DEVICE);
    REQUIRE(device_time && host_time, CL_INVALID_VALUE);
    *device_time = *host_time = clock_now();
    return CL_SUCCESS;
}
