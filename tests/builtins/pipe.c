#include "support/test.h"

enum { ITEMS = 192, GROUP = 64 };

static cl_kernel build_3(struct fixture *t, const char *source)
{
    return build_with(t, source, "-cl-std=CL3.0");
}

static cl_mem make_pipe(struct fixture *t, cl_uint packet_size, cl_uint capacity)
{
    return MAKE(t, clCreatePipe, t->context, 0, packet_size, capacity, NULL);
}

TEST(pipe_reports_its_sizes_and_refuses_bad_ones)
{
    cl_mem pipe = make_pipe(t, 12, 5);
    cl_uint largest = QUERY(cl_uint, clGetDeviceInfo, t->device, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    EXPECT_EQ(QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), 12);
    EXPECT_EQ(QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 5);
    EXPECT_EQ(clGetPipeInfo(buffer(t, 1, NULL), CL_PIPE_MAX_PACKETS, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    EXPECT_REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, t->context, 0, 4, 0, NULL);
    EXPECT_REFUSED(CL_INVALID_PIPE_SIZE, clCreatePipe, t->context, 0, largest + 1, 1, NULL);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreatePipe, t->context, CL_MEM_READ_ONLY, 4, 1, NULL);
}

TEST(each_packet_arrives_once_and_a_full_or_empty_pipe_refuses)
{
    enum { CAPACITY = 100 };
    cl_mem pipe = make_pipe(t, 4, CAPACITY);
    cl_kernel produce = build_3(t, "kernel void k(write_only pipe int p, global int *sent) {"
                                   "    int i = get_global_id(0);"
                                   "    sent[i] = write_pipe(p, &i) == 0; }");
    cl_kernel consume = build_3(t, "kernel void k(read_only pipe int p, global int *seen) {"
                                   "    int i;"
                                   "    if (read_pipe(p, &i) == 0) atomic_inc(&seen[i]); }");
    /* The first round leaves the ring's ends in its middle. */
    FOR(round, 2) {
        cl_int sent[ITEMS] = { 0 }, seen[ITEMS] = { 0 }, total = 0;
        run(t, produce, RANGE(round ? ITEMS : 37), VALUE(cl_mem, pipe), OUT(sent));
        run(t, consume, RANGE(ITEMS), VALUE(cl_mem, pipe), OUT(seen));
        FOR(i, ITEMS)
            total += sent[i];
        EXPECT_EQ(total, round ? CAPACITY : 37);
        EXPECT_EACH(seen, ITEMS, sent[i]);
    }
}

TEST(reservations_keep_their_order_whenever_they_are_committed)
{
    cl_int facts[4], got[5];
    cl_mem pipe = make_pipe(t, 4, 6);
    cl_kernel produce =
        build_3(t, "kernel void k(write_only pipe int p, global int *facts) {"
                   "    reserve_id_t a = reserve_write_pipe(p, 2), b = reserve_write_pipe(p, 3);"
                   "    for (int i = 4; i >= 0; i--) write_pipe(p, i < 2 ? a : b, i < 2 ? i : i - 2, &i);"
                   "    facts[0] = is_valid_reserve_id(reserve_write_pipe(p, 2));"
                   "    facts[1] = write_pipe(p, a, 2, facts) < 0;"
                   "    commit_write_pipe(p, b), commit_write_pipe(p, a);"
                   "    facts[2] = get_pipe_num_packets(p), facts[3] = get_pipe_max_packets(p); }");
    cl_kernel consume = build_3(t, "kernel void k(read_only pipe int p, global int *got) {"
                                   "    for (int i = 0; i < 5; i++) read_pipe(p, got + i); }");
    run(t, produce, RANGE(1), VALUE(cl_mem, pipe), OUT(facts));
    run(t, consume, RANGE(1), VALUE(cl_mem, pipe), OUT(got));
    EXPECT_EACH(facts, 4, ((cl_int[]){ 0, 1, 5, 6 })[i]);
    EXPECT_EACH(got, 5, i);
}

/* Every item sends its place in its group, and must get that place back, whichever group's packets it reads. */
TEST(groups_reserve_consecutive_packets)
{
    const char *source = "kernel void k(%1$s_only pipe long2 p, global long2 *data) {"
                         "    reserve_id_t id = %2$s_reserve_%1$s_pipe(p, %3$s);"
                         "    global long2 *mine = data + get_global_id(0);"
                         "    if (%5$d) *mine = %4$s + 1;"
                         "    %1$s_pipe(p, id, %4$s, mine);"
                         "    %2$s_commit_%1$s_pipe(p, id); }";
    const char *groups[][3] = { { "work_group", "get_local_size(0)", "get_local_id(0)" },
                                { "sub_group", "get_sub_group_size()", "get_sub_group_local_id()" } };
    FOR(n, COUNT(groups)) {
        cl_long data[2][2 * ITEMS] = { 0 };
        cl_mem pipe = make_pipe(t, 16, ITEMS);
        FOR(reads, 2) {
            const char *code =
                text(t, source, reads ? "read" : "write", groups[n][0], groups[n][1], groups[n][2], !reads);
            run(t, build_3(t, code), GROUPED(ITEMS, GROUP), VALUE(cl_mem, pipe), OUT(data[reads]));
        }
        EXPECT_EQ(data[0][0], 1);
        EXPECT_EACH(data[1], 2 * ITEMS, data[0][i]);
    }
}
