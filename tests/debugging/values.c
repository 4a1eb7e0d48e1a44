/* Checked mode: uses of values that nothing has set. */
#include "faults.h"

#define UNWRITTEN "uninitialized local memory"
#define RESULT "uninitialized value becomes a result"
#define BRANCH "uninitialized value decides a branch"
#define ADDRESS "uninitialized value decides an address"

// clang-format off
PAIR(sum_that_starts_nowhere, "int sum; if (!bad) sum = 0; for (int n = 0; n < 4; n++) sum += b[n];\na[i] = sum;", RESULT,
     "program.cl:5: a[i] = sum;", "private variable 'sum'")
PAIR(branch, "float x; if (!bad) x = i; if (sqrt(x) > 3) a[i] = 0;", BRANCH, "'x'")
PAIR(choice_of_a_case, "int x; if (!bad) x = i; switch (x) { case 1: a[i] = 0; break; case 2: b[i] = 0; }", BRANCH)
PAIR(subscript, "uint x; if (!bad) x = i; a[i] = b[x % 64];", ADDRESS)
PAIR(pointer, "global int *p; if (!bad) p = a; p[i] = 0;", ADDRESS, "'p'")
PAIR(printed, "int x; if (!bad) x = i; if (i == 0) printf(\"%.0d\", x);", "is printed")
PAIR(part_of_a_sum, "int x; if (l >= bad) x = i; a[i] = work_group_reduce_add(x);", "enters a reduction")
PAIR(operand_of_an_atomic, "int x; if (!bad) x = i; atomic_add(a, x);", RESULT)
PAIR(each_pass_of_a_loop_starts_anew, "for (int n = 0; n < 2; n++) { int x; if (n == 0 || !bad) x = n; a[i] += x; }", RESULT)
PAIR(element_of_a_private_array, "int x[4]; for (int n = bad; n < 4; n++) x[n] = n; a[i] = x[l & 3] * 2;", RESULT,
     "uninitialized private memory", "offset 0 of private variable 'x'")
PAIR_WITH(output_that_a_helper_leaves_out, "void find(int *at, int bad) { if (!bad) *at = 1; }",
          "int at; find(&at, bad); a[i] = at;", RESULT, "'at'")
PAIR_WITH(member_through_copies, "typedef struct { char c; int x, y; } S; S same(S s) { return s; }",
          "S s; s.x = 1; if (!bad) s.y = 2; local S all[32]; all[l] = same(s);" BARRIER "S r = all[l ^ 1]; a[i] = r.x + r.y;", RESULT)
PAIR(component, "float4 v; v.xz = 1; v = v * v + fabs(v); a[i] = bad ? v.y : v.x + v.z;", RESULT, "'v'")
PAIR(bits, "uint x; x = x << 8 | 5; x |= 0xF00; a[i] = (x & (0xFFF + bad * 0x1000)) + (x >> 20) * 0 + (x == 0);", RESULT)
PAIR(bits_that_are_picked, "uint x; x = bitselect(x, (uint)i, 0xFFFFu >> bad); a[i] = x / 256 % 256;", RESULT)
PAIR(value_that_is_discarded, "int x, y = 7 / x; float z = tan(as_float(x)) + pow(as_float(x), 1.5f);"
     "a[i] = select(1, y + (int)z, bad);", RESULT)
PAIR(broadcast_takes_one_items_value, "int x; if (l == 0) x = i; a[i] = work_group_broadcast(x, 0) + (bad ? x : 0);", RESULT)
PAIR_WITH(padding_is_copied_by_bytes, "typedef struct { char c; int x; } S;", "S s; s.c = s.x = 1; if (i < 8)"
          "for (int n = 0; n < 8; n++) ((global char *)a)[8 * i + n] = ((char *)&s)[n];" "barrier(CLK_GLOBAL_MEM_FENCE);"
          "if (i == 0) *b = ((global char *)a)[bad] + 1;", RESULT, "uninitialized global memory")

PAIR(element_that_nothing_wrote, "if (l >= bad) t[l] = 1;" BARRIER "a[i] = t[31 - l];", UNWRITTEN, "work-item 31 ",
     "offset 0 of local argument 2 't'")
PAIR(earlier_groups_writes_do_not_count, "local int x; if (l == 0 && !(bad && i)) x = 1;" BARRIER "a[i] = x;", UNWRITTEN,
     "in group 1", "local variable 'x'")
PAIR(half_written_word, "((local short *)t)[2 * l] = 1; if (!bad) ((local short *)t)[2 * l + 1] = 1; a[i] = t[l];",
     UNWRITTEN)
PAIR(swizzled_assignment_reads_nothing, "local int2 v[32]; v[l].yx = (int2)(1, 2); a[i] = v[l][l & 1] + (bad ? t[l] : 0);",
     UNWRITTEN, "'t'")
PAIR(counter_that_was_never_cleared, "if (!bad) t[l] = 0;" BARRIER "atomic_inc(t);", UNWRITTEN)
PAIR(async_copy_of_too_much, "if (l >= bad) t[l] = 1;" BARRIER
     "event_t e = async_work_group_copy(a + i - l, t, 32, 0); wait_group_events(1, &e);", UNWRITTEN)
