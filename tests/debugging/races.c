/* Checked mode: races within a launch, and barriers that not all reach. */
#include "faults.h"

#define IN_LOCAL "data race in local memory"
#define IN_GLOBAL "data race in global memory"
#define DIVERGENT "divergent barrier"

// clang-format off
PAIR(read_of_a_later_items_write, "t[l] = i;\nif (!bad)" BARRIER "\na[i] = t[31 - l];", IN_LOCAL,
     "work-item 16 (local id 16 in group 0) writes", "program.cl:4: t[l] = i;",
     "work-item 15 (local id 15 in group 0) reads", "program.cl:6: a[i]")
PAIR(read_of_an_earlier_items_write, "t[l] = i; if (!bad)" BARRIER "a[i] = t[0];", IN_LOCAL)
PAIR(tile_overwritten_with_equal_values, "for (int n = 0; n < 2; n++) { t[l] = 1;" BARRIER "a[i] += t[31 - l];"
     "if (!bad)" BARRIER "}", IN_LOCAL)
PAIR(barrier_with_the_other_fence, "b[i] = 1; barrier(bad ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);"
     "a[i] = b[i ^ 1];", IN_GLOBAL, "CLK_GLOBAL_MEM_FENCE lies")
PAIR(barrier_does_not_order_groups, "b[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); a[i] = b[i ^ (bad ? 32 : 1)];", IN_GLOBAL,
     "in group 1", "in group 0")
PAIR(sum_without_atomics, "if (bad) *a += i; else atomic_add(a, i);", IN_GLOBAL)
PAIR(writes_of_different_values, "*a = 1 + bad * i; b[i] = *a;", IN_GLOBAL)
PAIR(neighbouring_bytes_are_apart, "a[32 + l / 2 * 2] = 0; ((global char *)a)[i >> bad] = i;", IN_GLOBAL, "1 byte at")
PAIR(wide_access_meets_a_narrow_one, "if (i == 0) *(global int4 *)a = 9; if (i == 1) ((global char *)a)[16 - bad] = 1;",
     IN_GLOBAL)
PAIR(components_are_apart, "local int4 *v = (local int4 *)t; if (l == 0) v->x = 1; if (l == 1) v->zw = 2;"
     "if (l == 2) { if (bad) v->w = 3; else v->y = 3; }" BARRIER "a[i] = v->x + v->wz.x;", IN_LOCAL)
PAIR_WITH(program_variable, "int g[2];", "if (l == 0) g[i / 32 >> bad] = i + 1;", IN_GLOBAL, "'g'")
PAIR(generic_pointer, "int *p = i < 32 ? (int *)t : (int *)a; p[l >> (bad && i < 32)] = i;", IN_LOCAL)

PAIR(histogram_that_is_not_yet_clear, "t[l] = 0; if (!bad)" BARRIER "atomic_inc(t);", IN_LOCAL, "atomically writes")
PAIR(histogram_that_is_not_yet_full, "t[l] = 0;" BARRIER "atomic_inc(t + l / 2); if (!bad)" BARRIER "a[i] = t[l];",
     IN_LOCAL)
PAIR(counter_orders_nothing, "b[bad ? 0 : i] = i; atomic_inc(a); b[bad ? 0 : i] = i;", IN_GLOBAL)
PAIR(compare_and_exchange_loop, "int seen; if (bad && i == 63) *a = 0;"
     "do seen = *a; while (atomic_cmpxchg(a, seen, seen + 1) != seen);", IN_GLOBAL)
PAIR(lock, "if (!bad) while (atomic_cmpxchg(a, 0, 1)); *b += 1; if (!bad) atomic_xchg(a, 0);", IN_GLOBAL, "'b'")
PAIR(ticket_lock_that_polls, "volatile global int *serving = a + 1; int ticket = atomic_inc(a) + 1;"
     "while (*serving != ticket); *b += 1; if (!bad) mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_inc(serving);", IN_GLOBAL, "'b'")
PAIR(last_group_sums_up, "if (l == 0) { b[i] = 5; if (!bad) mem_fence(CLK_GLOBAL_MEM_FENCE);"
     "if (atomic_inc(a) % 2) a[1] = b[0] + b[32]; }", IN_GLOBAL, "'b'")
PAIR(message_needs_a_release, "global atomic_int *flag = (global atomic_int *)a; if (i == 0) { *b = 5;"
     "atomic_store_explicit(flag, 1, bad ? memory_order_relaxed : memory_order_release); }"
     "if (i == 40 && atomic_load_explicit(flag, memory_order_acquire)) a[1] = *b;", IN_GLOBAL, "'b'")
PAIR(release_is_a_fence_for_the_next_barrier, "if (l == 0) { b[i] = 5; atomic_fetch_add_explicit((global atomic_int *)b + 1, 1,"
     "memory_order_acq_rel); } if (!bad)" BARRIER "a[i] = b[i - l];", IN_GLOBAL, "'b'")
PAIR(barriers_extend_a_release, "b[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); if (l == 0 && !bad) atomic_inc(a);"
     "barrier(CLK_GLOBAL_MEM_FENCE); if (i >= 32) a[i] = b[l];", IN_GLOBAL)

PAIR(sub_group_barrier_orders_its_lanes, "t[l] = i; if (!bad) sub_group_barrier(CLK_LOCAL_MEM_FENCE); a[i] = t[l ^ 1];",
     IN_LOCAL)
PAIR(sub_group_barrier_orders_no_others, "t[l] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE);"
     "a[i] = t[bad ? 0 : l - get_sub_group_local_id()];", IN_LOCAL)
PAIR(collectives_share_nothing, "a[i >> bad] = work_group_scan_inclusive_add(i) + work_group_broadcast(i, 3);",
     IN_GLOBAL)
PAIR(async_copy_read_too_early, "event_t e = async_work_group_copy(t, b, 32, 0); if (bad) a[i] = t[l];"
     "wait_group_events(1, &e); a[i] = t[l];", IN_LOCAL)

PAIR(barrier_in_a_branch, "if (l < 32 - bad)" BARRIER, DIVERGENT, "work-item 31 (local id 31 in group 0) does not")
PAIR(return_before_a_barrier, "if (i < bad) return; t[l] = 1;" BARRIER "a[i] = t[1];", DIVERGENT, "work-item 0 ")
PAIR(barrier_in_an_uneven_loop, "for (int n = 0; n < 2 + (l & bad); n++)" BARRIER, DIVERGENT)
PAIR(different_barriers, "if (l & bad)\n" BARRIER "else\n" BARRIER, DIVERGENT, "program.cl:5", "program.cl:6")
PAIR(collective_in_a_branch, "if (l >= bad) a[i] = work_group_reduce_add(i);", DIVERGENT)
PAIR(sub_group_barrier_in_a_branch, "if (l >= bad) sub_group_barrier(CLK_LOCAL_MEM_FENCE);", DIVERGENT)
// clang-format on

TEST(arguments_that_overlap_race)
{
    cl_kernel kernel = build_pair(t, "", "a[i] = b[i ^ bad] + 1;");
    cl_mem both = buffer(t, 256, NULL);
    SET_ARG(kernel, 0, cl_mem, both);
    SET_ARG(kernel, 1, cl_mem, both);
    EXPECT_PAIR(t, kernel, IN_GLOBAL);
}

TEST(short_last_group_has_all_its_items)
{
    cl_kernel kernel = build_pair(t, "", "t[l] = 1;" BARRIER "a[i] = t[get_local_size(0) - 1 - l];");
    expect_clean(t, kernel, GROUPED(45, 32));
}
