/* What the entry points of cl_khr_command_buffer and of its mutable dispatch share. */
#pragma once
#include "api/checks.h"
#include "core/command_buffer.h"

#define is_command_buffer(handle) handle_is(handle, OBJECT_COMMAND_BUFFER)

#define COMMAND_BUFFER_CAPABILITIES                                                                          \
    (CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR | CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR | \
     CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR)
#define MUTABLE_FIELDS                                                             \
    (CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR | \
     CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR | CL_MUTABLE_DISPATCH_EXEC_INFO_KHR)
#define MUTABLE_ASSERTS CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR
