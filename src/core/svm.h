/* Memory that the application holds by address: shared virtual memory, and Intel's unified shared memory.
 * A context remembers each allocation, and frees those that are left when it goes. */
#pragma once
#include "compiler/kernel.h"
#include "core/context.h"

struct allocation {
    char *data;
    size_t size;
    bool is_read_only, is_write_only; /* for kernels */
    bool is_coarse;                   /* the host must map it */

    /* What unified shared memory reports. The type is CL_MEM_TYPE_UNKNOWN_INTEL for clSVMAlloc's. */
    cl_unified_shared_memory_type_intel type;
    cl_mem_alloc_flags_intel flags;
    cl_device_id device;
};

/* Sets `wanted->data`. */
cl_int svm_allocate(cl_context context, struct allocation *wanted, size_t alignment);

/* Returns false, and does nothing, unless an allocation starts at `data`. */
bool svm_free(cl_context context, void *data);
void svm_free_all(cl_context context);

/* The allocation that holds the address; all zeros if there is none. */
struct allocation svm_find(cl_context context, const void *address);

/* What a kernel can reach through a pointer: its allocation, or anything if the system allocated it. */
struct extent svm_extent(cl_context context, const void *pointer);
