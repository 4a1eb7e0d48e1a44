/* Barriers hold wherever the language allows them. */
#include "support/test.h"

enum { GROUP = 32, GROUPS = 16, ITEMS = GROUP * GROUPS };

static cl_uint after_conditional_barriers(cl_uint i)
{
    cl_uint l = i % GROUP, g = i / GROUP;
    if (g % 5 == 4)
        return 1;
    cl_uint x = 1 + (g & 1 ? (i ^ 31) << 8 : 0);
    if (g % 4 == 3)
        return x;
    return x + (l == 0 ? 2 : 0) + 8 + (l % 3 == 1 ? 0 : (i ^ 1) << 20);
}

TEST(statements_around_conditional_barriers_run_once)
{
    const char *source = "kernel void k(global uint *out) {"
                         "    local uint slot[32];"
                         "    uint l = get_local_id(0), g = get_group_id(0), i = get_global_id(0);"
                         "    atomic_add(out + i, 1);"
                         "    if (g % 5 == 4) return;"
                         "    slot[l] = i;"
                         "    if (g & 1) {"
                         "        barrier(CLK_LOCAL_MEM_FENCE);"
                         "        atomic_add(out + i, slot[31 - l] << 8);"
                         "        if (g & 2) return;"
                         "    }"
                         "    if (l == 0) atomic_add(out + i, 2);"
                         "    if (g & 4) barrier(CLK_LOCAL_MEM_FENCE);"
                         "    atomic_add(out + i, 8);"
                         "    barrier(CLK_LOCAL_MEM_FENCE);"
                         "    if (l % 3 == 1) return;"
                         "    atomic_add(out + i, slot[l ^ 1] << 20);"
                         "}";
    FOR(unoptimized, 2) {
        cl_uint out[ITEMS] = { 0 };
        run(t, build_with(t, source, unoptimized ? "-cl-opt-disable" : ""), GROUPED(ITEMS, GROUP), OUT(out));
        EXPECT_EACH(out, ITEMS, after_conditional_barriers(i));
    }
}

static void pass_round_the_ring(cl_uint x[GROUP], cl_uint group, cl_uint rounds)
{
    cl_uint ring[GROUP];
    FOR(l, GROUP)
        x[l] = group * GROUP + l;
    FOR(r, rounds) {
        FOR(l, GROUP)
            ring[l] = x[l] = x[l] * 5 + r;
        if ((r + group) % 3 == 0)
            continue;
        FOR(l, GROUP)
            x[l] += ring[(l + r + 1) % GROUP] >> 1;
        if (ring[0] % 7 == 3)
            break;
    }
}

TEST(loop_continues_past_barriers_and_breaks_on_local_memory)
{
    cl_kernel k = build(t, "kernel void k(global uint *out, uint rounds) {"
                           "    local uint ring[32];"
                           "    uint l = get_local_id(0), x = get_global_id(0);"
                           "    for (uint r = 0; r < rounds; r++) {"
                           "        x = x * 5 + r;"
                           "        if ((r + get_group_id(0)) % 3 == 0) continue;"
                           "        ring[l] = x;"
                           "        barrier(CLK_LOCAL_MEM_FENCE);"
                           "        x += ring[(l + r + 1) % 32] >> 1;"
                           "        if (ring[0] % 7 == 3) break;"
                           "        barrier(CLK_LOCAL_MEM_FENCE);"
                           "    }"
                           "    out[get_global_id(0)] = x;"
                           "}");
    FOR(rounds, 14) {
        cl_uint out[ITEMS] = { 0 }, want[ITEMS];
        FOR(g, GROUPS)
            pass_round_the_ring(want + g * GROUP, g, rounds);
        run(t, k, GROUPED(ITEMS, GROUP), OUT(out), VALUE(cl_uint, rounds));
        EXPECT_EACH(out, ITEMS, want[i]);
    }
}

static void apply_operation(cl_uint x[GROUP], cl_uint op, cl_uint pc)
{
    cl_uint ring[GROUP];
    memcpy(ring, x, sizeof ring);
    FOR(l, GROUP) {
        if (op == 0)
            x[l] += ring[(l + 1) % GROUP];
        if (op <= 1)
            x[l] = x[l] * 3 + pc;
        if (op == 2)
            x[l] ^= ring[(l + 5) % GROUP] >> 2;
        if (op == 4)
            x[l] = ring[(l + pc) % GROUP];
    }
}

