/* What objects of every kind have in common. */
#include "support/commands.h"
#include "support/programs.h"

#define EXPECT_COUNTED(object, retain, release, query, name, invalid) \
    do {                                                              \
        __auto_type counted = (object);                               \
        trying(#name);                                                \
        EXPECT_OK(retain(counted));                                   \
        EXPECT_EQ(QUERY(cl_uint, query, counted, name), 2);           \
        EXPECT_OK(release(counted));                                  \
        EXPECT_EQ(QUERY(cl_uint, query, counted, name), 1);           \
        EXPECT_EQ(retain((void *)t->platform), invalid);              \
        EXPECT_EQ(release((void *)t->platform), invalid);             \
    } while (0)

/* `Kind` as function names spell it, and `KIND` as constants do. */
#define EXPECT_COUNTED_AS(object, Kind, KIND)                                                               \
    EXPECT_COUNTED(object, clRetain##Kind, clRelease##Kind, clGet##Kind##Info, CL_##KIND##_REFERENCE_COUNT, \
                   CL_INVALID_##KIND)
#define EXPECT_COUNTED_AS_KHR(object, Kind, KIND)                                           \
    EXPECT_COUNTED(object, EXTENSION(clRetain##Kind##KHR), EXTENSION(clRelease##Kind##KHR), \
                   EXTENSION(clGet##Kind##InfoKHR), CL_##KIND##_REFERENCE_COUNT_KHR, CL_INVALID_##KIND##_KHR)

PROCESS_TEST(counts_are_the_applications_and_other_kinds_of_handle_are_refused)
{
    cl_device_id parts[2];
    cl_device_partition_property halves[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
    cl_properties binary[] = { CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0 };
    setenv("CHARCL_THREADS", "2", 1);
    open_device(t);
    EXPECT_OK(clCreateSubDevices(t->device, halves, 2, parts, NULL));
    FOR(i, 2)
        EXPECT_COUNTED_AS(OWN(t, parts[i]), Device, DEVICE);

    cl_program program = built(t, program_from(t, STORES("1")), "");
    EXPECT_COUNTED_AS(MAKE(t, clCreateKernel, program, "k"), Kernel, KERNEL);
    EXPECT_COUNTED_AS(program, Program, PROGRAM);
    EXPECT_COUNTED_AS(user_event(t), Event, EVENT);
    EXPECT_COUNTED_AS(MAKE(t, clCreateSamplerWithProperties, t->context, NULL), Sampler, SAMPLER);
    EXPECT_COUNTED_AS_KHR(
        defer(t, release_semaphore, CHECKED(EXTENSION(clCreateSemaphoreWithPropertiesKHR), t->context, binary)),
        Semaphore, SEMAPHORE);
    EXPECT_COUNTED_AS_KHR(
        defer(t, release_command_buffer, CHECKED(EXTENSION(clCreateCommandBufferKHR), 1, &t->queue, NULL)),
        CommandBuffer, COMMAND_BUFFER);
    EXPECT_COUNTED(buffer(t, 4, NULL), clRetainMemObject, clReleaseMemObject, clGetMemObjectInfo,
                   CL_MEM_REFERENCE_COUNT, CL_INVALID_MEM_OBJECT);
    EXPECT_COUNTED(t->queue, clRetainCommandQueue, clReleaseCommandQueue, clGetCommandQueueInfo,
                   CL_QUEUE_REFERENCE_COUNT, CL_INVALID_COMMAND_QUEUE);
    EXPECT_COUNTED_AS(t->context, Context, CONTEXT);
}

TEST(kernel_tells_its_name_attributes_and_program)
{
    cl_program program = built(t, program_from(t, "__attribute__((vec_type_hint(uint4)))" STORES("1")), "");
    cl_kernel kernel = MAKE(t, clCreateKernel, program, "k");
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), "k");
    EXPECT_TEXT(QUERY_TEXT(t, clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "vec_type_hint(uint4)");
    EXPECT_EQ(QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 1);
    EXPECT_EQ(QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), program);
}

TEST(unloading_the_compiler_spoils_no_program)
{
    cl_program program = built(t, program_from(t, STORES("1")), "");
    EXPECT_OK(clUnloadPlatformCompiler(t->platform));
    EXPECT_EQ(result_of(t, program), 1);
    EXPECT_EQ(build_result(t, STORES("2"), ""), 2);
}
