/* cl_khr_command_buffer 0.9.8 and cl_khr_command_buffer_mutable_dispatch 0.9.5. Include <charcl/opencl.h> instead.
 * Both are provisional, and system headers may carry revisions with another ABI, whose names are moved aside. */
#pragma once

#define clCommandBarrierWithWaitListKHR outdated_clCommandBarrierWithWaitListKHR
#define clCommandCopyBufferKHR outdated_clCommandCopyBufferKHR
#define clCommandCopyBufferRectKHR outdated_clCommandCopyBufferRectKHR
#define clCommandCopyBufferToImageKHR outdated_clCommandCopyBufferToImageKHR
#define clCommandCopyImageKHR outdated_clCommandCopyImageKHR
#define clCommandCopyImageToBufferKHR outdated_clCommandCopyImageToBufferKHR
#define clCommandFillBufferKHR outdated_clCommandFillBufferKHR
#define clCommandFillImageKHR outdated_clCommandFillImageKHR
#define clCommandSVMMemcpyKHR outdated_clCommandSVMMemcpyKHR
#define clCommandSVMMemFillKHR outdated_clCommandSVMMemFillKHR
#define clUpdateMutableCommandsKHR outdated_clUpdateMutableCommandsKHR
#define cl_mutable_dispatch_config_khr outdated_cl_mutable_dispatch_config_khr
#define cl_mutable_dispatch_arg_khr outdated_cl_mutable_dispatch_arg_khr
#define cl_mutable_dispatch_exec_info_khr outdated_cl_mutable_dispatch_exec_info_khr
#include <CL/cl_ext.h>
#undef clCommandBarrierWithWaitListKHR
#undef clCommandCopyBufferKHR
#undef clCommandCopyBufferRectKHR
#undef clCommandCopyBufferToImageKHR
#undef clCommandCopyImageKHR
#undef clCommandCopyImageToBufferKHR
#undef clCommandFillBufferKHR
#undef clCommandFillImageKHR
#undef clCommandSVMMemcpyKHR
#undef clCommandSVMMemFillKHR
#undef clUpdateMutableCommandsKHR
#undef cl_mutable_dispatch_config_khr
#undef cl_mutable_dispatch_arg_khr
#undef cl_mutable_dispatch_exec_info_khr
#undef CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR

#ifdef __cplusplus
extern "C" {
#endif

typedef struct _cl_command_buffer_khr *cl_command_buffer_khr;
typedef struct _cl_mutable_command_khr *cl_mutable_command_khr;
typedef cl_uint cl_sync_point_khr, cl_command_buffer_info_khr, cl_command_buffer_state_khr;
typedef cl_uint cl_command_buffer_update_type_khr, cl_mutable_command_info_khr;
typedef cl_properties cl_command_buffer_properties_khr, cl_command_properties_khr;
typedef cl_bitfield cl_device_command_buffer_capabilities_khr, cl_command_buffer_flags_khr;
typedef cl_bitfield cl_mutable_dispatch_fields_khr, cl_mutable_dispatch_asserts_khr;

#define CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR (1 << 1)
#define CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR (1 << 0)
#define CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR (1 << 2)
#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299
#define CL_COMMAND_BUFFER_FLAGS_KHR 0x1293
#define CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B7
#define CL_COMMAND_BUFFER_MUTABLE_KHR (1 << 1)
#define CL_COMMAND_BUFFER_NUM_QUEUES_KHR 0x1295
#define CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR 0x1298
#define CL_COMMAND_BUFFER_QUEUES_KHR 0x1294
#define CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR 0x1296
#define CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR (1 << 0)
#define CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR 1
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2
#define CL_COMMAND_BUFFER_STATE_KHR 0x1297
#define CL_COMMAND_BUFFER_STATE_RECORDING_KHR 0
#define CL_COMMAND_COMMAND_BUFFER_KHR 0x12A8
#define CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR 0x12A9
#define CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR 0x12AA
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#define CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR 0x12B0
#define CL_INCOMPATIBLE_COMMAND_QUEUE_KHR -1140
#define CL_INVALID_COMMAND_BUFFER_KHR -1138
#define CL_INVALID_MUTABLE_COMMAND_KHR -1141
#define CL_INVALID_SYNC_POINT_WAIT_LIST_KHR -1139
#define CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR 0x12A1
#define CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR 0x12A0
#define CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR 0x12AD
#define CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR 0x12A2
#define CL_MUTABLE_DISPATCH_ARGUMENTS_KHR (1 << 3)
#define CL_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B8
#define CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR (1 << 0)
#define CL_MUTABLE_DISPATCH_DIMENSIONS_KHR 0x12A4
#define CL_MUTABLE_DISPATCH_EXEC_INFO_KHR (1 << 4)
#define CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR (1 << 0)
#define CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR (1 << 1)
#define CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR 0x12A5
#define CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR 0x12A6
#define CL_MUTABLE_DISPATCH_KERNEL_KHR 0x12A3
#define CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR (1 << 2)
#define CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR 0x12A7
#define CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR 0x12B1
#define CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR 0

typedef struct {
    cl_uint arg_index;
    size_t arg_size;
    const void *arg_value;
} cl_mutable_dispatch_arg_khr;

typedef struct {
    cl_uint param_name;
    size_t param_value_size;
    const void *param_value;
} cl_mutable_dispatch_exec_info_khr;

typedef struct {
    cl_mutable_command_khr command;
    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
    const cl_mutable_dispatch_arg_khr *arg_list, *arg_svm_list;
    const cl_mutable_dispatch_exec_info_khr *exec_info_list;
    const size_t *global_work_offset, *global_work_size, *local_work_size;
} cl_mutable_dispatch_config_khr;

/* NOLINTBEGIN(readability-redundant-declaration): some system headers have those that never changed. */
cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint num_queues, const cl_command_queue *queues,
                                               const cl_command_buffer_properties_khr *properties, cl_int *errcode_ret);
cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr buffer);
cl_int clRetainCommandBufferKHR(cl_command_buffer_khr buffer);
cl_int clReleaseCommandBufferKHR(cl_command_buffer_khr buffer);
cl_int clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue *queues, cl_command_buffer_khr buffer,
                                 cl_uint num_waits, const cl_event *waits, cl_event *event);
cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr buffer, cl_command_buffer_info_khr name, size_t size,
                                 void *value, size_t *size_ret);
cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr buffer, cl_uint num_configs,
                                  const cl_command_buffer_update_type_khr *types, const void **configs);
cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr command, cl_mutable_command_info_khr name, size_t size,
                                  void *value, size_t *size_ret);

/* Every recording function has these parameters around its own. */
#define CHARCL_RECORD_INTO \
    cl_command_buffer_khr buffer, cl_command_queue queue, const cl_command_properties_khr *properties
#define CHARCL_RECORD_AFTER \
    cl_uint num_waits, const cl_sync_point_khr *waits, cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle

cl_int clCommandBarrierWithWaitListKHR(CHARCL_RECORD_INTO, CHARCL_RECORD_AFTER);
cl_int clCommandCopyBufferKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, size_t src_offset, size_t dst_offset,
                              size_t size, CHARCL_RECORD_AFTER);
cl_int clCommandCopyBufferRectKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, const size_t *src_origin,
                                  const size_t *dst_origin, const size_t *region, size_t src_row_pitch,
                                  size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch,
                                  CHARCL_RECORD_AFTER);
cl_int clCommandCopyBufferToImageKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, size_t src_offset,
                                     const size_t *dst_origin, const size_t *region, CHARCL_RECORD_AFTER);
cl_int clCommandCopyImageKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, const size_t *src_origin,
                             const size_t *dst_origin, const size_t *region, CHARCL_RECORD_AFTER);
cl_int clCommandCopyImageToBufferKHR(CHARCL_RECORD_INTO, cl_mem src, cl_mem dst, const size_t *src_origin,
                                     const size_t *region, size_t dst_offset, CHARCL_RECORD_AFTER);
cl_int clCommandFillBufferKHR(CHARCL_RECORD_INTO, cl_mem dst, const void *pattern, size_t pattern_size, size_t offset,
                              size_t size, CHARCL_RECORD_AFTER);
cl_int clCommandFillImageKHR(CHARCL_RECORD_INTO, cl_mem dst, const void *color, const size_t *origin,
                             const size_t *region, CHARCL_RECORD_AFTER);
cl_int clCommandSVMMemcpyKHR(CHARCL_RECORD_INTO, void *dst, const void *src, size_t size, CHARCL_RECORD_AFTER);
cl_int clCommandSVMMemFillKHR(CHARCL_RECORD_INTO, void *dst, const void *pattern, size_t pattern_size, size_t size,
                              CHARCL_RECORD_AFTER);
cl_int clCommandNDRangeKernelKHR(CHARCL_RECORD_INTO, cl_kernel kernel, cl_uint dims, const size_t *offset,
                                 const size_t *global_size, const size_t *local_size, CHARCL_RECORD_AFTER);
/* NOLINTEND(readability-redundant-declaration) */

#ifdef __cplusplus
}
#endif
