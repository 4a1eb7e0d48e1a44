#include "support/twin.h"

TWIN_TEST(array_takes_uniform_and_varying_indices, {
    uint a[13];
    for (int k = 0; k < 13; k++)
        a[k] = in[i + k];
    a[in[i] % 13] = i;
    a[n % 13]++;
    out[i] = a[in[i + 1] % 13] + 3 * a[(n + 1) % 13];
})

TWIN_TEST(insertion_sort_diverges_over_an_array, {
    uint best[8] = { 0 };
    for (int k = 0; k < 30; k++) {
        int at = 7;
        if (in[i + k] <= best[at])
            continue;
        for (; at > 0 && best[at - 1] < in[i + k]; at--)
            best[at] = best[at - 1];
        best[at] = in[i + k];
    }
    for (int k = 0; k < 8; k++)
        out[i * 8 + k] = best[k];
})

TWIN_TEST(short_arrays_of_narrow_elements_are_sorted_and_counted_in, {
    uchar sorted[9];
    ushort counts[5] = { 0 };
    for (int k = 0; k < 9; k++) {
        int at = k;
        for (; at > 0 && sorted[at - 1] > (uchar)in[i + k]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = in[i + k];
        counts[at % 5] += k;
    }
    out[i] = sorted[4] + 256 * sorted[in[i] % 9] + 65536 * counts[in[i + 1] % 5];
})

TWIN_TEST(array_is_seen_through_other_types, {
    union {
        uint words[6];
        uchar bytes[24];
        ulong pairs[3];
    } u;
    for (int k = 0; k < 6; k++)
        u.words[k] = in[i + k];
    u.bytes[in[i] % 24] = i;
    out[i] = (u.pairs[i % 3] >> 20) + u.bytes[n % 24];
})

TWIN_TEST(structs_in_an_array_are_copied_whole, {
    struct entry {
        uchar tag;
        short small[3];
        ulong big;
    } stack[5] = { { 1, { 2, 3, 4 }, 5 } };
    uint top = 0;
    for (; top < in[i] % 5; top++) {
        stack[top + 1] = stack[top];
        stack[top + 1].small[top % 3] = i;
        stack[top + 1].big += in[i + top];
    }
    out[i] = stack[top].big + stack[top / 2].small[i % 3] + stack[4].tag;
})

TWIN_TEST(pointer_reaches_either_array_or_a_buffer, {
    uint a[4] = { 1, 2, 3, 4 }, b[4] = { 5, 6, 7, 8 };
    uint *in_buffer = out + 5 * i + 1, *p = in[i] % 3 == 0 ? a : in[i] % 3 == 1 ? b : in_buffer;
    p[i % 4] += 100;
    out[5 * i] = a[in[i + 1] % 4] * 1000 + b[in[i + 2] % 4];
})

TWIN_TEST(array_holds_pointers_to_another, {
    uint values[3] = { 10, 20, 30 }, *pointers[3];
    for (int k = 0; k < 3; k++)
        pointers[k] = &values[in[i + k] % 3];
    *pointers[i % 3] += i;
    out[i] = values[0] + 3 * values[1] + *pointers[n % 3];
})

TEST(large_array_lives_across_a_barrier_in_any_group)
{
    cl_kernel k = build(t, "kernel void k(global uint *out, uint stride) {"
                           "    local uint first;"
                           "    uint a[8192], i = get_global_id(0);"
                           "    for (uint j = 0; j < 8192; j++) a[j * stride % 8192] = i + j;"
                           "    if (get_local_id(0) == 0) first = i;"
                           "    barrier(CLK_LOCAL_MEM_FENCE);"
                           "    out[i] = a[(first + 3 * i) * stride % 8192];"
                           "}");
    size_t largest = QUERY(size_t, clGetKernelWorkGroupInfo, k, t->device, CL_KERNEL_WORK_GROUP_SIZE);
    size_t groups[] = { 8, min(largest, 512) };
    FOR(g, COUNT(groups)) {
        cl_uint out[1024] = { 0 };
        size_t group = groups[g];
        run(t, k, GROUPED(2 * group, group), OUT(out), VALUE(cl_uint, 77));
        EXPECT_EACH(out, 2 * group, i + (i / group * group + 3 * i) % 8192);
    }
}
