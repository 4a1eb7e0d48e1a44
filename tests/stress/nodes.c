/* Machines with several NUMA nodes, as hwloc imagines them. This program takes the driver's requests for placement. */
#include "support/test.h"

#include <hwloc.h>
#include <sched.h>

enum { MIB = 1 << 20, SIZE = 32 * MIB };

static struct request {
    const char *begin, *end;
    int node;
} requests[8];
static size_t request_count;
static hwloc_membind_policy_t host_policy = HWLOC_MEMBIND_FIRSTTOUCH;

#pragma GCC visibility push(default)
#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
int hwloc_set_area_membind(hwloc_topology_t topology, const void *addr, size_t len, hwloc_const_bitmap_t set,
                           hwloc_membind_policy_t policy, int flags)
{
    EXPECT(request_count < COUNT(requests) && flags == HWLOC_MEMBIND_BYNODESET && hwloc_bitmap_weight(set) == 1);
    requests[request_count++] = (struct request){ addr, (const char *)addr + len, hwloc_bitmap_first(set) };
    return 0;
}

int hwloc_get_membind(hwloc_topology_t topology, hwloc_bitmap_t set, hwloc_membind_policy_t *policy, int flags)
{
    *policy = host_policy;
    return 0;
}
// NOLINTEND(misc-unused-parameters)
#pragma GCC visibility pop

static void open_machine(struct fixture *t, const char *threads)
{
    setenv("HWLOC_SYNTHETIC", "pack:4 numa:1 l3:4 core:4 pu:2", 1);
    setenv("CHARCL_THREADS", threads, 1);
    open_device(t);
}

PROCESS_TEST(each_node_gets_the_part_that_its_threads_work_on)
{
    open_machine(t, "128");
    cl_uint *values = allocate(t, SIZE);
    FOR(i, SIZE / sizeof *values)
        values[i] = i;
    cl_mem mem = MAKE(t, clCreateBuffer, t->context, CL_MEM_COPY_HOST_PTR, SIZE, values);
    const char *data = CHECKED(clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_READ, 0, SIZE, 0, NULL, NULL);
    EXPECT_EQ(request_count, 4);
    FOR(i, 4) {
        EXPECT_EQ(requests[i].node, i);
        EXPECT_EQ(requests[i].begin, i ? requests[i - 1].end : data);
        EXPECT_NEAR(requests[i].end - data, (i + 1) * (SIZE / 4.0), i < 3 ? MIB : 0);
    }
    cl_kernel kernel = build(t, "kernel void k(global uint *x) { x[get_global_id(0)] += 1; }");
    FOR(i, 3)
        run(t, kernel, RANGE(SIZE / sizeof *values), VALUE(cl_mem, mem));
    EXPECT_EACH((const cl_uint *)data, SIZE / sizeof *values, i + 3);
}

PROCESS_TEST(a_sub_device_keeps_its_memory_on_its_own_node)
{
    open_machine(t, "8");
    cl_device_id parts[4];
    cl_device_partition_property by_node[] = { CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA,
                                               0 };
    EXPECT_OK(clCreateSubDevices(t->device, by_node, 4, parts, NULL));
    FOR(i, 4) {
        t->context = MAKE(t, clCreateContext, NULL, 1, (cl_device_id[]){ OWN(t, parts[i]) }, NULL, NULL);
        buffer(t, SIZE, NULL);
        EXPECT_EQ(request_count, i + 1);
        EXPECT_EQ(requests[i].node, i);
    }
}

PROCESS_TEST(the_hosts_own_policy_stands)
{
    host_policy = HWLOC_MEMBIND_INTERLEAVE;
    open_machine(t, "8");
    buffer(t, SIZE, NULL);
    EXPECT_EQ(request_count, 0);
}

PROCESS_TEST(the_mask_holds_where_a_file_describes_the_machine)
{
    hwloc_topology_t whole;
    const char *path = scratch_path(t, "machine.xml");
    EXPECT(!hwloc_topology_init(&whole) && !hwloc_topology_load(whole) && !hwloc_topology_export_xml(whole, path, 0));
    hwloc_topology_destroy(whole);
    cpu_set_t one = { 0 };
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    setenv("HWLOC_XMLFILE", path, 1);
    unsetenv("CHARCL_THREADS");
    open_device(t);
    EXPECT_EQ(QUERY(cl_uint, clGetDeviceInfo, t->device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
}
