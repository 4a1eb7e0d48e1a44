/* What the built-ins stand on: functions without a body, which the passes give their meaning.
 * Built-ins are written for one work-item, on scalars. The vectorizer widens them with the kernel. */
#pragma once
#include "compiler/abi.h"

#define PURE __attribute__((const, nothrow))
#define CONVERGENT __attribute__((convergent, nothrow))

/* The running box. Its fields never change while a kernel reads them. */
PURE const __global struct box *__charcl_box(void);

/* The same box, for reading what depends on its being a work-group: group_id, origin and size. */
PURE const __global struct box *__charcl_group(void);

/* The work-item's position in its group and in the range. Zero past the third dimension. */
PURE uint __charcl_local_id(uint dim);
PURE size_t __charcl_global_id(uint dim);
PURE uint __charcl_local_linear_id(void);
PURE uint __charcl_sub_group_lane(void);

/* Constants by the time that the kernel is optimized. */
PURE uint __charcl_sub_group_size(void);
PURE bool __charcl_large_ids(void);
PURE bool __charcl_has_fma(void);
PURE bool __charcl_flushes_denormals(void);

/* A work-group barrier. Work-items of a group run on one thread, so it needs no fence of its own. */
CONVERGENT void __charcl_barrier(void);

/* SCRATCH_SIZE bytes of the group's local memory, the same at every call. */
PURE __local void *__charcl_scratch(void);

/* 1 / sqrt(x) to 11 bits; a denormal may count as zero. It is widened and lowered as SLEEF's functions are. */
PURE float __charcl_rsqrt_estimate(float x);
PURE bool __charcl_has_fine_rsqrt(void); /* whether that is good to 14 bits, for denormals too */

/* Two families of primitives are known by their prefix. Their parameters and results are scalars.
 *
 * sleef_NAME       A pure function that SLEEF has for vectors. The vectorizer turns a call into one of
 *                  `sleef_NAME.vN` on vectors of N lanes, and late/sleef.c turns both into SLEEF's own.
 *
 * __charcl_lanes_NAME   An operation across the active lanes of a sub-group, which is one vector. The vectorizer
 *                  calls `__charcl_lanes_NAME.vN` instead, with each argument as a vector of N lanes (N = 1
 *                  included), then an <N x i1> of the active lanes; emit/lanes.c gives that its body. It returns a
 *                  vector, or a scalar if NAME begins with `uniform_`. Inactive lanes may hold poison. */
