/* Sub-group functions, against a model on the host, with partial sub-groups and inactive lanes. */
#include "support/test.h"

enum { GROUP = 45, ITEMS = 2 * GROUP, UNTOUCHED = 12345 };

/* One sub-group's view of the input. */
struct lanes {
    const cl_int *x;
    int count, size, own; /* of the lanes that exist; of a whole sub-group; this work-item's lane */
    uint64_t active;
};

enum fold { ADD, MUL, MIN, MAX, AND, XOR, UMAX };

static cl_int fold(const struct lanes *l, enum fold op, int first, int end)
{
    static const cl_int identities[] = { [MUL] = 1, [MIN] = CL_INT_MAX, [MAX] = CL_INT_MIN, [AND] = -1, [UMAX] = 0 };
    cl_int total = identities[op];
    for (int i = first; i < end && i < l->count; i++) {
        cl_int x = l->x[i];
        cl_uint u = x, utotal = total;
        const cl_int results[] = {
            [ADD] = utotal + u, [MUL] = utotal * u, [MIN] = x < total ? x : total,  [MAX] = x > total ? x : total,
            [AND] = total & x,  [XOR] = total ^ x,  [UMAX] = u > utotal ? x : total
        };
        total = l->active >> i & 1 ? results[op] : total;
    }
    return total;
}

static cl_int all(const struct lanes *l, enum fold op)
{
    return fold(l, op, 0, l->count);
}

static cl_int negatives(const struct lanes *l)
{
    cl_uint ballot = 0;
    FOR(i, l->count)
        ballot |= (cl_uint)(l->active >> i & 1 && l->x[i] < 0) << i;
    return ballot;
}

/* A value read from a lane that is not there is unspecified. */
#define ANY CL_LONG_MAX
static cl_long from(const struct lanes *l, int lane)
{
    return lane >= 0 && lane < l->count && l->active >> lane & 1 ? l->x[lane] : ANY;
}

#define FUNCTIONS(X)                                                                                          \
    X(sub_group_non_uniform_reduce_add(x), all(l, ADD))                                                       \
    X(sub_group_non_uniform_reduce_mul(x), all(l, MUL))                                                       \
    X(sub_group_non_uniform_reduce_min((char)x), all(l, MIN))                                                 \
    X(sub_group_non_uniform_reduce_max((float)x), all(l, MAX))                                                \
    X(sub_group_non_uniform_reduce_max((ulong)x), all(l, UMAX))                                               \
    X(sub_group_non_uniform_scan_inclusive_add((double)x), fold(l, ADD, 0, own + 1))                          \
    X(sub_group_non_uniform_scan_inclusive_xor((short)x), fold(l, XOR, 0, own + 1))                           \
    X(sub_group_non_uniform_scan_exclusive_min(x), fold(l, MIN, 0, own))                                      \
    X(sub_group_non_uniform_scan_exclusive_max(x), fold(l, MAX, 0, own))                                      \
    X(sub_group_non_uniform_scan_exclusive_and(x), fold(l, AND, 0, own))                                      \
    X(sub_group_non_uniform_scan_exclusive_logical_and(x & 1), fold(l, AND, 0, own) & 1)                      \
    X(sub_group_clustered_reduce_add(x, 2), size < 2 ? ANY : fold(l, ADD, own & ~1, (own | 1) + 1))           \
    X(sub_group_non_uniform_any(x < 0), negatives(l) != 0)                                                    \
    X(sub_group_non_uniform_all(x < 0), all(l, MAX) < 0)                                                      \
    X(sub_group_non_uniform_all_equal(x < 0), all(l, MAX) < 0 || !negatives(l))                               \
    X(sub_group_elect(), own == __builtin_ctzll(l->active))                                                   \
    X(sub_group_broadcast_first(x), l->x[__builtin_ctzll(l->active)])                                         \
    X(sub_group_non_uniform_broadcast((int3)(0, 0, x), 2).z, from(l, 2))                                      \
    X(sub_group_ballot(x < 0).x, negatives(l))                                                                \
    X(sub_group_ballot_exclusive_scan(sub_group_ballot(1)), __builtin_popcountll(l->active & ~(~0ul << own))) \
    X(sub_group_ballot_find_msb(sub_group_ballot(1)), 63 - __builtin_clzll(l->active))                        \
    X(get_sub_group_gt_mask().x, (cl_int)((1ul << size) - (2ul << own)))                                      \
    X(sub_group_shuffle((long)x, (uint)x % get_max_sub_group_size()), from(l, (cl_uint)l->x[own] % size))     \
    X(sub_group_shuffle_xor((float)x, 1), from(l, own ^ 1))                                                   \
    X(sub_group_shuffle_up(x, 2), from(l, own - 2))                                                           \
    X(sub_group_shuffle_down((char)x, 1), from(l, own + 1))                                                   \
    X(sub_group_rotate(x, -1), from(l, (own + size - 1) % size))                                              \
    X(sub_group_clustered_rotate(x, 3, 2), from(l, own ^ 1))

