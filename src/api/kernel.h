/* Checks of kernel arguments and launches, which command-buffers share with the plain entry points. */
#pragma once
#include "api/checks.h"
#include "core/kernel.h"
#include "core/ndrange.h"

/* These check the arguments of clSetKernelArg and of clSetKernelArgSVMPointer. */
cl_int describe_argument(struct arg_value *result, cl_kernel kernel, cl_uint index, size_t size, const void *value);
cl_int describe_pointer_argument(struct arg_value *result, cl_kernel kernel, cl_uint index, const void *pointer);

cl_int check_exec_info(cl_kernel_exec_info name, size_t size, const void *value);

/* The queue has been checked. The kernel's arguments are left to the caller. */
cl_int describe_launch(struct command *cmd, cl_command_queue queue, cl_kernel kernel, struct range_request request);
cl_int check_local_memory(const struct launch_command *launch);
