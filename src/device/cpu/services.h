/* The functions that kernels call, as KERNEL_SERVICES lists them. */
#pragma once
#include "compiler/abi.h"

#define X(result, name, ...) result service_##name(const struct box *box, ##__VA_ARGS__);
KERNEL_SERVICES(X)
#undef X
