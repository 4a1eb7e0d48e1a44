/* Checked mode: accesses that are out of bounds, misaligned, or to read-only memory. */
#include "faults.h"

#define READ "read out of bounds"
#define WRITE "write out of bounds"

// clang-format off
PAIR(write_past_a_buffer, "a[i + 64 * bad] = 1;", WRITE, "offset 256 of global argument 0 'a', whose size is 256")
PAIR(read_before_a_buffer, "a[i] = b[i - bad];", READ, "work-item 0 ", "offset -4 of global argument 1 'b'")
PAIR(read_far_from_a_buffer, "a[i] = b[(uint)(i - bad)];", READ, "offset 17179869180 ")
PAIR(unused_read_is_checked, "int x = b[i + bad];", READ)
PAIR(landing_in_another_buffer_is_no_excuse, "a[i + bad * (b - a)] = 1;", WRITE, "argument 0 'a'")
PAIR(write_past_a_local_argument, "t[l + bad] = 1;", WRITE, "offset 128 of local argument 2 't'")
PAIR(write_past_a_local_array, "local int x[32], y[32]; y[l] = 0; x[l + bad] = 1;", WRITE, "local variable 'x'")
PAIR(read_past_a_private_array, "int x[4] = { 1, 2, i }; a[i] = x[l % 4 + bad];", READ,
     "offset 16 of private variable 'x', whose size is 16")
PAIR(constant_index_past_a_private_array, "int x[4], n = 4; x[0] = 1; if (bad) x[n] = 2; a[i] = x[0];", WRITE, "'x'")
PAIR(pointer_past_a_private_scalar, "int x = 1, *p = &x; a[i] = p[bad];", READ, "private variable 'x'")
PAIR_WITH(read_past_a_constant_array, "constant int c[2] = { 1, 2 };", "a[i] = bad ? c[2] : c[l & 1];", READ,
          "constant variable 'c'")
PAIR_WITH(write_past_a_program_variable, "int g[64];", "g[i + bad] = 1;", WRITE, "global variable 'g'")
PAIR_WITH(helper_names_its_caller, "void put(int *p, int at) { p[at] = 1; }", "put(t, l);\nput(a, i + 64 * bad);",
          "program.cl:1: void put", "called from program.cl:5: put(a,", "'a'")
PAIR(vector_load_that_ends_outside, "if (i == 0) a[0] = vload4(0, b + 60 + bad).x;", READ, "16 bytes at offset 244")
PAIR(vector_store_of_three, "if (i == 0) vstore3((int3)1, 0, a + 61 + bad);", WRITE)
PAIR(half_store, "vstore_half(1.0f, 64 + i + bad, (global half *)a);", WRITE, "2 bytes at offset 256")
PAIR(atomic_past_a_buffer, "atomic_inc(a + i + bad);", WRITE, "atomically writes")
PAIR(result_pointer_of_a_built_in, "fract(1.5f, (global float *)a + i + bad);", WRITE)
PAIR(async_copy_from_outside, "event_t e = async_work_group_copy(t, b + 32 + bad, 32, 0); wait_group_events(1, &e);"
     "a[i] = t[l];", READ, "128 bytes at offset 132")
PAIR(strided_copy_to_outside, "t[l] = 1; barrier(CLK_LOCAL_MEM_FENCE); if (i < 32) {"
     "event_t e = async_work_group_strided_copy(a, t, 32, 2 + bad, 0); wait_group_events(1, &e); }", WRITE, "'a'")
PAIR_WITH(struct_copy, "typedef struct { int x[3]; } S;", "S s = ((global S *)b)[20 + bad]; a[i] = s.x[0];", READ,
          "12 bytes at offset 252")
PAIR(array_initializer, "if (i == 0) __builtin_memset(a + bad, 0, 256);", WRITE, "256 bytes at offset 4")
PAIR(selected_pointer, "global int *p = i & 1 ? a : b; p[i + (i == 63) * bad] = 1;", WRITE, "'a'")
PAIR(walking_pointer, "int *p = b, sum = 0; for (int n = 0; n < 64 + bad; n++) { if (n == 99) p = t; sum += *p++; }"
     "a[i] = sum;", READ, "'b'")
