/* cl_intel_subgroups, with its char, short and long forms. frontend/extensions.cl declares these for programs. */
#include "compiler/builtins/pixel.h"

#define LANE get_sub_group_local_id()
#define SIZE get_max_sub_group_size()

/* A lane's number wraps around, so both sources are shuffled alike. */
#define DEFINE_SHUFFLES(T) \
    BUILTIN T intel_sub_group_shuffle(T x, uint lane) { return sub_group_shuffle(x, lane); } \
    BUILTIN T intel_sub_group_shuffle_xor(T x, uint mask) { return sub_group_shuffle_xor(x, mask); } \
    BUILTIN T intel_sub_group_shuffle_down(T x, T next, uint delta) \
    { \
        T near = sub_group_shuffle_down(x, delta), far = sub_group_shuffle_down(next, delta); \
        return LANE + delta < SIZE ? near : far; \
    } \
    BUILTIN T intel_sub_group_shuffle_up(T previous, T x, uint delta) \
    { \
        T near = sub_group_shuffle_up(x, delta), far = sub_group_shuffle_up(previous, delta); \
        return delta <= LANE ? near : far; \
    }
FOR_TYPES(DEFINE_SHUFFLES)

#define FROM_ONE(i, name) name(x[i], n)
#define FROM_TWO(i, name) name(x[i], y[i], n)
#define OF_ONE(N, T, name) BUILTIN T##N name(T##N x, uint n) { return (T##N)(COMPONENTS(N, FROM_ONE, name)); }
#define OF_TWO(N, T, name) BUILTIN T##N name(T##N x, T##N y, uint n) { return (T##N)(COMPONENTS(N, FROM_TWO, name)); }
FOR_VECTOR_TYPES(FOR_TYPES, OF_ONE, intel_sub_group_shuffle)
FOR_VECTOR_TYPES(FOR_TYPES, OF_ONE, intel_sub_group_shuffle_xor)
FOR_VECTOR_TYPES(FOR_TYPES, OF_TWO, intel_sub_group_shuffle_down)
FOR_VECTOR_TYPES(FOR_TYPES, OF_TWO, intel_sub_group_shuffle_up)

#define FOR_SMALL_TYPES(M, ...) \
    M(char, ##__VA_ARGS__) M(uchar, ##__VA_ARGS__) M(short, ##__VA_ARGS__) M(ushort, ##__VA_ARGS__)
#define DEFINE_BROADCAST(N, T) \
    BUILTIN T##N intel_sub_group_broadcast(T##N x, uint lane) { return sub_group_broadcast(x, lane); }
#define DEFINE_FOLD(T, name) BUILTIN T intel_sub_group_##name(T x) { return sub_group_##name(x); }
#define DEFINE_FOLDS(T, op) \
    DEFINE_FOLD(T, reduce_##op) DEFINE_FOLD(T, scan_inclusive_##op) DEFINE_FOLD(T, scan_exclusive_##op)
FOR_GENTYPES(FOR_SMALL_TYPES, DEFINE_BROADCAST)
FOR_SMALL_TYPES(DEFINE_FOLDS, add)
FOR_SMALL_TYPES(DEFINE_FOLDS, min)
FOR_SMALL_TYPES(DEFINE_FOLDS, max)

/* In an image, each lane has the next bytes of a row, and each component the next row. A read past an edge repeats
 * the pixel there, and a write past one is dropped. */
HELPER long row_size(image_ref image)
{
    return (long)image->width * image->pixel_size;
}

HELPER __global uchar *row_of(image_ref image, long y)
{
    return (__global uchar *)image->data + y * image->row_pitch;
}

#define DEFINE_ROW_ACCESS(T) \
    typedef T __attribute__((aligned(1))) unaligned_##T; \
    HELPER T read_##T(image_ref image, int2 at, int down) \
    { \
        const __global uchar *row = row_of(image, clamp((long)at.y + down, 0L, image->height - 1L)); \
        long x = at.x + (long)sizeof(T) * LANE, last = row_size(image) - image->pixel_size; \
        if (x >= 0 && x + sizeof(T) <= row_size(image)) \
            return *(const __global unaligned_##T *)(row + x); \
        T value = 0; \
        for (int i = 0; i < (int)sizeof(T); i++, x++) \
            value |= (T)row[clamp(x & -(long)image->pixel_size, 0L, last) + (x & (image->pixel_size - 1))] << 8 * i; \
        return value; \
    } \
    HELPER void write_##T(image_ref image, int2 at, int down, T value) \
    { \
        long x = at.x + (long)sizeof(T) * LANE, y = (long)at.y + down; \
        if (x < 0 || y < 0 || y >= image->height) \
            return; \
        if (x + sizeof(T) <= row_size(image)) \
            *(__global unaligned_##T *)(row_of(image, y) + x) = value; \
        else \
            for (; x < row_size(image); x++, value = (ulong)value >> 8) \
                row_of(image, y)[x] = value; \
    }
FOR_UNSIGNED_TYPES(DEFINE_ROW_ACCESS)

#define COMPONENTS_(M, ...) M(0, ##__VA_ARGS__)
#define PART(i, T) ((const __private T *)&x)[i]
#define READ_BUFFER(i) p[(size_t)LANE + i * SIZE]
#define WRITE_BUFFER(i, T) READ_BUFFER(i) = PART(i, T)
#define READ_IMAGE(i, T) read_##T(DESCRIPTOR(image), at, i)
#define WRITE_IMAGE(i, T) write_##T(DESCRIPTOR(image), at, i, PART(i, T))

#define DEFINE_IMAGE_BLOCKS(N, T, suffix, READABLE, WRITABLE) \
    BUILTIN T##N intel_sub_group_block_read##suffix##N(READABLE image2d_t image, int2 at) \
    { \
        return (T##N)(COMPONENTS(N, READ_IMAGE, T)); \
    } \
    BUILTIN void intel_sub_group_block_write##suffix##N(WRITABLE image2d_t image, int2 at, T##N x) \
    { \
        COMPONENTS(N, WRITE_IMAGE, T); \
    }
#define DEFINE_BLOCKS(N, T, suffix) \
    BUILTIN T##N intel_sub_group_block_read##suffix##N(const __global T *p) { return (T##N)(COMPONENTS(N, READ_BUFFER)); } \
    BUILTIN void intel_sub_group_block_write##suffix##N(__global T *p, T##N x) { COMPONENTS(N, WRITE_BUFFER, T); } \
    DEFINE_IMAGE_BLOCKS(N, T, suffix, __read_only, __write_only) \
    DEFINE_IMAGE_BLOCKS(N, T, suffix, __read_write, __read_write)
#define DEFINE_ALL_BLOCKS(T, suffix) \
    DEFINE_BLOCKS(, T, suffix) DEFINE_BLOCKS(2, T, suffix) DEFINE_BLOCKS(4, T, suffix) DEFINE_BLOCKS(8, T, suffix) \
    DEFINE_BLOCKS(16, T, suffix)
DEFINE_ALL_BLOCKS(uint, )
DEFINE_ALL_BLOCKS(uint, _ui)
DEFINE_ALL_BLOCKS(ulong, _ul)
DEFINE_ALL_BLOCKS(ushort, _us)
DEFINE_ALL_BLOCKS(uchar, _uc)