TEST(called_function_has_barriers_in_the_arms_of_a_switch)
{
    cl_kernel k = build(t, "__attribute__((noinline)) uint rotated(local uint *ring, uint x, uint by) {"
                           "    barrier(CLK_LOCAL_MEM_FENCE);"
                           "    ring[get_local_id(0)] = x;"
                           "    barrier(CLK_LOCAL_MEM_FENCE);"
                           "    return ring[(get_local_id(0) + by) % 32];"
                           "}"
                           "kernel void k(global uint *out, global const uint *ops) {"
                           "    local uint ring[32];"
                           "    uint x = get_global_id(0);"
                           "    for (uint pc = 0; pc < 24; pc++)"
                           "        switch (ops[get_group_id(0) * 24 + pc]) {"
                           "        case 0: x += rotated(ring, x, 1);"
                           "        case 1: x = x * 3 + pc; break;"
                           "        case 2: x ^= rotated(ring, x, 5) >> 2; continue;"
                           "        case 3: break;"
                           "        default: x = rotated(ring, x, pc);"
                           "        }"
                           "    out[get_global_id(0)] = x;"
                           "}");
    cl_uint ops[GROUPS * 24], out[ITEMS] = { 0 }, want[ITEMS];
    FOR(i, ITEMS)
        want[i] = i;
    FOR(i, COUNT(ops)) {
        ops[i] = hash(i) % 5;
        apply_operation(want + i / 24 * GROUP, ops[i], i % 24);
    }
    run(t, k, GROUPED(ITEMS, GROUP), OUT(out), IN(ops));
    EXPECT_EACH(out, ITEMS, want[i]);
}

TEST(scan_works_in_groups_of_any_size)
{
    cl_kernel k = build_with(t,
                             "kernel void k(global uint *x, local uint *sums) {"
                             "    int l = get_local_id(0);"
                             "    sums[l] = x[get_global_id(0)];"
                             "    for (int step = 1; step < get_local_size(0); step *= 2) {"
                             "        barrier(CLK_LOCAL_MEM_FENCE);"
                             "        uint left = l >= step ? sums[l - step] : 0;"
                             "        barrier(CLK_LOCAL_MEM_FENCE);"
                             "        sums[l] += left;"
                             "    }"
                             "    x[get_global_id(0)] = sums[l];"
                             "}",
                             "-cl-std=CL3.0");
    size_t groups[] = { 1, 3, 17, 64, 500 };
    FOR(g, COUNT(groups)) {
        cl_uint x[ITEMS], want[ITEMS];
        FOR(i, ITEMS) {
            x[i] = hash(i);
            want[i] = x[i] + (i % groups[g] ? want[i - 1] : 0);
        }
        trying("groups of %zu", groups[g]);
        run(t, k, GROUPED(ITEMS, groups[g]), INOUT(x), LOCAL(groups[g] * sizeof *x));
        EXPECT_EACH(x, ITEMS, want[i]);
    }
}

TEST(tree_reduction_narrows_its_active_items)
{
    cl_kernel k = build(t, "kernel void k(global uint *out) {"
                           "    local uint sums[128];"
                           "    uint l = get_local_id(0);"
                           "    sums[l] = get_global_id(0);"
                           "    for (uint half_size = 64; half_size > 0; half_size /= 2) {"
                           "        barrier(CLK_LOCAL_MEM_FENCE);"
                           "        if (l < half_size) sums[l] += sums[l + half_size];"
                           "    }"
                           "    if (l == 0) out[get_group_id(0)] = sums[0];"
                           "}");
    cl_uint out[4] = { 0 };
    run(t, k, GROUPED(512, 128), OUT(out));
    EXPECT_EACH(out, 4, i * 128 * 128 + 127 * 64);
}

TEST(tiles_transpose_through_local_memory)
{
    cl_kernel k =
        build(t, "kernel void k(global uint *out, local uint *tile) {"
                 "    size_t x = get_local_id(0), y = get_local_id(1), side = get_local_size(0);"
                 "    tile[y * side + x] = get_global_id(1) * 48 + get_global_id(0);"
                 "    barrier(CLK_LOCAL_MEM_FENCE);"
                 "    out[(get_group_id(0) * side + y) * 48 + get_group_id(1) * side + x] = tile[x * side + y];"
                 "}");
    size_t sides[] = { 2, 6, 16 };
    FOR(s, COUNT(sides)) {
        cl_uint out[48 * 48] = { 0 };
        run(t, k, NDRANGE({ 48, 48 }, { sides[s], sides[s] }), OUT(out), LOCAL(sides[s] * sides[s] * sizeof *out));
        EXPECT_EACH(out, COUNT(out), i % 48 * 48 + i / 48);
    }
}

TEST(values_of_every_kind_survive_a_barrier)
{
    cl_kernel k =
        build(t, "kernel void k(global uint *x, global uint *out) {"
                 "    uint i = get_global_id(0), first = x[get_group_id(0) * 32], mine = x[i], a[3];"
                 "    bool odd = mine & 1;"
                 "    uchar3 bytes = (uchar3)((uchar)mine, 2, 3);"
                 "    double half_of = mine * 0.5;"
                 "    global uint *p = out + (i ^ 1);"
                 "    for (int j = 0; j < 3; j++) a[(i + j) % 3] = j;"
                 "    barrier(CLK_GLOBAL_MEM_FENCE);"
                 "    x[i] = 0;"
                 "    barrier(CLK_GLOBAL_MEM_FENCE);"
                 "    p[(int)(i - (i ^ 1))] = first + odd + bytes.x * bytes.z + (uint)half_of + a[(i + 2) % 3];"
                 "}");
    cl_uint x[ITEMS], out[ITEMS] = { 0 };
    FOR(i, ITEMS)
        x[i] = hash(i);
    run(t, k, GROUPED(ITEMS, GROUP), INOUT(x), OUT(out));
    EXPECT_EACH(out, ITEMS, hash(i / GROUP * GROUP) + hash(i) % 2 + hash(i) % 256 * 3 + hash(i) / 2 + 2);
}