PAIR(pointer_kept_in_memory, "global int *p[] = { a, b }; p[i & 1][i + (i == 63) * bad] = 1;", WRITE, "'b'")
PAIR(pointer_kept_outside_its_object, "global int *p[] = { a - 1000, b + 64 }; p[0][1000 + i] = p[1][bad - 1];", READ,
     "offset 256 of global argument 1")
PAIR(private_pointer_kept_in_memory, "int x[2] = { 1 }, y[2] = { 2 }, *p[] = { x, y }; a[i] = p[l & 1][1 + (l & bad)];",
     READ, "private variable 'y'")
PAIR(pointer_through_an_integer, "*(global int *)((ulong)a + 4 * (i + bad)) = 1;", WRITE, "'a'")
PAIR(wild_pointer, "*(bad ? (global int *)(0x7f0000000000ul >> 28) : a + i) = 1;", WRITE, "in no argument")
PAIR(loop_that_a_refused_read_never_ends, "int n = 0; while (b[n] != 63 + bad) n++;", READ)

#define PART "outside a member or a row"
#define RECORD "typedef struct { int head, bins[3], total; } S; void clear(int *p, int n) { while (n--) *p++ = 0; }"
PAIR_WITH(subscript_past_a_member, RECORD, "if (i < 8) ((global S *)a)[i].bins[2 + bad] = 1;", "write " PART,
          "offset 12 of an array of 12 bytes", "offset 16 of global argument 0 'a'")
PAIR_WITH(subscript_before_a_member, RECORD, "S s = { i }; a[i] = s.bins[l % 3 - bad];", "read " PART, "offset -4 of an")
PAIR_WITH(atomic_past_a_member, RECORD, "atomic_inc(&((global S *)a)->bins[l % 3 + bad]);", PART)
PAIR_WITH(helper_runs_past_a_member, RECORD, "S s = { i }; clear(s.bins, 3 + bad); a[i] = s.total;", PART, "called from")
PAIR_WITH(member_of_an_element_past_its_row, RECORD, "S s[2][2] = { { { i } } }; a[i] = s[0][l % 2 + bad].total;", PART)
PAIR(subscript_past_a_row, "local int x[9][4]; x[l / 4][l % 4 + bad] = 1;", PART, "local variable 'x'")
PAIR(row_of_a_buffer, "global int (*x)[8] = (global int (*)[8])b; a[i] = x[l % 4][l / 4 + bad];", PART, "'b'")
PAIR(vector_that_ends_in_the_next_row, "int x[2][8] = { { i } }; a[i] = vload4(0, &x[0][l % 5 + bad]).w;", PART)
PAIR(row_that_has_decayed, "int x[3][4] = { { i } }, *row = x[1]; a[i] = row[l % 4 + bad];", PART)
PAIR(whole_array_may_be_walked, "int x[2][4] = { { i } }, *p = &x[0][0], *q = x[0], *end = &x[1][4];"
     "a[i] = p[7] + q[7] + ((int *)x)[7] + end[-8] + x[1][3 + bad];", READ)
PAIR_WITH(last_member_may_stand_for_more, "typedef struct { int n, x[1]; } S;", "a[i] = ((global S *)b)->x[62 + bad];", READ)

#define DIVISION "integer division by zero"
PAIR(division, "a[i] = 100 / (b[i] + 1 - bad);", DIVISION, "work-item 0 ")
PAIR(remainder_in_one_component, "a[i] = ((long3)(i) % (long3)(1, 2, 64 - bad - i)).x;", DIVISION, "work-item 63 ")
PAIR(quotient_that_a_selection_drops, "int2 y = (int2)(i, bad), q = y != 0 ? 9 / y : 0; float2 f = y != 0 ? convert_float2(9 / y) : 0;"
     "a[i] = q.x + f.y + select(0, 9 / i, i != 0);\nq = y >= 1 - bad ? 9 % y : 0; a[i] += q.y;", DIVISION, "program.cl:5:")
