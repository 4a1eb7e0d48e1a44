#include "device/cpu/topology.h"
#include "base/cache_line.h"
#include "core/log.h"
#include "core/storage.h"
#include "device/cpu/cgroup.h"

#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

static hwloc_topology_t topology;
static hwloc_bitmap_t unit_cpus[MAX_UNITS];
static uint16_t unit_of_cpu[CPU_SETSIZE];
static uint16_t node_of_unit[MAX_UNITS];
static bool shares_cpus, units_cross_nodes, places_memory;
static struct hardware hardware;
static struct _cl_device_id root;

/* Loads the part of the machine that the affinity mask allows. */
static bool load_topology(void)
{
    if (hwloc_topology_init(&topology))
        return false;
    /* I/O discovery has a plug-in that calls OpenCL, and the x86 component moves the caller from CPU to CPU. */
    hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    /* Batch systems describe the machine in a file, for which hwloc would neither read masks nor bind. */
    const char *file = getenv("HWLOC_XMLFILE");
    unsigned long origin = file && !hwloc_topology_set_xml(topology, file) ? HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM : 0;
    hwloc_topology_set_flags(topology, origin | HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
                                           HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
    if (hwloc_topology_load(topology))
        return false;
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (allowed && !hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS))
        hwloc_topology_restrict(topology, allowed, 0);
    hwloc_bitmap_free(allowed);
    return true;
}

static cl_uint count_units(uint64_t cpus, uint64_t quota)
{
    const char *setting = getenv("CHARCL_THREADS");
    if (setting && *setting) {
        char *end;
        long threads = strtol(setting, &end, 10);
        if (!*end && threads >= 1 && threads <= MAX_UNITS)
            return threads;
        log_line("CHARCL_THREADS is ignored: it must be a number from 1 to %d", MAX_UNITS);
    }
    return MIN(MIN(cpus, quota), MAX_UNITS);
}

/* With fewer units than CPUs, each has a run of them to move about in, so that processes under a quota do not all
 * crowd on the first cores. With more, they share. */
static bool deal_cpus(cl_uint cpus, cl_uint units)
{
    for (cl_uint unit = units; unit--;) {
        if (!(unit_cpus[unit] = hwloc_bitmap_alloc()))
            return false;
        cl_uint first = unit * cpus / units, end = MAX((unit + 1) * cpus / units, first + 1);
        for (cl_uint i = first; i < end; i++) {
            hwloc_obj_t object = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, i);
            unsigned cpu = object->os_index;
            if (i == first)
                node_of_unit[unit] = hwloc_bitmap_first(object->nodeset);
            units_cross_nodes |= node_of_unit[unit] != hwloc_bitmap_first(object->nodeset);
            if (hwloc_bitmap_set(unit_cpus[unit], cpu))
                return false;
            if (cpu < CPU_SETSIZE)
                unit_of_cpu[cpu] = unit;
        }
    }
    return true;
}

/* What hwloc knows of the first CPU, on the package or on another of its ancestors. */
static const char *cpu_info(const char *name, const char *otherwise)
{
    for (hwloc_obj_t object = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); object; object = object->parent) {
        const char *value = hwloc_obj_get_info_by_name(object, name);
        if (value)
            return value;
    }
    return otherwise;
}

/* The number after `label` on the first line of a file that starts with it, or zero. */
static uint64_t labelled_number(const char *path, const char *label)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    uint64_t number = 0;
    for (char line[128]; number == 0 && fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            number = strtoull(line + strcspn(line, "0123456789"), NULL, 10);
    (void)fclose(file);
    return number;
}

static void describe_hardware(uint64_t memory_limit)
{
    (void)snprintf(hardware.name, sizeof hardware.name, "%s", cpu_info("CPUModel", "CPU"));
    for (size_t end = strlen(hardware.name); end && hardware.name[end - 1] == ' ';)
        hardware.name[--end] = 0;
    hardware.megahertz = labelled_number("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "") / 1000;
    if (!hardware.megahertz)
        hardware.megahertz = labelled_number("/proc/cpuinfo", "cpu MHz");
    hardware.processor = host_processor();

    hardware.cache_line = CACHE_LINE;
    hardware.cpus = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    for (hwloc_obj_t object = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); object; object = object->parent) {
        if (hwloc_obj_type_is_dcache(object->type)) {
            hardware.cache_size = object->attr->cache.size;
            hardware.caches = hwloc_get_nbobjs_by_depth(topology, object->depth);
            hardware.cache_line = MAX(hardware.cache_line, object->attr->cache.linesize);
        }
    }
    /* A quarter is left to the application and the system. */
    uint64_t memory = MIN((uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), memory_limit);
    hardware.memory_size = (memory / 4 * 3) >> 20 << 20;
    hardware.max_allocation = memory / 2 >> 20 << 20;
}

