/* What SPIR-V needs beyond OpenCL C's built-ins. */
#include "compiler/builtins/pixel.h"

/* Binaries that release 0.1.0 built from SPIR-V call these. The name says how to read each operand. */
#define DEFINE_DOT(name, signs, R, A, B) \
    BUILTIN R __spirv_##name##KHR_R##R(char4 a, char4 b) { return dot(as_##A##4(a), as_##B##4(b)); } \
    BUILTIN R __spirv_##name##KHR_R##R(int a, int b, int format) { return dot_4x8packed_##signs##_##R(a, b); } \
    BUILTIN R __spirv_##name##AccSatKHR_R##R(char4 a, char4 b, int sum) \
    { \
        return dot_acc_sat(as_##A##4(a), as_##B##4(b), (R)sum); \
    } \
    BUILTIN R __spirv_##name##AccSatKHR_R##R(int a, int b, int sum, int format) \
    { \
        return dot_acc_sat_4x8packed_##signs##_##R(a, b, sum); \
    }
DEFINE_DOT(SDot, ss, int, char, char)
DEFINE_DOT(UDot, uu, uint, uchar, uchar)
DEFINE_DOT(SUDot, su, int, char, uchar)

/* An image's format says whether its integers have a sign. */
#define IS_SIGNED(image) has_type(DESCRIPTOR(image), TYPE_BIT(CLK_SIGNED_INT8) | TYPE_BIT(CLK_SIGNED_INT16) | TYPE_BIT(CLK_SIGNED_INT32))
#define READ(image, ...) IS_SIGNED(image) ? read_imagei(image, __VA_ARGS__) : as_int4(read_imageui(image, __VA_ARGS__))
#define DEFINE_SAMPLED(IMAGE, N, dims, layered, C) \
    BUILTIN int4 __spirv_read_integers(__read_only IMAGE image, sampler_t sampler, C##N at) { return READ(image, sampler, at); }
#define DEFINE_READ(IMAGE, N, dims, layered, ACCESS) \
    BUILTIN int4 __spirv_read_integers(ACCESS IMAGE image, int##N at) { return READ(image, at); }
#define DEFINE_WRITE(IMAGE, N, dims, layered, ACCESS) \
    BUILTIN void __spirv_write_integers(ACCESS IMAGE image, int##N at, int4 color) \
    { \
        IS_SIGNED(image) ? write_imagei(image, at, color) : write_imageui(image, at, as_uint4(color)); \
    }
#define FOR_INTEGER_IMAGES(M, ACCESS) FOR_COLOR_IMAGES(M, ACCESS) FOR_BUFFER_IMAGES(M, ACCESS)
FOR_COLOR_IMAGES(DEFINE_SAMPLED, int)
FOR_COLOR_IMAGES(DEFINE_SAMPLED, float)
FOR_INTEGER_IMAGES(DEFINE_READ, __read_only)
FOR_INTEGER_IMAGES(DEFINE_READ, __read_write)
FOR_INTEGER_IMAGES(DEFINE_WRITE, __write_only)
FOR_INTEGER_IMAGES(DEFINE_WRITE, __read_write)

/* cl_intel_devicelib_assert, on which SYCL's assert stands. */
void __charcl_service_fail_assertion(const char *condition, const char *file, int line, const char *function, ulong x,
                                     ulong y, ulong z);

void __devicelib_assert_fail(const char *condition, const char *file, int line, const char *function, ulong x, ulong y,
                             ulong z, ulong local_x, ulong local_y, ulong local_z)
{
    __charcl_service_fail_assertion(condition, file, line, function, x, y, z);
}

/* A bfloat16 is the upper half of a float, rounded to nearest even. */
#define DEFINE_BFLOAT(N) \
    BUILTIN ushort##N __spirv_float_to_bfloat(float##N x) \
    { \
        uint##N bits = as_uint##N(x); \
        return CAST(ushort, N, (x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16); \
    } \
    BUILTIN float##N __spirv_bfloat_to_float(ushort##N x) { return as_float##N(CAST(uint, N, x) << 16); }
FOR_WIDTHS(DEFINE_BFLOAT)
