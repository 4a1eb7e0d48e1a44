/* Vector loads and stores, async copies, the generic address space, and the kernel clock. */
#include "support/test.h"

TEST(vector_loads_and_stores_need_only_a_component_s_alignment)
{
    enum { ITEMS = 13 };
    cl_short in[1 + ITEMS * 8], threes[1 + ITEMS * 3] = { 0 }, eights[1 + ITEMS * 8] = { 0 };
    FOR(i, COUNT(in))
        in[i] = i;
    run(t, build(t, SOURCE(kernel void k(constant short *in, global short *threes, global short *eights) {
                     size_t i = get_global_id(0);
                     short own[9];
                     vstore3(vload3(i, in + 1), i, threes + 1);
                     vstore8(vload8(i, in + 1), 0, own + 1);
                     vstore8(vload8(0, own + 1), i, eights + 1);
                 })),
        RANGE(ITEMS), IN(in), OUT(threes), OUT(eights));
    EXPECT_EACH(threes, COUNT(threes), i);
    EXPECT_EACH(eights, COUNT(eights), i);
}

TEST(async_copies_gather_and_scatter_for_the_whole_group)
{
    enum { GROUP = 21, ITEMS = 3 * GROUP };
    cl_int in[ITEMS * 2], packed[ITEMS] = { 0 }, spread[ITEMS * 3] = { 0 };
    FOR(i, COUNT(in))
        in[i] = i;
    const char *source = SOURCE(kernel void k(global int *in, global int *packed, global int *spread, local int *tile) {
        size_t size = get_local_size(0), first = get_group_id(0) * size;
        prefetch(in, size);
        event_t event = async_work_group_strided_copy(tile, in + first * 2, size, 2, 0);
        wait_group_events(1, &event);
        tile[get_local_id(0)] += 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_copy(packed + first, tile, size, 0);
        event = async_work_group_strided_copy(spread + first * 3, tile, size, 3, event);
        wait_group_events(1, &event);
    });
    run(t, build(t, source), GROUPED(ITEMS, GROUP), IN(in), OUT(packed), OUT(spread), LOCAL(GROUP * sizeof(cl_int)));
    EXPECT_EACH(packed, COUNT(packed), 2 * i + 1);
    EXPECT_EACH(spread, COUNT(spread), i % 3 ? 0 : i / 3 * 2 + 1);
}

TEST(generic_pointers_know_their_address_space)
{
    enum { ITEMS = 24, GLOBAL = 1, LOCAL = 2, PRIVATE = 4 };
    cl_int spaces[ITEMS] = { 0 };
    const char *source = SOURCE(global int variable; kernel void k(global int *spaces, local int *argument) {
        local int shared;
        int own = 0, i = get_global_id(0);
        int *choices[] = { spaces, &variable, &shared, argument, &own, NULL };
        int *p = choices[i % 6];
        spaces[i] = (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL);
        if (i % 6 < 4 && get_fence(p) != (i % 6 < 2 ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE))
            spaces[i] = -1;
    });
    run(t, build_with(t, source, "-cl-std=CL2.0"), GROUPED(ITEMS, 12), OUT(spaces), LOCAL(sizeof(cl_int)));
    const cl_int want[] = { GLOBAL, GLOBAL, LOCAL, LOCAL, PRIVATE, 0 };
    EXPECT_EACH(spaces, ITEMS, want[i % 6]);
}

TEST(a_pointer_from_elsewhere_keeps_the_space_that_its_type_names)
{
    cl_ulong words[2] = { 4096, 8192 };
    const char *source = SOURCE(kernel void k(global ulong * words) {
        words[0] = (ulong)to_local((local int *)words[0]) + 1;
        words[1] = (ulong)to_private((private int *)words[1]) + 1;
    });
    run(t, build_with(t, source, "-cl-std=CL2.0"), RANGE(1), INOUT(words));
    EXPECT_EACH(words, 2, 4096 * (i + 1) + 1);
}

TEST(the_clock_advances_while_a_kernel_works)
{
    cl_ulong times[3] = { 0 };
    const char *source = SOURCE(kernel void k(volatile global ulong * times) {
        times[0] = clock_read_device();
        for (int i = 0; i < 10000; i++)
            times[1] += 1;
        uint2 halves = clock_read_hilo_device();
        times[2] = upsample(halves.hi, halves.lo);
    });
    run(t, build_with(t, source, "-cl-std=CL3.0"), RANGE(1), OUT(times));
    EXPECT(times[0] < times[2]);
}

TEST(subscript_of_a_stored_component_stays_within_its_vector)
{
    cl_uint out[4 * 64] = { 0 };
    run(t, build(t, "kernel void k(global uint4 *v) { uint i = get_global_id(0); v[i][4000 * i + i % 4] = i + 1; }"),
        RANGE(64), INOUT(out));
    EXPECT_EACH(out, 4 * 64, i % 4 == i / 4 % 4 ? i / 4 + 1 : 0);
}

TEST(one_item_of_a_group_stores_a_narrowed_value_and_no_more)
{
    enum { ITEMS = 32, BYTES = 4 * ITEMS * sizeof(cl_uint) };
    static const struct {
        const char *type;
        size_t size, step, group;
    } cases[] = { { "uint", 4, 1, 4 },   { "uint", 4, 1, 8 }, { "ushort", 2, 1, 8 },
                  { "uchar", 1, 1, 16 }, { "uint", 4, 2, 4 }, { "ushort", 2, 3, 8 } };
    FOR(c, COUNT(cases)) {
        cl_ulong in[ITEMS];
        cl_uchar out[BYTES] = { 0 };
        size_t size = cases[c].size, period = size * cases[c].step * cases[c].group;
        memset(in, 7, sizeof in);
        const char *source = text(t,
                                  "kernel void k(global %s *out, global const ulong *in)"
                                  "{ int i = get_global_id(0); if (!get_local_id(0)) out[%zu * i] = in[i]; }",
                                  cases[c].type, cases[c].step);
        trying("%s", source);
        run(t, build(t, source), GROUPED(ITEMS, cases[c].group), INOUT(out), IN(in));
        EXPECT_EACH(out, BYTES, i < ITEMS * size * cases[c].step && i % period < size ? 7 : 0);
    }
}
