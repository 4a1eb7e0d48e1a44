/* Declares to programs the built-ins that Clang does not know: those of cl_intel_subgroups and of
 * cl_khr_work_group_uniform_arithmetic. Every name that it leaves behind is reserved. */
#pragma clang system_header
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define __BUILTIN __attribute__((overloadable, convergent))

#define __SMALL(M) M(char) M(uchar) M(short) M(ushort)
#define __LARGE(M) M(int) M(uint) M(long) M(ulong)
#define __REAL(M) M(half) M(float) M(double)
#define __WIDTHS(M, T) M(T) M(T##2) M(T##3) M(T##4) M(T##8) M(T##16)
#define __FOLDS(T, group, op) \
    __BUILTIN T group##_reduce##op(T); \
    __BUILTIN T group##_scan_inclusive##op(T); \
    __BUILTIN T group##_scan_exclusive##op(T);

#define __PRODUCTS(T) __FOLDS(T, work_group, _mul)
#define __BITWISE(T) __FOLDS(T, work_group, _and) __FOLDS(T, work_group, _or) __FOLDS(T, work_group, _xor)
__LARGE(__PRODUCTS) __REAL(__PRODUCTS) __LARGE(__BITWISE)
__FOLDS(int, work_group, _logical_and) __FOLDS(int, work_group, _logical_or) __FOLDS(int, work_group, _logical_xor)

#define __SHUFFLES(T) \
    __BUILTIN T intel_sub_group_shuffle(T, uint); \
    __BUILTIN T intel_sub_group_shuffle_xor(T, uint); \
    __BUILTIN T intel_sub_group_shuffle_down(T, T, uint); \
    __BUILTIN T intel_sub_group_shuffle_up(T, T, uint);
#define __ALL_SHUFFLES(T) __WIDTHS(__SHUFFLES, T)
__SMALL(__ALL_SHUFFLES) __LARGE(__ALL_SHUFFLES) __REAL(__ALL_SHUFFLES)

#define __BROADCAST(T) __BUILTIN T intel_sub_group_broadcast(T, uint);
#define __COLLECTIVES(T) \
    __WIDTHS(__BROADCAST, T) \
    __FOLDS(T, intel_sub_group, _add) __FOLDS(T, intel_sub_group, _min) __FOLDS(T, intel_sub_group, _max)
__SMALL(__COLLECTIVES)

#if __OPENCL_C_VERSION__ >= 200 || defined(__OPENCL_CPP_VERSION__)
#define __IF_READ_WRITE(...) __VA_ARGS__
#else
#define __IF_READ_WRITE(...)
#endif
#define __IMAGE_BLOCKS(V, suffix, READABLE, WRITABLE) \
    __BUILTIN V intel_sub_group_block_read##suffix(READABLE image2d_t, int2); \
    __BUILTIN void intel_sub_group_block_write##suffix(WRITABLE image2d_t, int2, V);
#define __BLOCKS(T, V, suffix) \
    __BUILTIN V intel_sub_group_block_read##suffix(const __global T *); \
    __BUILTIN void intel_sub_group_block_write##suffix(__global T *, V); \
    __IMAGE_BLOCKS(V, suffix, __read_only, __write_only) \
    __IF_READ_WRITE(__IMAGE_BLOCKS(V, suffix, __read_write, __read_write))
#define __ALL_BLOCKS(T, suffix) \
    __BLOCKS(T, T, suffix) __BLOCKS(T, T##2, suffix##2) __BLOCKS(T, T##4, suffix##4) __BLOCKS(T, T##8, suffix##8) \
    __BLOCKS(T, T##16, suffix##16)
__ALL_BLOCKS(uint, ) __ALL_BLOCKS(uint, _ui) __ALL_BLOCKS(ulong, _ul) __ALL_BLOCKS(ushort, _us) __ALL_BLOCKS(uchar, _uc)

#pragma OPENCL EXTENSION cl_khr_fp16 : disable