TEST(groups_may_be_laid_out_along_dimension_one)
{
    enum { ROWS = 12, COLUMNS = 40 };
    static const size_t groups[][2] = { { 3, 20 }, { 4, 8 }, { 12, 5 } };
    FOR(g, COUNT(groups)) {
        cl_kernel k = build(t, "kernel void k(global uint *out, global const uint *in) {"
                               "    local uint tile[12][20];"
                               "    int r = get_local_id(0), c = get_local_id(1);"
                               "    int at = get_global_id(0) * 40 + get_global_id(1);"
                               "    uint mine[4];"
                               "    for (int j = 0; j < 4; j++) mine[j] = in[at] + j;"
                               "    tile[r][c] = in[at];"
                               "    barrier(CLK_LOCAL_MEM_FENCE);"
                               "    out[at] = mine[in[0] % 4] ^ tile[get_local_size(0) - 1 - r][c];"
                               "}");
        cl_uint in[ROWS * COLUMNS], out[ROWS * COLUMNS], height = groups[g][0];
        FOR(i, ROWS * COLUMNS)
            in[i] = hash(i);
        run(t, k, NDRANGE({ ROWS, COLUMNS }, { height, groups[g][1] }), OUT(out), IN(in));
        EXPECT_EACH(out, ROWS * COLUMNS,
                    (in[i] + in[0] % 4) ^ in[i + (height - 1 - 2 * (i / COLUMNS % height)) * COLUMNS]);
    }
}

/* The region after this barrier starts inside both loops, so it has a cycle with two entries. */
TEST(conditional_barrier_in_nested_loops_resumes_the_right_pass)
{
    cl_kernel k = build(t, "kernel void k(global uint *out, global const uint *in, int n, int leave, int wait) {"
                           "    uint i = get_global_id(0), x = in[i];"
                           "    for (int outer = 0; outer < 3; outer++)"
                           "        for (ulong inner = 0; inner < n; inner++) {"
                           "            if (leave & 1) { out[i] = outer; break; }"
                           "            if (leave & 2) { x = x * 3 ^ in[0]; break; }"
                           "            if (inner % 2 == 0 || in[1] == n) {"
                           "                out[i] = out[i] * 7 + inner + 1;"
                           "                if (wait) barrier(CLK_GLOBAL_MEM_FENCE);"
                           "            }"
                           "        }"
                           "    out[i] += x;"
                           "}");
    cl_uint in[ITEMS], out[ITEMS] = { 0 }, want = 0;
    FOR(i, ITEMS)
        in[i] = hash(i);
    FOR(pass, 6)
        want = want * 7 + pass % 2 * 2 + 1;
    run(t, k, GROUPED(ITEMS, GROUP), INOUT(out), IN(in), VALUE(cl_int, 3), VALUE(cl_int, 0), VALUE(cl_int, 1));
    EXPECT_EACH(out, ITEMS, want + in[i]);
}

static cl_uint after_ragged_walks(const cl_uint *links, cl_uint i)
{
    cl_uint counts[4] = { 0 }, sum = 0;
    FOR(round, 3)
        for (cl_uint k = i + round; k < i + links[i] % 9; k++) {
            cl_uint link = links[links[links[k % ITEMS]]];
            if (link % 16 == 0)
                break;
            counts[link % 4]++;
            sum += links[link] * k;
        }
    return sum + (counts[i % 4] << 24);
}

TEST(ragged_loop_of_gathers_hands_its_results_across_barriers)
{
    cl_kernel k = build(t, SOURCE(kernel void k(global uint * out, global const uint *links, uint n, int rounds) {
                            local uint slot[32];
                            uint i = get_global_id(0), l = get_local_id(0), counts[4] = { 0 }, sum = 0;
                            for (int round = 0; round < rounds; round++) {
                                for (uint k = i + round; k < i + links[i] % 9; k++) {
                                    uint link = links[links[links[k & (n - 1)]]];
                                    if (link % 16 == 0)
                                        break;
                                    counts[link % 4]++;
                                    sum += links[link] * k;
                                }
                                barrier(CLK_LOCAL_MEM_FENCE);
                            }
                            slot[l] = sum + (counts[i % 4] << 24);
                            barrier(CLK_LOCAL_MEM_FENCE);
                            out[i] = slot[l ^ 1];
                        }));
    cl_uint links[ITEMS], out[ITEMS];
    FOR(i, ITEMS)
        links[i] = hash(i) % ITEMS;
    run(t, k, GROUPED(ITEMS, GROUP), OUT(out), IN(links), VALUE(cl_uint, ITEMS), VALUE(cl_int, 3));
    EXPECT_EACH(out, ITEMS, after_ragged_walks(links, i ^ 1));
}
