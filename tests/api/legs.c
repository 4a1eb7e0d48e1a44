/* A launch runs each work-item once and on all cores, whatever code takes over on the way. */
#include "support/commands.h"

enum { PITCH = 64, ROWS = 64, PLANES = 12 };

/* With `mode` known to be zero, tuned code ignores the groups that plain code sees. */
static const char visitor[] = SOURCE(kernel void k(global uint *visits, uint mode) {
    size_t at = (get_global_id(2) * 64 + get_global_id(1)) * 64 + get_global_id(0);
    visits[at] += mode ? 1 + get_group_id(0) + 100 * get_group_id(1) + 10000 * get_group_id(2) : 1;
});

static cl_uint visits_at(size_t at, struct range range, cl_uint mode)
{
    size_t id[] = { at % PITCH, at / PITCH % ROWS, at / PITCH / ROWS }, groups = 0, weight = 1;
    for (int d = 0; d < 3; d++, weight *= 100) {
        if (id[d] - range.offset[d] >= range.global[d])
            return 0;
        groups += weight * ((id[d] - range.offset[d]) / range.local[d]);
    }
    return mode ? 1 + groups : 1;
}

PROCESS_TEST(any_code_takes_over_from_any_other)
{
    static const struct range ranges[] = {
        { { 4, 60, 1 }, { 2, 4, 1 } }, { { 2, 8, 1 }, { 1, 8, 1 } },
        { { 61, 1, 1 }, { 3, 1, 1 } }, { { 40, 3, 1 }, { 4, 3, 1 }, { 5, 2, 1 } },
        { { 3, 5, 11 }, { 1, 2, 2 } }, { { 33, 47, 1 }, { 8, 5, 1 }, { 1, 7, 0 } },
    };
    setenv("CHARCL_SPECIALIZE", "shuffle", 1);
    open_device(t);
    static cl_uint visits[PITCH * ROWS * PLANES];
    FOR(r, COUNT(ranges))
        FOR(mode, 2) {
            cl_kernel kernel = build_with(t, visitor, "-cl-std=CL3.0");
            FOR(launch, 10) {
                trying("range %zu, mode %zu, launch %zu", r, mode, launch);
                memset(visits, 0, sizeof visits);
                run(t, kernel, ranges[r], INOUT(visits), VALUE(cl_uint, mode));
                EXPECT_EACH(visits, COUNT(visits), visits_at(i, ranges[r], mode));
            }
        }
}

/* The first group is slow. One in the middle then waits for the last, which only another thread can start. */
PROCESS_TEST(long_launch_is_shared_after_empty_ones)
{
    setenv("CHARCL_THREADS", "2", 1);
    setenv("CHARCL_SPECIALIZE", "never", 1);
    open_device(t);
    cl_kernel kernel = build(t, SOURCE(kernel void k(volatile global uint * state) {
                                 uint last = get_num_groups(0) - 1, group = get_group_id(0), rounds = state[0];
                                 if (rounds && group == last)
                                     atomic_xchg(state + 1, 1);
                                 for (uint r = 0; r < rounds && group == 0; r++)
                                     state[2] = r;
                                 for (uint r = 0; r < rounds && group == last / 2 && !state[3]; r++)
                                     for (uint wait = 0; wait < 100 && !state[3]; wait++)
                                         state[3] = state[1];
                             }));
    cl_mem state = buffer(t, 4 * sizeof(cl_uint), NULL);
    SET_ARG(kernel, 0, cl_mem, state);
    FOR(i, 200)
        EXPECT_OK(enqueue(t, kernel, GROUPED(8, 1), NULL));
    EXPECT_OK(
        clEnqueueWriteBuffer(t->queue, state, CL_TRUE, 0, sizeof(cl_uint), &(cl_uint){ 100000000 }, 0, NULL, NULL));
    EXPECT_OK(enqueue(t, kernel, GROUPED(8, 1), NULL));
    EXPECT_EQ(((cl_uint *)read_buffer(t, state, 4 * sizeof(cl_uint)))[3], 1);
}
