/* Pointers that depend on the path taken, as optimized SPIR-V has them. */
#include "support/twin.h"

TWIN_TEST(pointer_chooses_among_variables, {
    uint a = 1, b = 2, c = 3;
    for (int k = 0; k < 5; k++) {
        uint *p;
        switch (in[i + k] % 5) {
        case 0:
        case 3:  p = &a; break;
        case 1:  p = &b, c += a; break;
        case 2:  p = &a, b ^= c; break;
        default: p = &c;
        }
        *p = *p * 7 + in[i + k];
    }
    out[i] = a + 3 * b + 5 * c;
})

TEST(pointer_steps_across_barriers)
{
    enum { ITEMS = 96, GROUP = 48, PASSES = 5 };
    cl_int in[2 * ITEMS * PASSES], out[ITEMS];
    FOR(i, COUNT(in))
        in[i] = i;
    cl_kernel k = build(t, "kernel void k(global int *out, global int *in, int step, int passes) {"
                           "    local int tile[48];"
                           "    int i = get_global_id(0), l = get_local_id(0), sum = 0;"
                           "    global int *p = in + (i ^ 1), *own = in + i;"
                           "    for (int k = 0; k < passes; k++, p += step, own += i % 2) {"
                           "        tile[l] = *p;"
                           "        barrier(CLK_LOCAL_MEM_FENCE);"
                           "        sum += tile[l ^ 1] + *own;"
                           "        barrier(CLK_LOCAL_MEM_FENCE);"
                           "    }"
                           "    out[i] = sum + *p;"
                           "}");
    run(t, k, GROUPED(ITEMS, GROUP), OUT(out), IN(in), VALUE(cl_int, ITEMS), VALUE(cl_int, PASSES));
    EXPECT_EACH(out, ITEMS, 2 * PASSES * i + (ITEMS + i % 2) * PASSES * (PASSES - 1) / 2 + (i ^ 1) + PASSES * ITEMS);
}
