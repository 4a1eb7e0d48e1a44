/* Work-items that reach the element at their id with some bits flipped. */
#include "support/test.h"

enum { ITEMS = 512, GROUP = 128 };

TEST(a_bitonic_network_sorts_each_group_in_local_memory)
{
    static const char source[] = "kernel void k(global uint *keys) {"
                                 "    local T s[128];"
                                 "    int l = get_local_id(0);"
                                 "    s[l] = keys[get_global_id(0)];"
                                 "    for (int run = 2; run <= 128; run *= 2)"
                                 "        for (int distance = run / 2; distance; distance /= 2) {"
                                 "            barrier(CLK_LOCAL_MEM_FENCE);"
                                 "            int other = l ^ distance;"
                                 "            if (other < l) continue;"
                                 "            T a = s[l], b = s[other];"
                                 "            if ((a > b) == !(l & run)) s[l] = b, s[other] = a;"
                                 "        }"
                                 "    barrier(CLK_LOCAL_MEM_FENCE);"
                                 "    keys[get_global_id(0)] = s[l];"
                                 "}";
    const char *types[] = { "-DT=uchar", "-DT=ushort", "-DT=float", "-DT=ulong" };
    FOR(type, COUNT(types)) {
        cl_uint keys[ITEMS];
        FOR(i, ITEMS)
            keys[i] = (i * 37 + i / GROUP) % GROUP;
        trying("%s", types[type]);
        run(t, build_with(t, source, types[type]), GROUPED(ITEMS, GROUP), INOUT(keys));
        EXPECT_EACH(keys, ITEMS, i % GROUP);
    }
}

TEST(any_flip_works_from_any_start_and_touches_only_what_active_items_do)
{
    cl_kernel k = build(t, "kernel void k(global uint *out, global const uint *in, uint flip, uint start) {"
                           "    uint i = get_global_id(0);"
                           "    if (in[i] % 3) (out + start)[i ^ flip] = (in + start)[i ^ (flip + 2)] + i;"
                           "}");
    cl_uint in[ITEMS + 16];
    FOR(i, COUNT(in))
        in[i] = hash(i);
    FOR(round, 40) {
        cl_uint flip = round * 5 % 41, start = round % 4 ? 0 : round % 16, out[COUNT(in)] = { 0 };
        cl_uint want[COUNT(in)] = { 0 };
        FOR(i, ITEMS - 5)
            want[start + (i ^ flip)] = in[i] % 3 ? in[start + (i ^ (flip + 2))] + i : 0;
        trying("flip %u from %u", flip, start);
        run(t, k, RANGE(ITEMS - 5), INOUT(out), IN(in), VALUE(cl_uint, flip), VALUE(cl_uint, start));
        EXPECT_EACH(out, COUNT(out), want[i]);
    }
}