PAIR_WITH(padding_need_not_be_written, "typedef struct { char c; long x; } S;", "local S s[2]; local int3 v;"
          "if (l == 0) { s[0].c = s[0].x = v.x = v.y = v.z = 1; S own = s[bad]; int3 w = v; *a = own.c + w.x; }",
          UNWRITTEN, "'s'")
// clang-format on

#define ADDS "b[i] = a[i] + 1;"

static cl_mem blank_buffer(struct fixture *t, cl_kernel kernel)
{
    cl_mem mem = MAKE(t, clCreateBuffer, t->context, 0, 256, NULL);
    SET_ARG(kernel, 0, cl_mem, mem);
    return mem;
}

static void write_zeros(struct fixture *t, cl_mem mem, size_t offset, size_t size)
{
    EXPECT_OK(clEnqueueWriteBuffer(t->queue, mem, CL_TRUE, offset, size, allocate(t, size), 0, NULL, NULL));
}

static void expect_last_is_missing(struct fixture *t, cl_kernel kernel)
{
    EXPECT_FAULT(t, kernel, PAIR_RANGE, RESULT, "uninitialized global memory was of 4 bytes at offset 252 of");
}

TEST(writes_and_fills_set_what_they_cover)
{
    cl_kernel kernel = build_pair(t, "", ADDS);
    cl_mem mem = blank_buffer(t, kernel);
    write_zeros(t, mem, 0, 128);
    EXPECT_OK(clEnqueueFillBuffer(t->queue, mem, "", 1, 128, 124, 0, NULL, NULL));
    expect_last_is_missing(t, kernel);
    write_zeros(t, mem, 252, 4);
    expect_clean(t, kernel, PAIR_RANGE);
}

TEST(rectangle_sets_only_its_rows)
{
    cl_kernel kernel = build_pair(t, "", "b[i] = a[i / 8 * 8 + bad] + 1;");
    size_t origin[3] = { 0 };
    EXPECT_OK(clEnqueueWriteBufferRect(t->queue, blank_buffer(t, kernel), CL_TRUE, origin, origin,
                                       (size_t[]){ 4, 8, 1 }, 32, 0, 0, 0, allocate(t, 32), 0, NULL, NULL));
    EXPECT_PAIR(t, kernel, RESULT);
}

TEST(copy_carries_what_is_unset)
{
    cl_kernel kernel = build_pair(t, "", ADDS);
    cl_mem source = blank_buffer(t, kernel), mem = blank_buffer(t, kernel);
    write_zeros(t, source, 0, 252);
    write_zeros(t, mem, 0, 256);
    expect_clean(t, kernel, PAIR_RANGE);
    EXPECT_OK(clEnqueueCopyBuffer(t->queue, source, mem, 0, 0, 256, 0, NULL, NULL));
    expect_last_is_missing(t, kernel);
}

TEST(map_sets_what_the_host_writes)
{
    cl_kernel kernel = build_pair(t, "", ADDS);
    cl_mem mem = blank_buffer(t, kernel);
    for (size_t size = 252; size <= 256; size += 4) {
        void *mapped = CHECKED(clEnqueueMapBuffer, t->queue, mem, CL_TRUE, CL_MAP_WRITE, 0, 256, 0, NULL, NULL);
        EXPECT_OK(clEnqueueUnmapMemObject(t->queue, mem, memset(mapped, 0, size), 0, NULL, NULL));
        (size < 256 ? expect_last_is_missing(t, kernel) : expect_clean(t, kernel, PAIR_RANGE));
    }
}

TEST(shared_memory_is_set_by_plain_writes)
{
    cl_kernel kernel = build_pair(t, "", ADDS);
    cl_int *shared = clSVMAlloc(t->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 256, 0);
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, memset(shared, 0, 252)));
    expect_last_is_missing(t, kernel);
    shared[63] = 0;
    expect_clean(t, kernel, PAIR_RANGE);
}

TEST(what_a_kernel_only_moves_is_a_fault_once_the_host_reads_it)
{
    cl_kernel kernel = build_pair(t, "", "b[i] = a[i];");
    cl_mem output = buffer(t, 256, NULL);
    write_zeros(t, blank_buffer(t, kernel), 0, 252);
    SET_ARG(kernel, 1, cl_mem, output);
    expect_clean(t, kernel, PAIR_RANGE);
    read_buffer(t, output, 252);
    EXPECT_TEXT(reports.text, "");
    read_buffer(t, output, 256);
    EXPECT_REPORT(RESULT, "program.cl:4: b[i] = a[i];", "clEnqueueReadBuffer then");
}

TEST(member_but_not_padding_is_a_fault_once_the_host_reads_it)
{
    cl_kernel kernel = build_pair(t, "typedef struct { char c; int x; union { char y; long z; } u; } S;",
                                  "S s; s.c = s.u.y = 1; if (!bad) s.x = 2;\nif (i < 16) ((global S *)a)[i] = s;");
    cl_mem output = blank_buffer(t, kernel);
    FOR(bad, 2) {
        EXPECT_TEXT(reports.text, "");
        SET_ARG(kernel, 3, cl_int, bad);
        expect_clean(t, kernel, PAIR_RANGE);
        read_buffer(t, output, 256);
    }
    EXPECT_REPORT(RESULT, "at offset 4 of global argument 0", "program.cl:5:");
}