#define CALL(call, value) #call,
static const char *const calls[] = { FUNCTIONS(CALL) };

static void check_item(const struct lanes *l, const cl_int *got)
{
    int own = l->own, size = l->size;
#define MODEL(call, value) (value),
    const cl_long want[] = { FUNCTIONS(MODEL) };
    FOR(f, COUNT(calls))
        EXPECT_THAT(want[f] == ANY || got[f] == want[f], "%s in lane %d is %d, not %ld", calls[f], own, got[f],
                    want[f]);
}

/* Runs every function in the work-items whose `enabled` is set. */
static void check(struct fixture *t, const char *attribute, const cl_int *enabled)
{
    const char *body = "";
    FOR(f, COUNT(calls))
        body = text(t, "%s out[i][%zu] = %s;\n", body, f, calls[f]);
    const char *source = text(t,
                              "%s kernel void k(global int *in, global int *enabled, global int (*out)[%zu],"
                              "                 global int *size) {\n"
                              "int i = get_global_id(0), x = in[i]; *size = get_max_sub_group_size();\n"
                              "if (enabled[i]) { %s } }",
                              attribute, COUNT(calls), body);
    cl_int x[ITEMS], out[ITEMS][COUNT(calls)], size[1] = { 0 };
    FOR(i, ITEMS) {
        x[i] = (cl_int)(hash(i) % 200) - 100;
        FOR(f, COUNT(calls))
            out[i][f] = UNTOUCHED;
    }
    run(t, build_with(t, source, "-cl-std=CL3.0"), GROUPED(ITEMS, GROUP), IN(x), IN_N(enabled, ITEMS), OUT(out),
        OUT(size));
    FOR(item, ITEMS) {
        int own = item % GROUP % *size, first = item - own, left = GROUP - first % GROUP;
        struct lanes l = { x + first, left < *size ? left : *size, *size, own };
        FOR(lane, l.count)
            l.active |= (uint64_t)enabled[first + lane] << lane;
        trying("work-item %zu in sub-groups of %d", item, *size);
        if (enabled[item])
            check_item(&l, out[item]);
        else
            EXPECT_EACH(out[item], COUNT(calls), UNTOUCHED);
    }
}

static void check_some_lanes(struct fixture *t, const char *attribute)
{
    cl_int enabled[ITEMS];
    FOR(i, ITEMS)
        enabled[i] = i < GROUP || hash(~i) % 3;
    check(t, attribute, enabled);
}

TEST(only_active_lanes_take_part)
{
    check_some_lanes(t, "");
}

TEST(a_required_size_gives_the_same_results)
{
    check_some_lanes(t, "__attribute__((intel_reqd_sub_group_size(4)))");
    check_some_lanes(t, "__attribute__((intel_reqd_sub_group_size(16)))");
}

TEST(a_sub_group_barrier_orders_memory_between_lanes)
{
    cl_int out[ITEMS] = { 0 };
    const char *source = SOURCE(kernel void k(global int *out, local int *tile) {
        uint lane = get_sub_group_local_id(), last = get_sub_group_size() - 1;
        local int *own = tile + get_local_id(0) - lane;
        own[lane] = lane + 1;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = own[last - lane] + lane - last;
    });
    run(t, build_with(t, source, "-cl-std=CL3.0"), GROUPED(ITEMS, GROUP), OUT(out), LOCAL(GROUP * sizeof(cl_int)));
    EXPECT_EACH(out, ITEMS, 1);
}

TEST(sub_groups_work_in_every_language_version)
{
    const char *const versions[] = { "-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0" };
    const char *source = SOURCE(kernel void k(global int *out) {
        out[get_global_id(0)] = sub_group_reduce_add(__opencl_c_subgroups) - get_sub_group_size() + 1;
    });
    FOR(v, COUNT(versions)) {
        cl_int out[ITEMS] = { 0 };
        trying("%s", versions[v]);
        run(t, build_with(t, source, versions[v]), GROUPED(ITEMS, GROUP), OUT(out));
        EXPECT_EACH(out, ITEMS, 1);
    }
}
