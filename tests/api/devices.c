#include "support/commands.h"
#include <CL/cl_icd.h>
#include <sched.h>

static cl_uint units_of(cl_device_id device)
{
    return QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

TEST(platform_is_charcl_with_one_cpu)
{
    cl_uint count;
    EXPECT_TEXT(QUERY_TEXT(t, clGetPlatformInfo, t->platform, CL_PLATFORM_NAME), "CharCL");
    EXPECT_CONTAINS(QUERY_TEXT(t, clGetDeviceInfo, t->device, CL_DEVICE_VERSION), "OpenCL 3.1 ");
    EXPECT_OK(clGetDeviceIDs(t->platform, CL_DEVICE_TYPE_CPU, 0, NULL, &count));
    EXPECT_EQ(count, 1);
    EXPECT_EQ(clGetDeviceIDs(t->platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
    EXPECT_EQ(clGetDeviceIDs(t->platform, 0, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
}

TEST(no_dispatch_slot_is_null)
{
    void *const *slots = *(void *const **)t->platform;
    FOR(i, sizeof(cl_icd_dispatch) / sizeof *slots)
        EXPECT_THAT(slots[i], "slot %zu is null", i);
    EXPECT_REFUSED(CL_INVALID_CONTEXT, clCreateFromGLBuffer, t->context, CL_MEM_READ_ONLY, 1);
}

static const char *consistent_extensions(struct fixture *t)
{
    cl_name_version list[128];
    size_t size;
    EXPECT_OK(clGetDeviceInfo(t->device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof list, list, &size));
    const char *joined = list[0].name, *names = QUERY_TEXT(t, clGetDeviceInfo, t->device, CL_DEVICE_EXTENSIONS);
    for (size_t i = 1; i < size / sizeof *list; i++)
        joined = text(t, "%s %s", joined, list[i].name);
    EXPECT_TEXT(names, joined);
    return names;
}

TEST(extensions_fit_1024_bytes_unless_all_are_asked_for)
{
    const char *listed = consistent_extensions(t);
    EXPECT(strlen(listed) < 1024);
    setenv("CHARCL_EXTENSIONS", "all", 1);
    const char *all = consistent_extensions(t);
    unsetenv("CHARCL_EXTENSIONS");
    EXPECT_CONTAINS(all, listed);
    EXPECT_CONTAINS(all + strlen(listed), " cl_khr_spirv_no_integer_wrap_decoration");
}

TEST(query_that_does_not_fit_writes_nothing)
{
    char bytes[] = "untouched";
    EXPECT_EQ(clGetDeviceInfo(t->device, CL_DEVICE_GLOBAL_MEM_SIZE, 7, bytes, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(clGetDeviceInfo(t->device, 0x7777, sizeof bytes, bytes, NULL), CL_INVALID_VALUE);
    EXPECT_TEXT(bytes, "untouched");
}

TEST(context_checks_its_properties_and_counts_a_device_once)
{
    cl_context_properties platform = (cl_context_properties)t->platform;
    cl_context_properties twice[] = { CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0 },
                          unknown[] = { 0x7777, 1, 0 };
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateContext, twice, 1, &t->device, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateContext, unknown, 1, &t->device, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateContext, NULL, 1, &t->device, NULL, t);
    cl_context context = MAKE(t, clCreateContext, &twice[2], 2, (cl_device_id[]){ t->device, t->device }, NULL, NULL);
    EXPECT_EQ(QUERY(cl_device_id, clGetContextInfo, context, CL_CONTEXT_DEVICES), t->device);
}

PROCESS_TEST(device_answers_as_a_gpu_on_request)
{
    setenv("CHARCL_DEVICE_TYPE", "gpu", 1);
    open_device(t);
    EXPECT_EQ(QUERY(cl_device_type, clGetDeviceInfo, t->device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    MAKE(t, clCreateContextFromType, NULL, CL_DEVICE_TYPE_GPU, NULL, NULL);
}

PROCESS_TEST(log_names_the_failed_check_and_is_off_by_default)
{
    const char *path = scratch_path(t, "stderr");
    unsetenv("CHARCL_LOG");
    open_device(t);
    int saved = dup(STDERR_FILENO);
    EXPECT(saved >= 0 && freopen(path, "w", stderr));
    clEnqueueMarker(t->queue, NULL);
    setenv("CHARCL_LOG", "1", 1);
    clEnqueueMarker(t->queue, NULL);
    EXPECT(fflush(stderr) == 0 && dup2(saved, STDERR_FILENO) >= 0);
    EXPECT_TEXT(read_file(t, path, NULL),
                "charcl: CL_INVALID_VALUE: a parameter is missing, out of range, or at odds with another "
                "(clEnqueueMarker requires event)\n");
}

/* Expects parts of those sizes, up to a zero, and returns the last. */
static cl_device_id partition(struct fixture *t, cl_device_id device, const cl_device_partition_property *how,
                              const cl_uint *sizes)
{
    cl_device_id parts[16];
    cl_uint count;
    EXPECT_OK(clCreateSubDevices(device, how, COUNT(parts), parts, &count));
    EXPECT(count > 0 && count <= COUNT(parts));
    FOR(i, count) {
        EXPECT_EQ(units_of(OWN(t, parts[i])), sizes[i]);
        EXPECT_EQ(QUERY(cl_device_id, clGetDeviceInfo, parts[i], CL_DEVICE_PARENT_DEVICE), device);
    }
    EXPECT_EQ(sizes[count], 0);
    return parts[count - 1];
}

#define HOW(...) ((cl_device_partition_property[]){ __VA_ARGS__, 0 })
#define SIZES(...) ((cl_uint[]){ __VA_ARGS__, 0 })

PROCESS_TEST(partitions_follow_the_topology)
{
    setenv("HWLOC_SYNTHETIC", "pack:2 numa:1 l3:2 l2:2 core:1 pu:2", 1);
    setenv("CHARCL_THREADS", "16", 1);
    open_device(t);
    partition(t, t->device, HOW(CL_DEVICE_PARTITION_EQUALLY, 5), SIZES(5, 5, 5));
    partition(t, t->device, HOW(CL_DEVICE_PARTITION_BY_COUNTS, 3, 12, 0), SIZES(3, 12));
    partition(t, t->device, HOW(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE),
              SIZES(4, 4, 4, 4));
    const cl_device_partition_property *next =
        HOW(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
    cl_device_id node = partition(t, t->device, next, SIZES(8, 8)), cache = partition(t, node, next, SIZES(4, 4));
    cl_device_partition_property chosen[3];
    EXPECT_OK(clGetDeviceInfo(cache, CL_DEVICE_PARTITION_TYPE, sizeof chosen, chosen, NULL));
    EXPECT_EQ(chosen[1], CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE);

    cl_uint count;
    EXPECT_EQ(clCreateSubDevices(node, HOW(CL_DEVICE_PARTITION_BY_COUNTS, 4, 5, 0), 0, NULL, &count),
              CL_INVALID_DEVICE_PARTITION_COUNT);
    EXPECT_EQ(clCreateSubDevices(node, HOW(CL_DEVICE_PARTITION_EQUALLY, 9), 0, NULL, &count),
              CL_INVALID_DEVICE_PARTITION_COUNT);
    EXPECT_EQ(clCreateSubDevices(node, HOW(CL_DEVICE_PARTITION_EQUALLY, 8), 0, NULL, &count),
              CL_DEVICE_PARTITION_FAILED);
    EXPECT_EQ(clCreateSubDevices(node, HOW(CL_DEVICE_PARTITION_EQUALLY, 2), 3, &cache, &count), CL_INVALID_VALUE);
}

static void note_cpus(void *cpus)
{
    EXPECT_EQ(sched_getaffinity(0, sizeof(cpu_set_t), cpus), 0);
}

TEST(sub_devices_run_on_their_own_cpus)
{
    if (units_of(t->device) < 2)
        skip_test("needs two CPUs");
    cl_device_id parts[2];
    cpu_set_t cpus[2], common;
    EXPECT_OK(clCreateSubDevices(t->device, HOW(CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0), 2, parts, NULL));
    cl_context context = MAKE(t, clCreateContext, NULL, 2, parts, NULL, NULL);
    FOR(i, 2) {
        cl_command_queue queue = MAKE(t, clCreateCommandQueue, context, OWN(t, parts[i]), 0);
        call_after(t, queue, NULL, note_cpus, &cpus[i]);
        EXPECT_OK(clFinish(queue));
    }
    CPU_AND(&common, &cpus[0], &cpus[1]);
    EXPECT_EQ(CPU_COUNT(&common), 0);
}

PROCESS_TEST(program_built_for_a_device_runs_on_its_parts_only)
{
    setenv("CHARCL_THREADS", "4", 1);
    open_device(t);
    cl_device_id root = t->device, half = partition(t, root, HOW(CL_DEVICE_PARTITION_EQUALLY, 2), SIZES(2, 2));
    cl_device_id quarter = partition(t, half, HOW(CL_DEVICE_PARTITION_EQUALLY, 1), SIZES(1, 1));
    t->context = MAKE(t, clCreateContext, NULL, 3, (cl_device_id[]){ root, half, quarter }, NULL, NULL);
    cl_program program = program_from(t, "kernel void k(global int *x) { *x = 7; }");
    EXPECT_OK(clBuildProgram(program, 1, &half, NULL, NULL, NULL));
    EXPECT_EQ(QUERY(cl_int, clGetProgramBuildInfo, program, quarter, CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);

    cl_kernel kernel = MAKE(t, clCreateKernel, program, "k");
    cl_command_queue on_root = MAKE(t, clCreateCommandQueue, t->context, root, 0);
    EXPECT_EQ(clEnqueueTask(on_root, kernel, 0, NULL, NULL), CL_INVALID_PROGRAM_EXECUTABLE);
    t->queue = MAKE(t, clCreateCommandQueue, t->context, quarter, 0);
    cl_int x[1] = { 0 };
    run(t, kernel, RANGE(1), OUT(x));
    EXPECT_EQ(*x, 7);
}
