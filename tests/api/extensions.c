/* The small extensions. */
#include "support/programs.h"

#define FUNCTION(name) ((__typeof__(name) *)clGetExtensionFunctionAddressForPlatform(t->platform, #name))

TEST(queues_keep_their_hints_and_refuse_bad_ones)
{
    cl_queue_properties_khr hints[] = { CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_THROTTLE_KHR,
                                        CL_QUEUE_THROTTLE_HIGH_KHR, 0 },
                            kept[COUNT(hints)];
    t->queue = MAKE(t, FUNCTION(clCreateCommandQueueWithPropertiesKHR), t->context, t->device, hints);
    EXPECT_OK(clGetCommandQueueInfo(t->queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof kept, kept, NULL));
    EXPECT_BYTES(kept, hints, sizeof hints);
    EXPECT_EQ(build_result(t, STORES("7"), NULL), 7);

    hints[1] = 3;
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, t->context, t->device, hints);
    hints[0] = CL_QUEUE_PROPERTIES;
    hints[1] = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    EXPECT_REFUSED(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueueWithProperties, t->context, t->device, hints);
}

#define REQUIREMENT(type, format, desc, name)                                               \
    QUERY(type, FUNCTION(clGetImageRequirementsInfoEXT), t->context, NULL, 0, format, desc, \
          CL_IMAGE_REQUIREMENTS_##name##_EXT)

TEST(image_requirements_are_what_creating_one_takes)
{
    cl_image_format format = { CL_RG, CL_FLOAT };
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, 5, 3, .image_row_pitch = 48 };
    EXPECT_EQ(REQUIREMENT(size_t, &format, &desc, ROW_PITCH_ALIGNMENT), 8);
    EXPECT_EQ(REQUIREMENT(size_t, NULL, NULL, SLICE_PITCH_ALIGNMENT), 16);
    size_t size = REQUIREMENT(size_t, &format, &desc, SIZE);
    desc.mem_object = buffer(t, size - 1, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_SIZE, clCreateImage, t->context, 0, &format, &desc, NULL);
    desc.mem_object = buffer(t, size, NULL);
    MAKE(t, clCreateImage, t->context, 0, &format, &desc, NULL);

    EXPECT_EQ(REQUIREMENT(cl_uint, NULL, &desc, MAX_WIDTH),
              QUERY(size_t, clGetDeviceInfo, t->device, CL_DEVICE_IMAGE2D_MAX_WIDTH));
    EXPECT_EQ(REQUIREMENT(cl_uint, NULL, NULL, MAX_WIDTH),
              QUERY(size_t, clGetDeviceInfo, t->device, CL_DEVICE_IMAGE3D_MAX_WIDTH));
    EXPECT_EQ(FUNCTION(clGetImageRequirementsInfoEXT)(t->context, NULL, 0, NULL, &desc,
                                                      CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT, 0, NULL, &size),
              CL_INVALID_IMAGE_DESCRIPTOR);
}

TEST(a_volume_lies_over_a_buffer_at_any_address)
{
    char *bytes = (char *)allocate(t, 1 + 24 * sizeof(cl_int)) + 1;
    FOR(i, 24)
        memcpy(bytes + i * sizeof(cl_int), &(cl_int){ i }, sizeof(cl_int));
    cl_mem store = MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, 24 * sizeof(cl_int), bytes);
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, 0, 16, 48, .mem_object = store };
    cl_mem volume = MAKE(t, clCreateImage, t->context, 0, &(cl_image_format){ CL_R, CL_SIGNED_INT32 }, &desc, NULL);
    cl_kernel kernel = build(t, "kernel void k(global int *out, image3d_t in) { int i = get_global_id(0);"
                                "out[i] = read_imagei(in, (int4)(i % 2, i / 2 % 2, i / 4, 0)).x; }");
    cl_int out[8] = { 0 };
    run(t, kernel, RANGE(8), OUT(out), VALUE(cl_mem, volume));
    EXPECT_EACH(out, 8, i % 2 + i / 2 % 2 * 4 + i / 4 * 12);
}

TEST(an_extensions_functions_are_in_every_version)
{
    const char *versions[] = { "", "-cl-std=CL1.1", "-cl-std=CL2.0", "-cl-std=CL3.0", "-cl-std=CLC++" };
    FOR(i, COUNT(versions))
        EXPECT_EQ(build_result(t, STORES("dot_4x8packed_uu_uint(0x0102, 0x0304) + !clock_read_device()"), versions[i]),
                  11);
}

PROCESS_TEST(block_copies_move_lines_and_planes_in_order)
{
    setenv("CHARCL_EXTENSIONS", "all", 1);
    open_device(t);
    cl_kernel kernel = build_with(t,
                                  "#pragma OPENCL EXTENSION cl_khr_extended_async_copies : enable\n" SOURCE(
                                      kernel void k(global short *out, global const short *in) {
                                          local short block[2][3][4];
                                          event_t done =
                                              async_work_group_copy_3D3D(block, 0, in, 7, 2, 4, 3, 2, 10, 50, 4, 12, 0);
                                          async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
                                          done = async_work_group_copy_2D2D(out, 1, block, 0, 2, 4, 6, 4, 5, done);
                                          wait_group_events(1, &done);
                                      }),
                                  "-Werror");
    cl_short in[100], out[30] = { 0 };
    FOR(i, COUNT(in))
        in[i] = i;
    run(t, kernel, GROUPED(20, 20), OUT(out), IN(in));
    EXPECT_EACH(out, 30, i % 5 ? 7 + i / 15 * 50 + i / 5 % 3 * 10 + i % 5 - 1 : 0);
}

PROCESS_TEST(programs_may_bring_their_own_block_copies_unless_ours_are_listed)
{
    const char *source = "#ifndef cl_khr_extended_async_copies\n"
                         "int async_work_group_copy_2D2D(void) { return 1; }\n" STORES(
                             "async_work_group_copy_2D2D()") "#else\n" STORES("2") "#endif\n";
    unsetenv("CHARCL_EXTENSIONS");
    open_device(t);
    EXPECT_EQ(build_result(t, source, NULL), 1);
    setenv("CHARCL_EXTENSIONS", "all", 1);
    EXPECT_EQ(build_result(t, source, NULL), 2);
}