PAIR(guarded_division, "a[i] = 1.0f / i > 0 && (i || bad) ? 7u / b[i] : 0;", DIVISION)

PAIR(misaligned_scalar, "a[i] = *(global int *)((global char *)b + 4 + bad);", "misaligned read", "offset 5 ")
PAIR(misaligned_vector, "if (i == 0) *(global int4 *)(a + 4 + bad) = 1;", "misaligned write", "multiple of 16")
PAIR(misaligned_private, "char c[16] = { i }; a[i] = *(int *)(c + 4 + 2 * bad);", "misaligned read", "'c'")
// clang-format on

TEST(null_argument_is_named)
{
    cl_kernel kernel = build_pair(t, "", "if (bad) a[i] = 1;");
    SET_ARG(kernel, 0, cl_mem, NULL);
    EXPECT_PAIR(t, kernel, WRITE, "'a', which is a null pointer");
}

TEST(sub_buffer_ends_before_its_parent)
{
    cl_kernel kernel = build_pair(t, "", "a[i + bad] = 7;");
    cl_mem parent = buffer(t, 1024, NULL);
    cl_buffer_region region = { 256, 256 };
    SET_ARG(kernel, 0, cl_mem, MAKE(t, clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
    EXPECT_PAIR(t, kernel, WRITE);
    cl_int *after = read_buffer(t, parent, 1024);
    EXPECT_EACH(after, 256, i >= 64 && i < 128 ? 7 : 0);
}

TEST(read_only_buffer_keeps_its_contents)
{
    cl_kernel kernel = build_pair(t, "", "if (bad) a[i] = 1; else b[i] = a[i];");
    cl_mem mem = MAKE(t, clCreateBuffer, t->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 256, allocate(t, 256));
    SET_ARG(kernel, 0, cl_mem, mem);
    EXPECT_PAIR(t, kernel, "write to read-only memory", "argument 0 'a'");
    cl_int *after = read_buffer(t, mem, 256);
    EXPECT_EACH(after, 64, 0);
}

TEST(write_only_buffer_is_not_read)
{
    cl_kernel kernel = build_pair(t, "", "a[i] = 1; ((global short2 *)a)[i].y = 0; if (bad) a[i] += 1;");
    SET_ARG(kernel, 0, cl_mem, MAKE(t, clCreateBuffer, t->context, CL_MEM_WRITE_ONLY, 256, NULL));
    EXPECT_PAIR(t, kernel, "read of write-only memory", "argument 0 'a'");
}

/* The image has 4 by 3 pixels, in 2 layers if it is an array. */
static void expect_image_pair(struct fixture *t, cl_mem_object_type type, const char *parameter, const char *body,
                              const char *said)
{
    listen_for_reports(t);
    cl_kernel kernel = build(t, text(t,
                                     "constant sampler_t none = CLK_ADDRESS_NONE | CLK_NORMALIZED_COORDS_TRUE | "
                                     "CLK_FILTER_NEAREST, edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
                                     "kernel void k(%s m, global float4 *a, int unused, int bad) { %s }",
                                     parameter, body));
    cl_image_desc shape = { type, 4, 3, .image_array_size = 2 };
    cl_image_format format = { CL_RGBA, CL_UNORM_INT8 };
    SET_ARG(kernel, 0, cl_mem,
            MAKE(t, clCreateImage, t->context, CL_MEM_COPY_HOST_PTR, &format, &shape, allocate(t, 96)));
    SET_ARG(kernel, 1, cl_mem, buffer(t, 16, NULL));
    SET_ARG(kernel, 2, cl_int, 0);
    SET_ARG(kernel, 3, cl_int, 0);
    EXPECT_PAIR(t, kernel, "outside an image", said);
}

TEST(image_is_left_only_with_a_sampler_that_allows_it)
{
    expect_image_pair(t, CL_MEM_OBJECT_IMAGE2D, "image2d_t",
                      "*a = read_imagef(m, edge, (int2)(-1, 9)) + read_imagef(m, (int2)(3, 2 + bad));",
                      "reads at (3, 3) in image argument 0 'm', whose size is 4 by 3");
    expect_image_pair(t, CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t",
                      "*a = read_imagef(m, none, (float4)(0.75f + bad, 0, 7, 9));", "(1.75, 0, 7)");
    expect_image_pair(t, CL_MEM_OBJECT_IMAGE1D_ARRAY, "write_only image1d_array_t",
                      "write_imagef(m, (int2)(3, 1 + bad), (float4)0);", "writes at (3, 2)");
}

TEST(constant_argument_and_struct_by_value_have_bounds)
{
    listen_for_reports(t);
    cl_kernel kernel = build(t, "typedef struct { int x[2]; } S;\n"
                                "kernel void k(global int *a, constant int *c, S s, int m, int n)\n"
                                "{ *a = c[m] + s.x[n]; }");
    SET_ARG(kernel, 0, cl_mem, buffer(t, 4, NULL));
    SET_ARG(kernel, 1, cl_mem, buffer(t, 8, NULL));
    SET_ARG(kernel, 2, cl_int2, { { 1, 2 } });
    SET_ARG(kernel, 3, cl_int, 1);
    SET_ARG(kernel, 4, cl_int, 1);
    expect_clean(t, kernel, RANGE(1));
    SET_ARG(kernel, 3, cl_int, 2);
    EXPECT_FAULT(t, kernel, RANGE(1), READ, "constant argument 1 'c'");
    SET_ARG(kernel, 4, cl_int, 2);
    EXPECT_FAULT(t, kernel, RANGE(1), READ, "private variable 's'");
}

TEST(host_memory_counts_as_aligned)
{
    cl_kernel kernel = build_pair(t, "", "if (i < 4) ((global int16 *)a)[i] = 1;");
    char *host = allocate(t, 512);
    SET_ARG(kernel, 0, cl_mem, MAKE(t, clCreateBuffer, t->context, CL_MEM_USE_HOST_PTR, 256, host + 16));
    expect_clean(t, kernel, PAIR_RANGE);
}

TEST(stored_pointers_reach_shared_and_host_memory)
{
    cl_kernel kernel = build_pair(t, "",
                                  "global int *global *p = (global int *global *)a;\n"
                                  "p[0][i + bad] = p[1][i];\n"
                                  "p[1][i] = 3;");
    cl_int **table = clSVMAlloc(t->context, CL_MEM_READ_WRITE, 16, 0), host[64] = { 0 };
    table[0] = clSVMAlloc(t->context, CL_MEM_READ_WRITE, 256, 0);
    table[1] = host;
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, table));
    EXPECT_PAIR(t, kernel, WRITE, "offset 256 of the shared allocation");
    EXPECT_EACH(host, 64, 3);

    static const cl_int unwritable[64] = { 1 };
    table[1] = (cl_int *)unwritable;
    SET_ARG(kernel, 3, cl_int, 0);
    EXPECT_FAULT(t, kernel, PAIR_RANGE, "program.cl:6:");
    table[1] = memset(clSVMAlloc(t->context, CL_MEM_READ_ONLY, 256, 0), 0, 256);
    EXPECT_FAULT(t, kernel, PAIR_RANGE, "write to read-only memory");
}

TEST(child_kernel_is_held_to_its_ancestors_arguments)
{
    cl_kernel kernel = build_pair(t, "",
                                  "if (i == 0) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT,"
                                  "ndrange_1D(64), ^{ a[get_global_id(0) + bad] = 1; });");
    cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0
    };
    MAKE(t, clCreateCommandQueueWithProperties, t->context, t->device, on_device);
    expect_clean(t, kernel, PAIR_RANGE);
    SET_ARG(kernel, 3, cl_int, 1);
    EXPECT(outcome(t, kernel, PAIR_RANGE) < 0);
    EXPECT_CONTAINS(reports.text, "offset 256 of global argument 0 'a'");
}