/* As numactl sets one. */
static bool has_memory_policy(void)
{
    hwloc_membind_policy_t policy = HWLOC_MEMBIND_FIRSTTOUCH;
    hwloc_bitmap_t nodes = hwloc_bitmap_alloc();
    if (nodes)
        hwloc_get_membind(topology, nodes, &policy, HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET);
    hwloc_bitmap_free(nodes);
    return policy != HWLOC_MEMBIND_FIRSTTOUCH && policy != HWLOC_MEMBIND_DEFAULT;
}

static void find_root(void)
{
    if (!load_topology())
        return;
    struct cgroup_limits limits = cgroup_limits();
    cl_uint cpus = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU), units = count_units(cpus, limits.cpus);
    if (!deal_cpus(cpus, units))
        return;
    shares_cpus = units > cpus;
    places_memory = !units_cross_nodes && node_of_unit[0] != node_of_unit[units - 1] && !has_memory_policy();
    describe_hardware(limits.memory);
    device_init_root(&root, &hardware, units);
}

cl_device_id device_root(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_root);
    return root.units.count ? &root : NULL;
}

void device_allowed_cpus(cpu_set_t *cpus)
{
    hwloc_cpuset_to_glibc_sched_affinity(topology, hwloc_get_root_obj(topology)->cpuset, cpus, sizeof *cpus);
}

int device_domain_of(cl_uint unit, cl_device_affinity_domain domain)
{
    if (domain == CL_DEVICE_AFFINITY_DOMAIN_NUMA)
        return node_of_unit[unit];
    hwloc_obj_t object = hwloc_get_pu_obj_by_os_index(topology, hwloc_bitmap_first(unit_cpus[unit]));
    hwloc_obj_type_t type = domain == CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE   ? HWLOC_OBJ_L1CACHE
                            : domain == CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE ? HWLOC_OBJ_L2CACHE
                            : domain == CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE ? HWLOC_OBJ_L3CACHE
                                                                           : HWLOC_OBJ_L4CACHE;
    hwloc_obj_t cache = hwloc_get_ancestor_obj_by_type(topology, type, object);
    return cache ? (int)cache->logical_index : -1;
}

/* First touch would not do: the host may be first, and so may a launch that runs in legs, each on all threads. */
void device_place(cl_device_id device, void *data, size_t size)
{
    cl_uint count = device->units.count;
    hwloc_bitmap_t node = places_memory && size >= HUGE_PAGE ? hwloc_bitmap_alloc() : NULL;
    uintptr_t begin = (uintptr_t)data;
    for (cl_uint place = 0; node && place < count;) {
        hwloc_bitmap_only(node, node_of_unit[device->units.first + place]);
        place += device_domain_size(device, place, CL_DEVICE_AFFINITY_DOMAIN_NUMA);
        uintptr_t end = (uintptr_t)data + size * place / count;
        if (place < count)
            end = MAX(begin, MIN((end + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE, (uintptr_t)data + size));
        if (end > begin) /* not strictly: a full node spills over */
            hwloc_set_area_membind(topology, (void *)begin, end - begin, node, HWLOC_MEMBIND_BIND,
                                   HWLOC_MEMBIND_BYNODESET);
        begin = end;
    }
    hwloc_bitmap_free(node);
}

void topology_bind(pthread_t thread, cl_uint unit)
{
    if (hwloc_set_thread_cpubind(topology, thread, unit_cpus[unit], 0))
        log_line("the worker of compute unit %u is not bound to its CPUs", unit);
}

bool topology_shares_cpus(void)
{
    return shares_cpus;
}

cl_uint topology_current_unit(void)
{
    unsigned cpu = sched_getcpu();
    return cpu < CPU_SETSIZE ? unit_of_cpu[cpu] : 0;
}
